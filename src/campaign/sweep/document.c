// SPDX-License-Identifier: BSD-3-Clause
// Builds the tree from libyaml's events, and reads plain values out of it.
#include "campaign/sweep/document.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "base/textfile.h"
#include "base/words.h"

enum { MOST_DEPTH = 8, MOST_KEYS = 1000, MOST_FILE_MIB = 4 };

struct reading {
    yaml_parser_t parser;
    yaml_event_t event;
    struct entry place; // of the event
};

wattif_status entry_blame(const struct entry *entry, wattif_status status, wattif_error *err)
{
    if (status != WATTIF_OK && entry->line > 0) {
        error_prefix(err, "%s:%zu: ", entry->file, entry->line);
    }
    return status;
}

static wattif_status advance(struct reading *reading, wattif_error *err)
{
    yaml_event_delete(&reading->event);
    if (yaml_parser_parse(&reading->parser, &reading->event)) {
        reading->place.line = reading->event.start_mark.line + 1;
        return WATTIF_OK;
    }
    const yaml_parser_t *parser = &reading->parser;
    reading->place.line = parser->error == YAML_READER_ERROR
                              ? textfile_line_at(parser->input.string.start, parser->problem_offset)
                              : parser->problem_mark.line + 1;
    error_format(err, "this is not valid YAML: %s",
                 parser->problem ? parser->problem : "out of memory");
    if (parser->context) {
        error_append(err, " %s from line %zu", parser->context, parser->context_mark.line + 1);
    }
    error_append(err,
                 parser->error == YAML_READER_ERROR
                     ? "; save it as plain UTF-8"
                     : "; indent with spaces, and quote a value that starts with { or has ': '");
    return entry_blame(&reading->place, WATTIF_EINPUT, err);
}

static bool is_blank(const struct entry *entry)
{
    return entry->text && !*entry->text;
}

static wattif_status read_entry(struct reading *reading, struct entry *entry, int depth,
                                wattif_error *err);

static wattif_status read_key(struct reading *reading, struct entry *mapping, struct entry *child,
                              wattif_error *err)
{
    if (reading->event.type != YAML_SCALAR_EVENT) {
        return entry_error(child, err, "expected a key, as in 'repeat: 5'");
    }
    if (mapping->children.count > MOST_KEYS) {
        return entry_error(child, err, "a mapping may have %d keys at most", MOST_KEYS);
    }
    const char *key = (const char *)reading->event.data.scalar.value;
    for (const struct entry *other = mapping->children.items; other < child; other++) {
        if (strcmp(other->key, key) == 0) {
            return entry_error(child, err, "%.80s is already set on line %zu; keep one", key,
                               other->line);
        }
    }
    child->key = strdup(key);
    return child->key ? advance(reading, err) : error_no_memory(err);
}

static wattif_status read_children(struct reading *reading, struct entry *entry, int depth,
                                   wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    while (status == WATTIF_OK && (status = advance(reading, err)) == WATTIF_OK &&
           reading->event.type != YAML_MAPPING_END_EVENT &&
           reading->event.type != YAML_SEQUENCE_END_EVENT) {
        if (!ARRAY_PUSH(entry->children, reading->place)) {
            return error_no_memory(err);
        }
        struct entry *child = &entry->children.items[entry->children.count - 1];
        if (entry->kind == ENTRY_MAPPING) {
            status = read_key(reading, entry, child, err);
        }
        if (status == WATTIF_OK) {
            status = read_entry(reading, child, depth + 1, err);
        }
    }
    return status;
}

// To YAML, the placeholder in "tasks: {ranks}" is a mapping of one key without a value.
static wattif_status restore_placeholder(struct entry *entry, wattif_error *err)
{
    struct entry *only = entry->children.items;
    if (entry->children.count != 1 || !is_blank(only)) {
        return WATTIF_OK;
    }
    entry->kind = ENTRY_TEXT;
    entry->text = text_format("{%s}", only->key);
    entry->children.count = 0;
    entry_clear(only);
    return entry->text ? WATTIF_OK : error_no_memory(err);
}

static wattif_status read_entry(struct reading *reading, struct entry *entry, int depth,
                                wattif_error *err)
{
    const yaml_event_t *event = &reading->event;
    if (event->type == YAML_SCALAR_EVENT) {
        entry->text = strdup((const char *)event->data.scalar.value);
        if (entry->text && strlen(entry->text) != event->data.scalar.length) {
            return entry_error(entry, err, "a value cannot hold a zero byte");
        }
        return entry->text ? WATTIF_OK : error_no_memory(err);
    }
    if (event->type == YAML_ALIAS_EVENT) {
        return entry_error(entry, err, "aliases are not supported; write the value out");
    }
    if (depth > MOST_DEPTH) {
        return entry_error(entry, err, "this is nested too deeply");
    }
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    bool has_braces = is_mapping && event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    entry->kind = is_mapping ? ENTRY_MAPPING : ENTRY_LIST;
    wattif_status status = read_children(reading, entry, depth, err);
    return status == WATTIF_OK && has_braces ? restore_placeholder(entry, err) : status;
}

static wattif_status read_stream(struct reading *reading, struct entry *root, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    while (status == WATTIF_OK && (status = advance(reading, err)) == WATTIF_OK &&
           reading->event.type != YAML_STREAM_END_EVENT) {
        yaml_event_type_t type = reading->event.type;
        bool is_nothing = type == YAML_SCALAR_EVENT && reading->event.data.scalar.length == 0;
        if (type == YAML_MAPPING_START_EVENT && root->children.count == 0) {
            root->line = reading->place.line;
            status = read_children(reading, root, 0, err);
        } else if (type > YAML_DOCUMENT_END_EVENT && !is_nothing) {
            return entry_error(&reading->place, err,
                               "the file must be one mapping, with lines of 'key: value' and a "
                               "plain space after each colon");
        }
    }
    return status;
}

wattif_status document_read(const char *path, struct entry *root, wattif_error *err)
{
    *root = (struct entry){.kind = ENTRY_MAPPING, .file = path, .line = 1};
    struct reading reading = {.place = {.file = path}};
    char *text = NULL;
    wattif_status status = textfile_read_up_to(path, MOST_FILE_MIB, &text, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (yaml_parser_initialize(&reading.parser)) {
        yaml_parser_set_input_string(&reading.parser, (const unsigned char *)text, strlen(text));
        status = read_stream(&reading, root, err);
        yaml_event_delete(&reading.event);
        yaml_parser_delete(&reading.parser);
    } else {
        status = error_no_memory(err);
    }
    free(text);
    return status;
}

void entry_clear(struct entry *entry)
{
    for (size_t i = 0; i < entry->children.count; i++) {
        entry_clear(&entry->children.items[i]);
    }
    free(entry->children.items);
    free(entry->key);
    free(entry->text);
}

static wattif_status unknown_key(const struct entry *child, const char *const *keys, size_t count,
                                 wattif_error *err)
{
    struct suggestion suggestion = {.word = child->key};
    wattif_error known = {""};
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&suggestion, keys[i]);
        error_append(&known, "%s%s", i ? ", " : "", keys[i]);
    }
    if (suggestion.best) {
        return entry_error(child, err, "unknown key '%.80s'; did you mean %s?", child->key,
                           suggestion.best);
    }
    return entry_error(child, err, "unknown key '%.80s'; use one of %s", child->key, known.text);
}

wattif_status entry_sort(const struct entry *mapping, const char *const *keys, size_t count,
                         const struct entry **found, wattif_error *err)
{
    memset(found, 0, count * sizeof *found);
    if (mapping && mapping->kind != ENTRY_MAPPING) {
        return entry_error(mapping, err, "expected keys and values, as in {%s: ...}", keys[0]);
    }
    for (size_t i = 0; mapping && i < mapping->children.count; i++) {
        const struct entry *child = &mapping->children.items[i];
        size_t at = 0;
        while (at < count && strcasecmp(child->key, keys[at]) != 0) {
            at++;
        }
        if (at == count) {
            return unknown_key(child, keys, count, err);
        }
        if (found[at]) {
            return entry_error(child, err, "%s is already set on line %zu; keep one", keys[at],
                               found[at]->line);
        }
        found[at] = is_blank(child) ? NULL : child;
    }
    return WATTIF_OK;
}

size_t entry_item_count(const struct entry *entry)
{
    return !entry ? 0 : entry->kind == ENTRY_LIST ? entry->children.count : 1;
}

const struct entry *entry_item(const struct entry *entry, size_t index)
{
    return entry->kind == ENTRY_LIST ? &entry->children.items[index] : entry;
}

wattif_status entry_text(const struct entry *entry, const char **out, wattif_error *err)
{
    if (entry && !entry->text) {
        return entry_error(entry, err,
                           "%.80s takes one plain value; quote it if it is meant as one",
                           entry->key ? entry->key : "each item");
    }
    *out = entry ? entry->text : *out;
    return WATTIF_OK;
}

wattif_status entry_count(const struct entry *entry, int least, int most, int *out,
                          wattif_error *err)
{
    const char *text = NULL;
    uint64_t count = 0;
    wattif_status status = entry_text(entry, &text, err);
    if (text) {
        status = entry_blame(
            entry, word_as_count(text, entry->key, (uint64_t)least, (uint64_t)most, &count, err),
            err);
        *out = (int)count;
    }
    return status;
}

wattif_status entry_texts(const struct entry *entry, json_t *out, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < entry_item_count(entry); i++) {
        const char *text = NULL;
        status = entry_text(entry_item(entry, i), &text, err);
        if (text && json_array_append_new(out, json_string(text)) != 0) {
            status = error_no_memory(err);
        }
    }
    return status;
}

wattif_status document_check_version(const struct entry *root, wattif_error *err)
{
    for (size_t i = 0; i < root->children.count; i++) {
        const struct entry *child = &root->children.items[i];
        if (strcasecmp(child->key, "version") == 0 &&
            (!child->text || strcmp(child->text, "1") != 0)) {
            return entry_error(child, err, "this wattif reads only version 1; install a newer one");
        }
    }
    return WATTIF_OK;
}
