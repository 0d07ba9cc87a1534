// SPDX-License-Identifier: BSD-3-Clause
// A harness hands one input to a parser, and what that makes of it to the code behind.
#ifndef WATTIF_TESTS_FUZZ_HARNESS_H
#define WATTIF_TESTS_FUZZ_HARNESS_H

#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

enum { INPUT_MOST_BYTES = 8192 };

struct input {
    const uint8_t *data;
    size_t size;
};

// They run in a scratch folder, and choose the name of each file in it. The status is the parser's.
#define HARNESS(name, mutations) wattif_status fuzz_##name(struct input input, wattif_error *err);
#include "fuzz/harnesses.def"
#undef HARNESS

struct harness {
    const char *name;
    wattif_status (*run)(struct input input, wattif_error *err);
    unsigned mutations;
};

extern const struct harness harnesses[]; // ends with a zeroed one

// Aborts if the input is refused with no message, or for want of memory.
wattif_status harness_run(const struct harness *harness, struct input input, wattif_error *err);

// Aborts with that message unless it holds.
void require(bool holds, const char *message);

// An input that stands for several files has "\n@@\n" between them. This takes the next.
struct input input_part(struct input *input);
// Up to the first NUL. It lasts until the next call.
const char *input_text(struct input input);
// Whether it could name a file outside the working folder.
bool input_has_path(struct input input);
// Returns `path`, whose folders it makes.
const char *input_save(struct input input, const char *path);
const char *text_save(const char *text, const char *path);

// Changes one number, field or line. `data` has room for `most` bytes. Returns the new size.
size_t mutate(uint8_t *data, size_t size, size_t most, struct random *random);

#endif
