// SPDX-License-Identifier: BSD-3-Clause
// Text as words between white space, and words as numbers.
#ifndef WATTIF_BASE_WORDS_H
#define WATTIF_BASE_WORDS_H

#include <stdint.h>

#include "base/error.h"

// Set `rest` and zero the others. The text is cut up in place.
struct words {
    char *rest;
    uint32_t breaks; // line ends before `rest`
    uint32_t line;   // of the last word taken, from 1
};

// NULL at the end.
const char *words_next(struct words *words);

// In these, `what` names the value in a message, and a NULL word is reported as missing.
wattif_status word_as_count(const char *word, const char *what, uint64_t least, uint64_t most,
                            uint64_t *out, wattif_error *err);
wattif_status word_as_number(const char *word, const char *what, double least, double *out,
                             wattif_error *err);

#endif
