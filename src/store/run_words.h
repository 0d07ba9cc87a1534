// SPDX-License-Identifier: BSD-3-Clause
// Reading the words that stand for a run's id and its enumerations.
#ifndef WATTIF_STORE_RUN_WORDS_H
#define WATTIF_STORE_RUN_WORDS_H

#include <string.h>
#include <strings.h>

#include "record/run.h"

// The word's index, or `count` if it is not among them.
static inline int word_index(const char *word, const char *const *words, int count)
{
    int index = 0;
    while (index < count && strcasecmp(word, words[index]) != 0) {
        index++;
    }
    return index;
}

static inline size_t id_digits(const char *text)
{
    return strspn(text, "0123456789abcdef");
}

// False, with `id` untouched, if the text is not one.
static inline bool id_read(const char *text, char id[RUN_ID_LENGTH + 1])
{
    bool is_id = id_digits(text) == RUN_ID_LENGTH && !text[RUN_ID_LENGTH];
    if (is_id) {
        memcpy(id, text, RUN_ID_LENGTH + 1);
    }
    return is_id;
}

#endif
