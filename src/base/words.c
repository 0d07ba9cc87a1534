// SPDX-License-Identifier: BSD-3-Clause
// Text as words between white space, and words as numbers.
#include "base/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/plain_locale.h"
#include "base/units.h"

const char *words_next(struct words *words)
{
    char *word = words->rest;
    for (; isspace((unsigned char)*word); word++) {
        words->breaks += *word == '\n';
    }
    char *end = word;
    while (*end && !isspace((unsigned char)*end)) {
        end++;
    }
    words->rest = *end ? end + 1 : end;
    if (end == word) {
        return NULL;
    }
    words->line = words->breaks + 1;
    words->breaks += *end == '\n';
    *end = '\0';
    return word;
}

// NAN unless the whole word is a number.
static double number_of(const char *word)
{
    char *end = NULL;
    double value = plain_strtod(word, &end);
    return end > word && !*end && isfinite(value) ? value : NAN;
}

wattif_status word_as_count(const char *word, const char *what, uint64_t least, uint64_t most,
                            uint64_t *out, wattif_error *err)
{
    if (!word) {
        return error_set(err, WATTIF_EINPUT, "%s is missing", what);
    }
    double value = number_of(word);
    if (!(value >= (double)least && value <= (double)most && value == floor(value))) {
        return error_set(err, WATTIF_EINPUT, "%s must be a whole number from %s to %s, not '%.80s'",
                         what, format_count(least).text, format_count(most).text, word);
    }
    *out = (uint64_t)value;
    return WATTIF_OK;
}

wattif_status word_as_number(const char *word, const char *what, double least, double *out,
                             wattif_error *err)
{
    if (!word) {
        return error_set(err, WATTIF_EINPUT, "%s is missing", what);
    }
    double value = number_of(word);
    if (isnan(value)) {
        return error_set(err, WATTIF_EINPUT, "%s must be a plain number, not '%.80s'", what, word);
    }
    if (value < least) {
        return error_set(err, WATTIF_EINPUT, "%s must be at least %g, not %.80s", what, least,
                         word);
    }
    *out = value;
    return WATTIF_OK;
}
