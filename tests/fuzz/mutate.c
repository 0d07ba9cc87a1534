// SPDX-License-Identifier: BSD-3-Clause
// Mutations that keep most of an input's form, and so get past a parser's first checks.
#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "fuzz/harness.h"

struct mutant {
    uint8_t *data;
    size_t size;
    size_t most;
    struct random *random;
};

static void replace(struct mutant *mutant, size_t from, size_t until, const void *with, size_t size)
{
    if (mutant->size - (until - from) + size <= mutant->most) {
        memmove(mutant->data + from + size, mutant->data + until, mutant->size - until);
        memmove(mutant->data + from, with, size);
        mutant->size += size - (until - from);
    }
}

// Small, or near a power of two.
static uint64_t edge_integer(struct random *random)
{
    static const uint8_t bits[] = {0, 1, 2, 3, 4, 7, 8, 12, 15, 16, 24, 31, 32, 44, 53, 61, 63};
    uint64_t power = UINT64_C(1) << bits[random_below(random, COUNT_OF(bits))];
    uint64_t near = power + random_below(random, 3) - 1;
    return random_below(random, 8) ? near : -near;
}

static void change_number(struct mutant *mutant, size_t at)
{
    static const char *const odd[] = {
        "-1",     "0.0", "0.5", "1e-9", "1e-320", "1e9", "1e15",    "1e19", "1e308", "1e999",
        "-1e308", "nan", "inf", "auto", "0x7fff", "",    "1000000", "1e-4", "2e-7",  "1000"};
    while (at < mutant->size && !isdigit(mutant->data[at])) {
        at++;
    }
    size_t end = at;
    while (end < mutant->size && (isdigit(mutant->data[end]) || mutant->data[end] == '.')) {
        end++;
    }
    struct label text = random_below(mutant->random, 3)
                            ? label_format("%llu", (unsigned long long)edge_integer(mutant->random))
                            : label_format("%s", odd[random_below(mutant->random, COUNT_OF(odd))]);
    replace(mutant, at, end, text.text, strlen(text.text));
}

static void change_field(struct mutant *mutant, size_t at)
{
    uint64_t value = edge_integer(mutant->random);
    size_t width = (size_t)1 << random_below(mutant->random, 4);
    memcpy(mutant->data + at, &value, MIN(width, mutant->size - at));
}

static void flip_bit(struct mutant *mutant, size_t at)
{
    mutant->data[at] ^= 1U << random_below(mutant->random, 8);
}

// Drops it, or has it twice.
static void change_line(struct mutant *mutant, size_t at)
{
    const uint8_t *before = memrchr(mutant->data, '\n', at);
    const uint8_t *after = memchr(mutant->data + at, '\n', mutant->size - at);
    size_t from = before ? (size_t)(before + 1 - mutant->data) : 0;
    size_t until = after ? (size_t)(after + 1 - mutant->data) : mutant->size;
    if (random_below(mutant->random, 2)) {
        replace(mutant, from, until, "", 0);
    } else {
        replace(mutant, until, until, mutant->data + from, until - from);
    }
}

size_t mutate(uint8_t *data, size_t size, size_t most, struct random *random)
{
    static void (*const changes[2][5])(struct mutant *, size_t) = {
        {change_number, change_number, change_number, change_line, flip_bit},
        {change_field, change_field, change_field, flip_bit, flip_bit},
    };
    struct mutant mutant = {data, size, most, random};
    if (size > 0) {
        size_t at = random_below(random, (uint32_t)size);
        bool is_binary = memchr(data + at, '\0', MIN(size - at, 32));
        changes[is_binary][random_below(random, COUNT_OF(*changes))](&mutant, at);
    }
    return mutant.size;
}
