// SPDX-License-Identifier: BSD-3-Clause
// wattif share status: shows which of the user's programs holds which CPUs.
#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cores/roster.h"

enum { JSON };

static const struct flag flags[] = {
    [JSON] = JSON_FLAG,
};

// The others take no notice of a seat that is overdue.
static const char *settle(struct seat *seat, double now_seconds)
{
    seat->name[sizeof seat->name - 1] = seat->policy[sizeof seat->policy - 1] = '\0';
    if (seat->due_seconds < now_seconds) {
        seat->grant.held = (struct cpus){0};
        return "stopped";
    }
    return cpus_count(&seat->grant.mask) == 0
               ? "starting"
               : grant_reason_names[seat->grant.reason % GRANT_REASONS];
}

static json_t *cpus_as_json(const struct cpus *set)
{
    json_t *list = json_array();
    for (unsigned cpu = 0; cpu < SET_MOST_CPUS; cpu++) {
        if (cpus_has(set, cpu)) {
            json_array_append_new(list, json_integer(cpu));
        }
    }
    return list;
}

static wattif_status print_json(struct roster *roster, double now_seconds, wattif_error *err)
{
    json_t *programs = json_array();
    for (size_t i = 0; i < roster->seats.count; i++) {
        struct seat *seat = &roster->seats.items[i];
        const char *reason = settle(seat, now_seconds);
        json_array_append_new(
            programs,
            json_pack("{so so si so so so so si ss so sb sf}", "name", json_text(seat->name), "pid",
                      seat->program_pid ? json_integer(seat->program_pid) : json_null(),
                      "wattif_pid", seat->wattif_pid, "cpus", cpus_as_json(&seat->grant.held),
                      "mask", cpus_as_json(&seat->grant.mask), "allocation",
                      cpus_as_json(&seat->claim.allocation), "load",
                      json_number_or_null(seat->load), "wanted", (int)seat->claim.wanted, "reason",
                      reason, "policy", json_text(seat->policy), "resizes_teams",
                      seat->resizes_teams, "wall_seconds", now_seconds - seat->joined_seconds));
    }
    return json_print(json_pack("{so}", "programs", programs), err);
}

static void add_cpus(struct table *table, const struct cpus *set)
{
    char *list = cpus_format(set);
    table_cell(table, "%s", list && *list ? list : "-");
    free(list);
}

static void print_table(struct roster *roster, double now_seconds)
{
    static const char *const headings[] = {"name", "pid",   "holds", "of",
                                           "load", "wants", "time",  "why"};
    struct table table = {0};
    table_columns(&table, "lrllrrrl", headings);
    for (size_t i = 0; i < roster->seats.count; i++) {
        struct seat *seat = &roster->seats.items[i];
        const char *reason = settle(seat, now_seconds);
        table_cell(&table, "%s", seat->name);
        table_cell(&table, "%s",
                   seat->program_pid ? label_format("%d", seat->program_pid).text : "-");
        add_cpus(&table, &seat->grant.held);
        add_cpus(&table, &seat->claim.allocation);
        table_cell(&table, "%s", isnan(seat->load) ? "-" : label_format("%.1f", seat->load).text);
        table_cell(&table, "%u", seat->claim.wanted);
        table_cell(&table, "%s", format_seconds(now_seconds - seat->joined_seconds).text);
        table_cell(&table, "%s", reason);
    }
    table_print(&table);
}

static int run(const struct arguments *arguments)
{
    struct roster roster;
    wattif_error err;
    wattif_status status = roster_visit(&roster, &err);
    double now_seconds = host_steady_seconds();
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        status = print_json(&roster, now_seconds, &err);
    } else if (status == WATTIF_OK && roster.seats.count > 0) {
        print_table(&roster, now_seconds);
    } else if (status == WATTIF_OK) {
        puts("None of your programs shares this host's cores; see 'wattif share run --help'.");
    }
    roster_close(&roster);
    return conclude(status, &err);
}

const struct command share_status_command = {
    .name = "share status",
    .summary = "Show which of your programs holds which CPUs",
    .usage = "[OPTION...]",
    .example = "wattif share status --json",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .takes_no_words = true,
    .run = run,
};
