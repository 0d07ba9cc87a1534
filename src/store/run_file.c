// SPDX-License-Identifier: BSD-3-Clause
// Reading the runs in a JSON file one at a time.
#include "store/run_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/textfile.h"
#include "store/run_json.h"

struct reading {
    FILE *file;
    size_t line;
    size_t run_line; // where the run began, or the fault lies
    bool is_stopped;
    bool (*visit)(void *context, const struct run *run);
    void *context;
};

// The next character that is not white space, which stays to be read.
static int peek(struct reading *reading)
{
    int next;
    while (isspace(next = getc_unlocked(reading->file))) {
        reading->line += next == '\n';
    }
    reading->run_line = reading->line;
    return ungetc(next, reading->file);
}

static bool take(struct reading *reading, int wanted)
{
    return peek(reading) == wanted && getc_unlocked(reading->file) == wanted;
}

// Stops at each closing brace, so that Jansson reads nothing beyond its object.
static size_t feed(void *buffer, size_t size, void *context)
{
    struct reading *reading = context;
    size_t count = 0;
    for (int next = 0;
         count < size && next != '}' && (next = getc_unlocked(reading->file)) != EOF;) {
        reading->line += next == '\n';
        ((char *)buffer)[count++] = (char)next;
    }
    return count;
}

static wattif_status read_run(struct reading *reading, wattif_error *err)
{
    if (peek(reading) != '{') {
        return error_set(err, WATTIF_EINPUT, "%s",
                         feof(reading->file) ? "the file ends where a run should be"
                                             : "expected a run, as 'wattif export --format json' "
                                               "writes them");
    }
    json_error_t fault;
    json_t *object =
        json_load_callback(feed, reading, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
    if (!object) {
        reading->run_line += (size_t)MAX(fault.line, 1) - 1;
        bool has_nul = json_error_code(&fault) == json_error_null_character;
        return error_set(err, WATTIF_EINPUT, "not valid JSON: %s",
                         has_nul ? "a text may not hold \\u0000" : fault.text);
    }
    struct run run = {0};
    wattif_status status = run_from_json(object, &run, err);
    json_decref(object);
    reading->is_stopped = status == WATTIF_OK && !reading->visit(reading->context, &run);
    run_clear(&run);
    return status;
}

static wattif_status read_array(struct reading *reading, wattif_error *err)
{
    if (take(reading, ']')) {
        return WATTIF_OK;
    }
    do {
        wattif_status status = read_run(reading, err);
        if (status != WATTIF_OK || reading->is_stopped) {
            return status;
        }
    } while (take(reading, ','));
    return take(reading, ']') ? WATTIF_OK
                              : error_set(err, WATTIF_EINPUT, "expected ',' or ']' after a run");
}

static wattif_status read_all(struct reading *reading, const char *path, wattif_error *err)
{
    wattif_status status;
    do {
        status = take(reading, '[') ? read_array(reading, err) : read_run(reading, err);
    } while (status == WATTIF_OK && !reading->is_stopped && peek(reading) != EOF);
    if (ferror(reading->file)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", path, strerror(errno));
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%zu: ", path, reading->run_line);
    }
    return status;
}

wattif_status run_file_read(const char *path, bool (*visit)(void *context, const struct run *run),
                            void *context, wattif_error *err)
{
    struct reading reading = {fopen(path, "re"), .line = 1, .visit = visit, .context = context};
    char *decoded = NULL;
    // An editor may have put a byte order mark first: that of UTF-8, or of UTF-16.
    if (reading.file && take(&reading, 0xef) && take(&reading, 0xbb)) {
        take(&reading, 0xbf);
    } else if (reading.file && peek(&reading) >= 0xfe) {
        fclose(reading.file);
        wattif_status status = textfile_read(path, &decoded, err);
        if (status != WATTIF_OK) {
            return status;
        }
        reading.file = fmemopen(decoded, strlen(decoded), "r");
    }
    wattif_status status = WATTIF_OK;
    if (reading.file) {
        status = read_all(&reading, path, err);
        fclose(reading.file);
    } else {
        status = error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", path, strerror(errno));
    }
    free(decoded);
    return status;
}
