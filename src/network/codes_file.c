// SPDX-License-Identifier: BSD-3-Clause
// Parses a CODES network file.
#include "network/codes_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum { MOST_ENTRIES = 1000 };

struct scanner {
    const char *at;
    unsigned line;
};

static void skip_to(struct scanner *scanner, const char *end)
{
    for (; scanner->at < end; scanner->at++) {
        scanner->line += *scanner->at == '\n';
    }
}

// Skips space and comments, and returns what follows.
static char peek(struct scanner *scanner)
{
    for (const char *at = scanner->at;; at = scanner->at) {
        const char *end = NULL;
        if (isspace((unsigned char)*at)) {
            skip_to(scanner, at + 1);
        } else if (text_starts_with(at, "\xc2\xa0")) { // a no-break space, from a web page
            skip_to(scanner, at + 2);
        } else if (*at == '#' || text_starts_with(at, "//")) {
            skip_to(scanner, at + strcspn(at, "\n"));
        } else if (text_starts_with(at, "/*") && (end = strstr(at + 2, "*/"))) {
            skip_to(scanner, end + 2);
        } else {
            return *at;
        }
    }
}

static bool accept(struct scanner *scanner, char symbol)
{
    bool found = peek(scanner) == symbol;
    scanner->at += found;
    return found;
}

static wattif_status read_string(struct scanner *scanner, const char *key, wattif_error *value,
                                 wattif_error *err)
{
    if (!accept(scanner, '"')) {
        return error_set(err, WATTIF_EINPUT, "the value of %s must be in double quotes", key);
    }
    for (; *scanner->at != '"'; scanner->at++) {
        scanner->at += *scanner->at == '\\';
        if (*scanner->at == '\0' || *scanner->at == '\n') {
            return error_set(err, WATTIF_EINPUT, "the value of %s lacks its closing quote", key);
        }
        error_append(value, "%c", *scanner->at);
    }
    scanner->at++;
    return WATTIF_OK;
}

static wattif_status read_value(struct scanner *scanner, const char *key, wattif_error *value,
                                wattif_error *err)
{
    if (!accept(scanner, '(')) {
        return read_string(scanner, key, value, err);
    }
    for (bool first = true; !accept(scanner, ')'); first = false) {
        if (!first && !accept(scanner, ',')) {
            return error_set(err, WATTIF_EINPUT, "the list %s lacks a ',' or its ')'", key);
        }
        error_append(value, "%s", first ? "" : ",");
        wattif_status status = read_string(scanner, key, value, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    return WATTIF_OK;
}

static struct codes_entry *find(struct codes_file *file, const char *key)
{
    for (size_t i = 0; i < file->entries.count; i++) {
        if (strcasecmp(file->entries.items[i].key, key) == 0) {
            return &file->entries.items[i];
        }
    }
    return NULL;
}

static wattif_status read_entry(struct scanner *scanner, const char *key, struct codes_file *file,
                                wattif_error *err)
{
    unsigned line = scanner->line;
    wattif_error value = {""};
    wattif_status status = read_value(scanner, key, &value, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (!accept(scanner, ';')) {
        scanner->line = line;
        return error_set(err, WATTIF_EINPUT, "the value of %s needs a ';' after it", key);
    }
    const char *text = text_trim(value.text);
    const struct codes_entry *earlier = find(file, key);
    if (earlier && strcmp(earlier->value, text) != 0) {
        return error_set(err, WATTIF_EINPUT, "%s is already set on line %u; keep one", key,
                         earlier->line);
    }
    if (file->entries.count == MOST_ENTRIES) {
        return error_set(err, WATTIF_EINPUT, "there are over %d entries", MOST_ENTRIES);
    }
    if (earlier) {
        return WATTIF_OK;
    }
    struct codes_entry entry = {strdup(key), strdup(text), line, false};
    if (!entry.key || !entry.value || !ARRAY_PUSH(file->entries, entry)) {
        free(entry.key);
        free(entry.value);
        return error_no_memory(err);
    }
    return WATTIF_OK;
}

static wattif_status read_entries(struct scanner *scanner, struct codes_file *file,
                                  wattif_error *err)
{
    size_t depth = 0;
    wattif_status status = WATTIF_OK;
    while (status == WATTIF_OK && peek(scanner) != '\0') {
        if (depth > 0 && accept(scanner, '}')) {
            depth--;
            accept(scanner, ';');
            continue;
        }
        int length = 0;
        while (isalnum((unsigned char)scanner->at[length]) ||
               (scanner->at[length] && strchr("_-@", scanner->at[length]))) {
            length++;
        }
        struct label key = label_format("%.*s", length, scanner->at);
        scanner->at += length;
        if (length > 0 && accept(scanner, '{')) {
            depth++;
        } else if (length > 0 && accept(scanner, '=')) {
            status = read_entry(scanner, key.text, file, err);
        } else {
            status = error_set(err, WATTIF_EINPUT, "expected key=\"value\"; or SECTION { ... }");
        }
    }
    if (status == WATTIF_OK && depth > 0) {
        return error_set(err, WATTIF_EINPUT, "the file ends inside a section; add the '}'");
    }
    return status;
}

wattif_status codes_file_parse(const char *origin, const char *text, struct codes_file *out,
                               wattif_error *err)
{
    struct scanner scanner = {text, 1};
    wattif_status status = read_entries(&scanner, out, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%u: ", origin, scanner.line);
    }
    return status;
}

void codes_file_clear(struct codes_file *file)
{
    for (size_t i = 0; i < file->entries.count; i++) {
        free(file->entries.items[i].key);
        free(file->entries.items[i].value);
    }
    free(file->entries.items);
}

const struct codes_entry *codes_file_take(struct codes_file *file, const char *key)
{
    struct codes_entry *entry = find(file, key);
    if (entry) {
        entry->is_used = true;
    }
    return entry;
}
