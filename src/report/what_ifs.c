// SPDX-License-Identifier: BSD-3-Clause
// The topic of the replays that one command made, with the numbers behind their varied settings.
#include <string.h>

#include "network/machine.h"
#include "report/topics.h"

// The table that passes MOST_ROWS is the last.
enum { MOST_TABLES = 50, MOST_ROWS = 3000 };

// Metrics' names, by which the page knows a unit.
static const char *const unit_names[] = {
    [UNIT_NONE] = "number",         [UNIT_SECONDS] = "seconds",
    [UNIT_BYTES] = "bytes",         [UNIT_BYTES_PER_S] = "bytes_per_second",
    [UNIT_SHARE] = "setting_share", [UNIT_HERTZ] = "setting_hertz",
    [UNIT_WATTS] = "setting_watts",
};

typedef ARRAY(const struct run *) rows;

static const char *label_of(const struct run *run, const char *key, bool is_tag)
{
    const char *text = pairs_find(is_tag ? &run->tags : &run->parameters, key);
    return text ? text : "";
}

static const struct setting *numeric_setting(const char *key)
{
    const struct setting *setting = NULL;
    wattif_error ignored;
    return settings_find(&machine_settings, key, &setting, &ignored) == WATTIF_OK &&
                   (setting->type == SETTING_QUANTITY || setting->type == SETTING_COUNT)
               ? setting
               : NULL;
}

// Null for "auto" and "unlimited".
static json_t *number_of(const struct setting *setting, const char *text)
{
    double number = NAN;
    wattif_error ignored;
    return json_number_or_null(
        units_parse(text, setting->unit, &number, &ignored) == WATTIF_OK ? number : NAN);
}

// What is the same in all rows is left out.
static void add_column(json_t *columns, const rows *table, const char *key, bool is_tag)
{
    bool varies = false;
    for (size_t i = 1; i < table->count; i++) {
        varies |= strcmp(label_of(table->items[i], key, is_tag),
                         label_of(table->items[0], key, is_tag)) != 0;
    }
    if (!varies) {
        return;
    }
    const struct setting *setting = is_tag ? NULL : numeric_setting(key);
    json_t *texts = json_array();
    json_t *numbers = json_array();
    for (size_t i = 0; i < table->count; i++) {
        const char *text = label_of(table->items[i], key, is_tag);
        json_array_append_new(texts, json_text(text));
        json_array_append_new(numbers, setting ? number_of(setting, text) : json_null());
    }
    json_array_append_new(columns, json_pack("{s:o, s:s, s:o, s:o}", "key", json_text(key), "unit",
                                             unit_names[setting ? setting->unit : UNIT_NONE],
                                             "texts", texts, "numbers", numbers));
}

static json_t *total_of(const struct run *run, const char *name)
{
    return json_number_or_null(run_number(run, WHOLE_RUN, name));
}

static json_t *table_as_json(const rows *table, const char *id)
{
    const struct run *first = table->items[0];
    json_t *columns = json_array();
    add_column(columns, table, "machine", true);
    for (size_t i = 0; i < first->parameters.count; i++) {
        add_column(columns, table, first->parameters.items[i].key, false);
    }
    add_column(columns, table, "placement", true);
    json_t *list = json_array();
    for (size_t i = 0; i < table->count; i++) {
        const struct run *run = table->items[i];
        json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "id", run->id, "seconds",
                                              total_of(run, "predicted_seconds"), "joules",
                                              total_of(run, "energy_joules")));
    }
    // An edited trace is another program than the one that was recorded.
    json_t *recorded =
        run_fact(first, "", "trace_edited") ? json_null() : total_of(first, "recorded_seconds");
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "name", json_text(first->name), "id",
                     json_text(id), "recorded_seconds", recorded, "columns", columns, "rows", list);
}

// Gives an object with the indices of each table's runs under its id.
static json_t *find_tables(const struct topic_source *source)
{
    json_t *tables = json_object();
    for (size_t i = 0; i < source->run_count; i++) {
        const struct run *run = &source->runs[i];
        const char *id = run_fact(run, "", FACT_WHAT_IFS);
        if (id && isfinite(run_number(run, WHOLE_RUN, "predicted_seconds"))) {
            if (!json_object_get(tables, id)) {
                json_object_set_new(tables, id, json_array());
            }
            json_array_append_new(json_object_get(tables, id), json_integer((json_int_t)i));
        }
    }
    return tables;
}

static bool append_table(const struct topic_source *source, const json_t *indices, const char *id,
                         json_t *topics)
{
    rows table = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < MIN(json_array_size(indices), MOST_ROWS); i++) {
        ok = ARRAY_PUSH(table, &source->runs[json_integer_value(json_array_get(indices, i))]);
    }
    ok = ok && table.count > 0 && json_array_append_new(topics, table_as_json(&table, id)) == 0;
    free(table.items);
    return ok;
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    json_t *tables = find_tables(source);
    bool ok = tables != NULL;
    size_t kept_rows = 0;
    json_int_t left_out = 0;
    for (size_t i = source->run_count; ok && i-- > 0;) {
        const char *id = run_fact(&source->runs[i], "", FACT_WHAT_IFS);
        const json_t *indices = id ? json_object_get(tables, id) : NULL;
        if (json_array_size(indices) < 2) {
            continue;
        }
        if (json_array_size(topics) < MOST_TABLES && kept_rows < MOST_ROWS) {
            kept_rows += json_array_size(indices);
            ok = append_table(source, indices, id, topics);
        } else {
            left_out++;
        }
        json_object_del(tables, id);
    }
    for (size_t i = 0; i < json_array_size(topics); i++) {
        json_object_set_new(json_array_get(topics, i), "left_out", json_integer(left_out));
    }
    json_decref(tables);
    return ok ? WATTIF_OK : error_no_memory(err);
}

const struct topic_kind what_ifs_topic = {"what-ifs", gather};
