// SPDX-License-Identifier: BSD-3-Clause
// wattif doctor: what this machine lets one measure and control, and why not the rest.
#include "cli/commands.h"
#include "cli/measure/checkup.h"
#include "cli/output.h"
#include "sense/catalogue.h"

enum { FLAG_EVENTS, FLAG_JSON };

static const struct flag flags[] = {
    [FLAG_EVENTS] = {"events", NULL, "List the events that really count here instead"},
    [FLAG_JSON] = JSON_FLAG,
};

static const struct {
    const char *title;
    const char *key;
} topics[TOPICS] = {
    [TOPIC_COUNTERS] = {"Counters", "counters"},
    [TOPIC_ENERGY] = {"Energy", "energy"},
    [TOPIC_GPUS] = {"GPUs", "gpus"},
    [TOPIC_PROBES] = {"Probes", "probes"},
    [TOPIC_STORE] = {"Store", "store"},
    [TOPIC_CONTROLS] = {"Controls", "controls"},
};

static void print_checkup(const struct checkup *checkup)
{
    for (enum topic topic = 0; topic < TOPICS; topic++) {
        printf("%s%s\n", topic ? "\n" : "", topics[topic].title);
        for (size_t i = 0; i < checkup->findings.count; i++) {
            const struct finding *finding = &checkup->findings.items[i];
            if (finding->topic == topic) {
                write_line(stdout, "  %-3s  %-22s %s", finding->is_available ? "yes" : "no",
                           finding->name.text, finding->detail.text);
            }
        }
    }
    if (checkup->requests.lines.count > 0) {
        printf("\nFor an administrator\n");
    }
    for (size_t i = 0; i < checkup->requests.lines.count; i++) {
        write_line(stdout, "  - %s", checkup->requests.lines.items[i]);
    }
}

static json_t *checkup_as_json(const struct checkup *checkup)
{
    json_t *object = json_object();
    for (enum topic topic = 0; topic < TOPICS; topic++) {
        json_object_set_new(object, topics[topic].key, json_array());
    }
    for (size_t i = 0; i < checkup->findings.count; i++) {
        const struct finding *finding = &checkup->findings.items[i];
        json_array_append_new(
            json_object_get(object, topics[finding->topic].key),
            json_pack("{s:o, s:b, s:o, s:o}", "name", json_text(finding->name.text), "available",
                      finding->is_available, "detail", json_text(finding->detail.text), "remedy",
                      json_text_or_null(finding->remedy.text)));
    }
    json_object_set_new(object, "energy_covers", json_notes(&checkup->covers));
    json_object_set_new(object, "requests", json_notes(&checkup->requests));
    json_object_set_new(object, "warnings", json_notes(&checkup->warnings));
    return object;
}

static wattif_status show_checkup(bool as_json, wattif_error *err)
{
    struct checkup checkup = {0};
    wattif_status status = checkup_make(&checkup, err);
    if (status == WATTIF_OK && as_json) {
        status = json_print(checkup_as_json(&checkup), err);
    } else if (status == WATTIF_OK) {
        print_checkup(&checkup);
        say_warnings(&checkup.warnings);
    }
    checkup_clear(&checkup);
    return status;
}

static void add_event_object(const struct catalogue_entry *entry, void *array)
{
    json_array_append_new(array, json_pack("{s:o, s:s, s:o}", "name", json_text(entry->name),
                                           "kind", event_kind_names[entry->kind], "description",
                                           json_text(entry->description)));
}

static void add_event_row(const struct catalogue_entry *entry, void *table)
{
    table_cell(table, "%s", entry->name);
    table_cell(table, "%s", event_kind_names[entry->kind]);
    table_cell(table, "%s", entry->description);
}

static wattif_status show_events(bool as_json, wattif_error *err)
{
    if (as_json) {
        json_t *events = json_array();
        catalogue_visit(add_event_object, events);
        return json_print(json_pack("{s:o}", "events", events), err);
    }
    struct table table = {0};
    table_column(&table, 'l', "event");
    table_column(&table, 'l', "kind");
    table_column(&table, 'l', "description");
    catalogue_visit(add_event_row, &table);
    table_print(&table);
    struct facility_state hardware = catalogue_state(FACILITY_HARDWARE_COUNTERS);
    if (!hardware.is_available) {
        fflush(stdout);
        say("no hardware events: %s", hardware.detail.text);
    }
    return WATTIF_OK;
}

static int run(const struct arguments *arguments)
{
    bool as_json = arguments_value(arguments, FLAG_JSON);
    wattif_error err;
    wattif_status status = arguments_value(arguments, FLAG_EVENTS) ? show_events(as_json, &err)
                                                                   : show_checkup(as_json, &err);
    return conclude(status, &err);
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "Say what this host lets one measure and control, and why not the rest",
    .usage = "[OPTION...]",
    .example = "wattif doctor",
    .more_examples = "srun wattif doctor --events",
    .details = "Run it where your programs run: a login node and a compute node differ.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .takes_no_words = true,
    .run = run,
};
