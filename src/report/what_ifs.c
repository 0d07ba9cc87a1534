// SPDX-License-Identifier: BSD-3-Clause
// The topic of the replays that one command made, with the numbers behind their varied settings.
#include <string.h>

#include "network/machine.h"
#include "report/run_sets.h"

// The table that passes MOST_ROWS is the last.
enum { MOST_TABLES = 50, MOST_ROWS = 3000 };

// Metrics' names, by which the page knows a unit.
static const char *const unit_names[] = {
    [UNIT_NONE] = "number",         [UNIT_SECONDS] = "seconds",
    [UNIT_BYTES] = "bytes",         [UNIT_BYTES_PER_S] = "bytes_per_second",
    [UNIT_SHARE] = "setting_share", [UNIT_HERTZ] = "setting_hertz",
    [UNIT_WATTS] = "setting_watts",
};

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
static void add_column(json_t *columns, const run_set *table, const char *key, bool is_tag)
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

static json_t *table_as_json(const run_set *table)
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
                     json_text(run_fact(first, "", FACT_WHAT_IFS)), "recorded_seconds", recorded,
                     "columns", columns, "rows", list);
}

static const char *table_of(const struct run *run, struct run *texts)
{
    (void)texts;
    return isfinite(run_number(run, WHOLE_RUN, "predicted_seconds"))
               ? run_fact(run, "", FACT_WHAT_IFS)
               : NULL;
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    run_sets tables = {0};
    bool ok = run_sets_of_source(source, table_of, &tables);
    size_t kept_rows = 0;
    size_t left_out = 0;
    for (size_t i = 0; ok && i < tables.count; i++) {
        run_set table = tables.items[i];
        if (table.count < 2) {
            continue;
        }
        if (json_array_size(topics) < MOST_TABLES && kept_rows < MOST_ROWS) {
            kept_rows += table.count;
            table.count = MIN(table.count, MOST_ROWS);
            ok = json_array_append_new(topics, table_as_json(&table)) == 0;
        } else {
            left_out++;
        }
    }
    topics_tell_left_out(topics, left_out);
    run_sets_clear(&tables);
    return ok ? WATTIF_OK : error_no_memory(err);
}

const struct topic_kind what_ifs_topic = {"what-ifs", gather};
