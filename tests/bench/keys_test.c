// SPDX-License-Identifier: BSD-3-Clause
// The local sort and the merges, against qsort.
#include <stdlib.h>

#include "base/random.h"
#include "bench/keys.h"
#include "support/check.h"

enum { MOST_KEYS = 300, CASES = 500 };

static int by_value(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a;
    uint32_t y = *(const uint32_t *)b;
    return x < y ? -1 : x > y;
}

// Few bits make many equal keys.
static void fill(struct random *random, uint32_t mask, uint32_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)random_next(random) & mask;
    }
}

TEST(sort_agrees_with_qsort)
{
    struct random random = random_stream(1, 0);
    for (int i = 0; i < CASES; i++) {
        uint32_t keys[MOST_KEYS];
        uint32_t sorted[MOST_KEYS];
        uint32_t expected[MOST_KEYS];
        size_t count = random_below(&random, MOST_KEYS);
        fill(&random, i % 2 ? UINT32_MAX : 0x80200401, keys, count);
        memcpy(expected, keys, count * sizeof *keys);
        uint64_t checksum = keys_checksum(keys, count);
        qsort(expected, count, sizeof *keys, by_value);
        keys_sort(keys, sorted, count);
        assert_memory_equal(sorted, expected, count * sizeof *keys);
        assert_true(keys_are_sorted(sorted, count));
        assert_int_equal(keys_checksum(sorted, count), checksum);
    }
}

TEST(merges_agree_with_qsort)
{
    struct random random = random_stream(2, 0);
    for (int i = 0; i < CASES; i++) {
        uint32_t keys[MOST_KEYS];
        uint32_t arrivals[MOST_KEYS];
        uint32_t expected[MOST_KEYS];
        uint32_t count = random_below(&random, i % 3 ? MOST_KEYS : 4);
        size_t replaced = random_below(&random, count + 1);
        fill(&random, i % 5 ? UINT32_MAX : 3, keys, count);
        fill(&random, i % 5 ? UINT32_MAX : 3, arrivals, replaced);
        qsort(keys, count, sizeof *keys, by_value);
        qsort(arrivals, replaced, sizeof *keys, by_value);
        memcpy(expected, keys, count * sizeof *keys);
        memcpy(expected + (i % 2 ? count - replaced : 0), arrivals, replaced * sizeof *keys);
        qsort(expected, count, sizeof *keys, by_value);
        (i % 2 ? keys_replace_largest : keys_replace_smallest)(keys, count, arrivals, replaced);
        assert_memory_equal(keys, expected, count * sizeof *keys);
    }
}

TEST(checks_see_what_a_plain_sum_would_miss)
{
    assert_false(keys_are_sorted((uint32_t[]){1, 3, 2}, 3));
    assert_true(keys_checksum((uint32_t[]){1, 4}, 2) != keys_checksum((uint32_t[]){2, 3}, 2));
    assert_true(keys_checksum((uint32_t[]){0, 4}, 2) != keys_checksum((uint32_t[]){4}, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sort_agrees_with_qsort),
        cmocka_unit_test(merges_agree_with_qsort),
        cmocka_unit_test(checks_see_what_a_plain_sum_would_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
