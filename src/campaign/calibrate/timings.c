// SPDX-License-Identifier: BSD-3-Clause
// Starting the calibration's ranks, and reading what they print.
#include "campaign/calibrate/timings.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/words.h"
#include "record/timing_mark.h"

static bool print_into(void *file)
{
    return dup2(*(int *)file, STDOUT_FILENO) >= 0;
}

static double next_number(struct words *words)
{
    const char *word = words_next(words);
    return word ? strtod(word, NULL) : NAN;
}

static void read_size(struct words *words, struct pair_timings *pair)
{
    struct timed_size size = {.bytes = next_number(words)};
    for (int traffic = 0; traffic < TRAFFIC_KINDS; traffic++) {
        size.seconds[traffic] = next_number(words);
    }
    double smaller = pair->size_count ? pair->sizes[pair->size_count - 1].bytes : 0;
    if (pair->size_count < MOST_TIMED_SIZES && size.bytes > smaller &&
        size.seconds[TRAFFIC_ONE_WAY] > 0 && size.seconds[TRAFFIC_EXCHANGE] > 0) {
        pair->sizes[pair->size_count++] = size;
    }
}

// A launcher may put the rank's number in front.
static void read_line(char *line, struct timings *timings)
{
    struct words words = {.rest = strstr(line, TIMING_MARK " ")};
    const char *subject = words.rest && words_next(&words) ? words_next(&words) : NULL;
    const char *key = subject ? words_next(&words) : NULL;
    if (!key) {
        return;
    }
    struct pair_timings *pair =
        strcmp(subject, "within") == 0 ? &timings->within : &timings->between;
    if (strcmp(key, "library") == 0) {
        for (const char *word; (word = words_next(&words));) {
            label_append(&timings->library, "%s%s", *timings->library.text ? " " : "", word);
        }
    } else if (strcmp(key, "reduce") == 0) {
        timings->reduce_bytes_per_s = next_number(&words);
    } else if (strcmp(key, "hosts") == 0) {
        const char *first = words_next(&words);
        const char *second = words_next(&words);
        pair->hosts = !second                    ? pair->hosts
                      : pair == &timings->within ? label_format("%s", first)
                                                 : label_format("%s and %s", first, second);
    } else if (strcmp(key, "eager") == 0) {
        pair->eager_limit_bytes = next_number(&words);
    } else if (strcmp(key, "overhead") == 0) {
        pair->overhead_seconds = next_number(&words);
    } else if (strcmp(key, "buffer") == 0) {
        pair->send_buffer_bytes = next_number(&words);
    } else if (strcmp(key, "size") == 0) {
        read_size(&words, pair);
    }
}

static wattif_status check(char *const *command, const struct timings *timings,
                           struct process_end end, wattif_error *err)
{
    enum { LEAST_SIZES = 4 };
    if (end.start_errno) {
        return error_set(err, WATTIF_EINPUT,
                         "cannot run '%s': %s; give a launcher, as in -- mpirun -np 2", command[0],
                         strerror(end.start_errno));
    }
    if (end.exit_status != 0 || end.was_interrupted) {
        return error_set(err, WATTIF_ESYSTEM,
                         "%s ended with status %d, so nothing was written; all hosts must see "
                         "wattif under the same path",
                         command[0], end.exit_status);
    }
    if (!*timings->between.hosts.text && !*timings->within.hosts.text) {
        return error_set(
            err, WATTIF_EINPUT,
            "the launcher must start at least two ranks of one MPI job, as mpirun -np 2 does");
    }
    if ((*timings->between.hosts.text && timings->between.size_count < LEAST_SIZES) ||
        (*timings->within.hosts.text && timings->within.size_count < LEAST_SIZES)) {
        return error_set(
            err, WATTIF_ESYSTEM,
            "some of the ranks' output was lost; the launcher must pass it on to its stdout");
    }
    return WATTIF_OK;
}

wattif_status timings_take(char *const *command, struct timings *timings, wattif_error *err)
{
    FILE *output = tmpfile();
    if (!output) {
        return error_set(err, WATTIF_ESYSTEM, "cannot make a temporary file: %s", strerror(errno));
    }
    struct process_end end = process_run(
        command, (struct process_hooks){.context = &(int){fileno(output)}, .prepare = print_into});
    rewind(output);
    for (char line[512]; fgets(line, sizeof line, output);) {
        read_line(line, timings);
    }
    fclose(output);
    return check(command, timings, end, err);
}
