// SPDX-License-Identifier: BSD-3-Clause
// The machines of a what-if table.
#include "replay/what_if.h"

#include <stdlib.h>
#include <string.h>

wattif_status what_ifs_add_machine(struct what_ifs *table, const char *name, struct notes *notes,
                                   wattif_error *err)
{
    struct machine machine;
    wattif_status status = machine_load(name, &machine, notes, err);
    if (status == WATTIF_OK &&
        !(ARRAY_PUSH(table->names, name) && ARRAY_PUSH(table->machines, machine))) {
        return error_no_memory(err);
    }
    return status;
}

static wattif_status split(const char *assignment, const struct setting **setting,
                           const char **value, wattif_error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return error_set(err, WATTIF_EINPUT,
                         "'%.80s' lacks a value; write KEY=VALUE, as in link.bandwidth=25GB/s",
                         assignment);
    }
    struct label key = label_format("%.*s", (int)(equals - assignment), assignment);
    *value = equals + 1;
    return settings_find(&machine_settings, text_trim(key.text), setting, err);
}

wattif_status what_ifs_set(struct what_ifs *table, const char *assignment, wattif_error *err)
{
    const struct setting *setting = NULL;
    const char *value = NULL;
    wattif_status status = split(assignment, &setting, &value, err);
    for (size_t i = 0; status == WATTIF_OK && i < table->machines.count; i++) {
        status = setting_parse(setting, &table->machines.items[i], value + strspn(value, " "), err);
    }
    return status;
}

static size_t value_length(const char *values)
{
    size_t length = 0;
    for (int depth = 0; values[length] && (values[length] != ',' || depth > 0); length++) {
        depth += (values[length] == '[') - (values[length] == ']');
    }
    return length;
}

wattif_status what_ifs_vary(struct what_ifs *table, const char *assignment, wattif_error *err)
{
    const struct setting *setting = NULL;
    const char *values = NULL;
    wattif_status status = split(assignment, &setting, &values, err);
    for (size_t i = 0; status == WATTIF_OK && i < table->varied_count; i++) {
        if (table->varied[i].setting == setting) {
            return error_set(err, WATTIF_EINPUT, "%s is varied twice; give its values in one list",
                             setting->key);
        }
    }
    if (status == WATTIF_OK && table->varied_count == WHAT_IF_MOST_KEYS) {
        return error_set(err, WATTIF_EINPUT, "at most %d settings can vary", WHAT_IF_MOST_KEYS);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    struct varied_setting *varied = &table->varied[table->varied_count++];
    varied->setting = setting;
    for (bool has_more = true; has_more && status == WATTIF_OK;) {
        values += strspn(values, " ");
        size_t length = value_length(values);
        char *value = strndup(values, length);
        if (!value || !ARRAY_PUSH(varied->values, value)) {
            free(value);
            return error_no_memory(err);
        }
        struct machine trial;
        status = setting_parse(setting, &trial, text_trim(value), err);
        has_more = values[length] == ',';
        values += length + has_more;
    }
    if (status == WATTIF_OK && what_ifs_count(table) > WHAT_IF_MOST) {
        return error_set(err, WATTIF_EINPUT, "that makes %zu replays, and the limit is %d",
                         what_ifs_count(table), WHAT_IF_MOST);
    }
    return status;
}

void what_ifs_clear(struct what_ifs *table)
{
    for (size_t i = 0; i < table->varied_count; i++) {
        for (size_t j = 0; j < table->varied[i].values.count; j++) {
            free(table->varied[i].values.items[j]);
        }
        free(table->varied[i].values.items);
    }
    free(table->names.items);
    free(table->machines.items);
}

size_t what_ifs_count(const struct what_ifs *table)
{
    size_t count = table->machines.count;
    for (size_t i = 0; i < table->varied_count; i++) {
        count *= table->varied[i].values.count;
    }
    return count;
}

void what_ifs_get(const struct what_ifs *table, size_t row, struct what_if *out)
{
    for (size_t i = table->varied_count; i-- > 0;) {
        out->values[i] = table->varied[i].values.items[row % table->varied[i].values.count];
        row /= table->varied[i].values.count;
    }
    out->name = table->names.items[row];
    out->machine = table->machines.items[row];
    for (size_t i = 0; i < table->varied_count; i++) {
        // The values were checked when they were given.
        wattif_error unused;
        setting_parse(table->varied[i].setting, &out->machine, out->values[i], &unused);
    }
}
