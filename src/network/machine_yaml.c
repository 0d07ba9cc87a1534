// SPDX-License-Identifier: BSD-3-Clause
// Reads a machine from YAML: sections of settings, where a key's path is the setting's name.
#include "network/machine.h"

#include <assert.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "base/textfile.h"

enum { MOST_SETTINGS = 128 };

// Events are taken one by one, so deep nesting and aliases cost nothing before they are refused.
struct reading {
    yaml_parser_t parser;
    yaml_event_t event;
    struct machine *machine;
    size_t line;
    size_t given_on[MOST_SETTINGS];
};

static wattif_status advance(struct reading *reading, wattif_error *err)
{
    yaml_event_delete(&reading->event);
    if (!yaml_parser_parse(&reading->parser, &reading->event)) {
        const yaml_parser_t *parser = &reading->parser;
        if (parser->error == YAML_READER_ERROR) {
            reading->line = textfile_line_at(parser->input.string.start, parser->problem_offset);
            return error_set(err, WATTIF_EINPUT, "%s; save the file as plain UTF-8",
                             parser->problem);
        }
        reading->line = parser->problem_mark.line + 1;
        return error_set(err, WATTIF_EINPUT,
                         "this is not valid YAML: %s %s; indent with spaces, not tabs",
                         parser->problem ? parser->problem : "out of memory",
                         parser->context ? parser->context : "");
    }
    reading->line = reading->event.start_mark.line + 1;
    return WATTIF_OK;
}

static const char *scalar(const struct reading *reading)
{
    bool is_scalar = reading->event.type == YAML_SCALAR_EVENT;
    return is_scalar ? (const char *)reading->event.data.scalar.value : NULL;
}

static wattif_status read_list(struct reading *reading, const struct setting *setting,
                               wattif_error *err)
{
    wattif_error joined = {""};
    wattif_status status = WATTIF_OK;
    while ((status = advance(reading, err)) == WATTIF_OK && scalar(reading)) {
        error_append(&joined, "%s ", scalar(reading));
    }
    if (status == WATTIF_OK && reading->event.type != YAML_SEQUENCE_END_EVENT) {
        return error_set(err, WATTIF_EINPUT, "%s takes a list of numbers", setting->key);
    }
    return status == WATTIF_OK ? setting_parse(setting, reading->machine, joined.text, err)
                               : status;
}

static wattif_status read_value(struct reading *reading, const char *key, size_t key_line,
                                wattif_error *err)
{
    const struct setting *setting = NULL;
    reading->line = key_line;
    wattif_status status = settings_find(&machine_settings, key, &setting, err);
    if (status != WATTIF_OK) {
        return status;
    }
    size_t *given_on = &reading->given_on[setting - machine_settings.rows];
    if (*given_on) {
        return error_set(err, WATTIF_EINPUT, "%s is already set on line %zu; keep one",
                         setting->key, *given_on);
    }
    *given_on = key_line;
    if (reading->event.type == YAML_SEQUENCE_START_EVENT &&
        (setting->type == SETTING_LIST || setting->type == SETTING_CURVE)) {
        return read_list(reading, setting, err);
    }
    if (!scalar(reading)) {
        return error_set(err, WATTIF_EINPUT, "%s takes one plain value", setting->key);
    }
    return setting_parse(setting, reading->machine, scalar(reading), err);
}

static bool is_section(const char *key)
{
    for (size_t i = 0; i < machine_settings.count; i++) {
        const char *known = machine_settings.rows[i].key;
        if (strncasecmp(known, key, strlen(key)) == 0 && known[strlen(key)] == '.') {
            return true;
        }
    }
    return false;
}

// `section` is empty at the top, and else ends with a dot.
static wattif_status read_mapping(struct reading *reading, const char *section, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    while (status == WATTIF_OK && (status = advance(reading, err)) == WATTIF_OK &&
           reading->event.type != YAML_MAPPING_END_EVENT) {
        if (!scalar(reading)) {
            return error_set(err, WATTIF_EINPUT, "expected the name of a setting");
        }
        struct label key = label_format("%s%s", section, scalar(reading));
        size_t key_line = reading->line;
        if ((status = advance(reading, err)) != WATTIF_OK) {
            break;
        }
        if (!*section && reading->event.type == YAML_MAPPING_START_EVENT) {
            status = read_mapping(reading, label_format("%s.", key.text).text, err);
        } else if (*section || !is_section(key.text)) {
            status = read_value(reading, key.text, key_line, err);
        } else if (!scalar(reading) || *scalar(reading)) {
            return error_set(err, WATTIF_EINPUT, "%s is a section; write it as '%s: {key: value}'",
                             key.text, key.text);
        }
    }
    return status;
}

static wattif_status read_stream(struct reading *reading, wattif_error *err)
{
    bool has_mapping = false;
    wattif_status status = WATTIF_OK;
    while (status == WATTIF_OK && (status = advance(reading, err)) == WATTIF_OK &&
           reading->event.type != YAML_STREAM_END_EVENT) {
        yaml_event_type_t type = reading->event.type;
        if (type == YAML_MAPPING_START_EVENT && !has_mapping) {
            has_mapping = true;
            status = read_mapping(reading, "", err);
        } else if (type > YAML_DOCUMENT_END_EVENT && !(scalar(reading) && !*scalar(reading))) {
            return error_set(err, WATTIF_EINPUT,
                             "a machine file is one mapping, with lines such as "
                             "'topology: {kind: torus}' and 'link: {bandwidth: 10GB/s}'");
        }
    }
    return status;
}

wattif_status machine_read_yaml(const char *origin, const char *text, struct machine *machine,
                                wattif_error *err)
{
    assert(machine_settings.count <= MOST_SETTINGS);
    struct reading reading = {.machine = machine};
    if (!yaml_parser_initialize(&reading.parser)) {
        return error_no_memory(err);
    }
    yaml_parser_set_input_string(&reading.parser, (const unsigned char *)text, strlen(text));
    wattif_status status = read_stream(&reading, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%zu: ", origin, reading.line);
    }
    yaml_event_delete(&reading.event);
    yaml_parser_delete(&reading.parser);
    return status;
}
