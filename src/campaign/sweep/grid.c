// SPDX-License-Identifier: BSD-3-Clause
// Reads each knob's values as a list or a range, in the words that a run keeps.
#include "campaign/sweep/grid.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "campaign/sweep/plan.h"
#include "energy/panel.h"

#define UNTOUCHED "default"

static wattif_status read_setting(const struct entry *item, struct knob_setting *setting,
                                  wattif_error *err)
{
    const char *text = "";
    wattif_status status = entry_text(item, &text, err);
    return status == WATTIF_OK ? entry_blame(item, knob_parse(text, setting, err), err) : status;
}

static wattif_status add_value(const struct entry *line, const char *text, json_t *values,
                               wattif_error *err)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (strcmp(text_at(values, i), text) == 0) {
            return entry_error(line, err, "%s has %s twice; use repeat to run it again", line->key,
                               text);
        }
    }
    if (json_array_size(values) == KNOB_MOST_VALUES) {
        return entry_error(line, err, "%s has over %d values; use fewer", line->key,
                           KNOB_MOST_VALUES);
    }
    return json_array_append_new(values, json_string(text)) == 0 ? WATTIF_OK : error_no_memory(err);
}

static wattif_status read_range(const struct entry *line, const struct knob *knob, json_t *values,
                                wattif_error *err)
{
    enum { FROM, TO, STEP, KEYS };
    static const char *const keys[KEYS] = {"from", "to", "step"};
    const struct entry *given[KEYS];
    struct knob_setting bounds[KEYS] = {{knob, 0}, {knob, 0}, {knob, 1}};
    wattif_status status = entry_sort(line, keys, KEYS, given, err);
    if (status == WATTIF_OK &&
        (knob->choices || !given[FROM] || !given[TO] || (!given[STEP] && knob->unit))) {
        return entry_error(line, err, "%s takes a list%s", line->key,
                           knob->choices ? "" : ", or a range with from, to and step");
    }
    for (size_t i = 0; status == WATTIF_OK && i < KEYS; i++) {
        status = given[i] ? read_setting(given[i], &bounds[i], err) : WATTIF_OK;
    }
    double span = bounds[TO].value - bounds[FROM].value;
    double step = copysign(bounds[STEP].value, span);
    for (int i = 0; status == WATTIF_OK && i <= span / step + 1e-9; i++) {
        struct knob_setting setting = {knob, bounds[FROM].value + i * step};
        status = add_value(line, knob_format(setting).text, values, err);
    }
    return status;
}

static wattif_status read_list(const struct entry *line, const struct knob *knob, json_t *values,
                               wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < entry_item_count(line); i++) {
        const struct entry *item = entry_item(line, i);
        struct knob_setting setting = {.knob = knob};
        if (item->text && strcasecmp(item->text, UNTOUCHED) == 0) {
            status = add_value(line, UNTOUCHED, values, err);
        } else if ((status = read_setting(item, &setting, err)) == WATTIF_OK) {
            status = add_value(line, knob_format(setting).text, values, err);
        }
    }
    return status == WATTIF_OK && json_array_size(values) == 0
               ? entry_error(line, err, "%s is empty; give it values", line->key)
               : status;
}

wattif_status grid_read(const struct entry *section, json_t *parameters, wattif_error *err)
{
    if (section && section->kind != ENTRY_MAPPING) {
        return entry_error(section, err, "knobs takes lines such as 'cpu.frequency: [2GHz, 3GHz]'");
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && section && i < section->children.count; i++) {
        const struct entry *line = &section->children.items[i];
        const struct knob *knob = NULL;
        if ((status = knob_find(line->key, &knob, err)) != WATTIF_OK) {
            return entry_blame(line, status, err);
        }
        if (json_object_get(parameters, knob->name)) {
            return entry_error(line, err, "%s is a parameter or a knob already; keep one of them",
                               knob->name);
        }
        json_t *values = json_array();
        if (json_object_set_new(parameters, knob->name, values) != 0) {
            return error_no_memory(err);
        }
        status = line->kind == ENTRY_MAPPING ? read_range(line, knob, values, err)
                                             : read_list(line, knob, values, err);
    }
    return status;
}

void grid_append_options(const struct entry *section, const json_t *values, json_t *options)
{
    for (const struct knob *const *knob = knobs; section && *knob; knob++) {
        const char *value = text_of(values, (*knob)->name);
        if (entry_find(section, (*knob)->name) && strcmp(value, UNTOUCHED) != 0) {
            json_array_append_new(options, json_sprintf("--knob=%s=%s", (*knob)->name, value));
        }
    }
}
