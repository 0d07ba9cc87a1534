// SPDX-License-Identifier: BSD-3-Clause
// The verdict of `history --check`, in words and as JSON.
#include "cli/runs/history_check.h"

#include <math.h>
#include <stdlib.h>

#include "analyse/health.h"
#include "analyse/metrics.h"
#include "analyse/slowdown.h"
#include "base/host.h"
#include "cli/figures.h"

static struct label reason_for(const struct finding *finding, const char *metric)
{
    struct label since = format_date(finding->since_seconds);
    struct label reason =
        label_format("%s: %s is %.1f%% %s", metric_is_speed(metric) ? "slow" : "worse",
                     printable(metric, 40).text, 100 * fabs(finding->ratio - 1),
                     finding->ratio > 1 ? "above" : "below");
    if (finding->kind == FINDING_PAST || finding->kind == FINDING_FLEET) {
        label_append(&reason, " %s past since %s", finding->group ? "its own" : "the whole fleet's",
                     since.text);
    } else if (finding->kind == FINDING_PEERS) {
        label_append(&reason, " its peers' over %zu round%s", finding->rounds,
                     plural(finding->rounds));
    } else if (finding->kind == FINDING_FAILED) {
        reason = label_format("missing: its newest run failed, on %s", since.text);
    } else {
        reason =
            label_format("%s: no result since %s", finding_kind_names[finding->kind], since.text);
    }
    if (*finding->variant) {
        label_append(&reason, " (%s)", printable(finding->variant, 60).text);
    }
    return reason;
}

static const char *group_of(const struct finding *finding)
{
    return finding->group && *finding->group ? finding->group : "all";
}

static bool starts_alert(const struct health *health, size_t index)
{
    return index == 0 ||
           health->findings.items[index].group != health->findings.items[index - 1].group;
}

// One for each group, which has the reason of its first finding.
static json_t *alerts_as_json(const struct health *health, const char *metric)
{
    json_t *alerts = json_array();
    json_t *findings = NULL;
    for (size_t i = 0; i < health->findings.count; i++) {
        const struct finding *finding = &health->findings.items[i];
        struct label reason = reason_for(finding, metric);
        const char *kind = finding_kind_names[finding->kind];
        if (starts_alert(health, i)) {
            json_t *alert =
                json_pack("{s:o, s:o, s:s, s:[]}", "group", json_text(group_of(finding)), "reason",
                          json_text(reason.text), "kind", kind, "findings");
            findings = json_object_get(alert, "findings");
            if (json_array_append_new(alerts, alert) != 0) {
                json_decref(alerts);
                return NULL;
            }
        }
        json_array_append_new(findings, json_pack("{s:s, s:o, s:o, s:o, s:I, s:f}", "kind", kind,
                                                  "reason", json_text(reason.text), "variant",
                                                  json_text(finding->variant), "ratio",
                                                  json_number_or_null(finding->ratio), "rounds",
                                                  (json_int_t)finding->rounds, "since_seconds",
                                                  finding->since_seconds));
    }
    return alerts;
}

static void note_limits(const struct rounds *rounds, const struct health *health,
                        bool alerts_overdue, struct notes *notes)
{
    if (health->count_with_past < health->current_count) {
        notes_add(notes,
                  "Too little history to judge %zu of %zu series against their past: that needs %d "
                  "rounds with values above 0.",
                  health->current_count - health->count_with_past, health->current_count,
                  SLOWDOWN_LEAST_PAST + 1);
    }
    if (health->is_overdue && !alerts_overdue) {
        notes_add(
            notes,
            "The newest run is from %s, so a round is overdue; --overdue makes that an alert.",
            format_date(rounds->newest_seconds).text);
    }
}

static void print_verdict(const struct history_query *query, const struct rounds *rounds,
                          const struct health *health, const struct notes *notes)
{
    struct table table = {0};
    table_columns(&table, "ll", NULL);
    for (size_t i = 0; i < health->findings.count; i++) {
        table_cell(&table, "%s", group_of(&health->findings.items[i]));
        table_cell(&table, "%s", reason_for(&health->findings.items[i], query->metric).text);
    }
    table_print(&table);
    write_line(
        stdout,
        "%sJudged %s by %s over %zu round%s: %zu series against their past, %zu against peers.",
        health->findings.count ? "" : "No alerts. ", query->metric, query->by, rounds->count,
        plural(rounds->count), health->count_with_past, health->count_with_peers);
    for (size_t i = 0; i < notes->lines.count; i++) {
        puts(notes->lines.items[i]);
    }
}

wattif_status history_check_report(const struct history_query *query, const struct rounds *rounds,
                                   bool alerts_overdue, json_t *object, size_t *finding_count,
                                   wattif_error *err)
{
    struct health health = {0};
    struct notes notes = {0};
    struct health_request request = {metric_is_better_higher(query->metric), host_date_seconds(),
                                     alerts_overdue};
    bool ok = health_check(rounds, request, &health);
    note_limits(rounds, &health, alerts_overdue, &notes);
    if (ok && object) {
        json_t *keys =
            json_pack("{s:o, s:I, s:b, s:o}", "alerts", alerts_as_json(&health, query->metric),
                      "rounds", (json_int_t)rounds->count, "higher_is_better",
                      request.is_better_higher, "notes", json_notes(&notes));
        ok = json_object_update_new(object, keys) == 0;
    } else if (ok) {
        print_verdict(query, rounds, &health, &notes);
    }
    *finding_count = health.findings.count;
    free(health.findings.items);
    notes_clear(&notes);
    return ok ? WATTIF_OK : error_no_memory(err);
}
