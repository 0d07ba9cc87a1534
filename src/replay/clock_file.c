// SPDX-License-Identifier: BSD-3-Clause
// Reads and writes a clock for each rank.
#include "replay/clock_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "base/textfile.h"
#include "base/words.h"

static wattif_status read_line(char *line, double *rank_hertz, size_t ranks, wattif_error *err)
{
    static const struct setting clock = {"the clock", SETTING_QUANTITY, UNIT_HERTZ, .least = 1e6,
                                         .most = 1e11};
    char *rest = line + strcspn(line, " \t");
    if (!*rest) {
        return error_set(err, WATTIF_EINPUT, "expected ranks and a clock, as in '0-3 1.8GHz'");
    }
    *rest++ = '\0';
    const char *first_word = strsep(&line, "-");
    uint64_t first = 0;
    uint64_t last = 0;
    double hertz = 0;
    wattif_status status = word_as_count(first_word, "the rank", 0, ranks - 1, &first, err);
    if (status == WATTIF_OK) {
        status =
            word_as_count(line ? line : first_word, "the last rank", first, ranks - 1, &last, err);
    }
    if (status == WATTIF_OK) {
        status = setting_parse(&clock, &hertz, text_trim(rest), err);
    }
    for (size_t i = first; status == WATTIF_OK && i <= last; i++) {
        if (!isnan(rank_hertz[i])) {
            return error_set(err, WATTIF_EINPUT, "rank %zu already has a clock; keep one", i);
        }
        rank_hertz[i] = hertz;
    }
    return status;
}

wattif_status clock_file_read(const char *path, double *rank_hertz, size_t ranks, wattif_error *err)
{
    for (size_t i = 0; i < ranks; i++) {
        rank_hertz[i] = NAN;
    }
    char *text = NULL;
    wattif_status status = textfile_read(path, &text, err);
    char *rest = text;
    bool has_clocks = false;
    for (size_t number = 1; status == WATTIF_OK && rest; number++) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "#")] = '\0';
        line = text_trim(line);
        has_clocks |= *line != '\0';
        if (*line && (status = read_line(line, rank_hertz, ranks, err)) != WATTIF_OK) {
            error_prefix(err, "%s:%zu: ", path, number);
        }
    }
    free(text);
    if (status == WATTIF_OK && !has_clocks) {
        return error_set(err, WATTIF_EINPUT, "%s has no clocks; write lines such as '0-3 1.8GHz'",
                         path);
    }
    return status;
}

void clock_file_write(FILE *file, const double *rank_hertz, size_t ranks)
{
    fputs("# ranks, clock\n", file);
    for (size_t first = 0, last = 0; first < ranks; first = ++last) {
        while (last + 1 < ranks && rank_hertz[last + 1] == rank_hertz[first]) {
            last++;
        }
        fprintf(file, "%zu", first);
        if (last > first) {
            fprintf(file, "-%zu", last);
        }
        fprintf(file, " %.15gMHz\n", rank_hertz[first] / 1e6);
    }
}
