// SPDX-License-Identifier: BSD-3-Clause
// Keeps a policy's decisions as spans, and their totals as values.
#include "energy/pilot_log.h"

#include <stdio.h>
#include <string.h>

static void close_decision(struct decision_log *log, double now_seconds)
{
    if (!*log->text) {
        return;
    }
    struct scope scope = scope_part(WHOLE_RUN, PART_DECISION, log->text);
    if (log->count++ < LOG_MOST_SPANS) {
        run_add_span(&log->kept, (struct span){scope, log->since_seconds, now_seconds});
    }
    if (log->text_count == LOG_MOST_TEXTS && !run_find(&log->kept, scope, "visits")) {
        scope.part = "other decisions";
    } else {
        log->text_count += !run_find(&log->kept, scope, "visits");
    }
    run_add(&log->kept, (struct value){scope, "visits", 1, SOURCE_MEASURED, ""});
    run_add(&log->kept, (struct value){scope, "wall_seconds", now_seconds - log->since_seconds,
                                       SOURCE_MEASURED, ""});
}

void log_decision(struct decision_log *log, const char *text, double now_seconds)
{
    if (strncmp(text, log->text, sizeof log->text - 1) != 0) {
        close_decision(log, now_seconds);
        snprintf(log->text, sizeof log->text, "%s", text);
        log->since_seconds = now_seconds;
    }
}

void log_finish(struct decision_log *log, double now_seconds, const char *host, struct run *piece)
{
    close_decision(log, now_seconds);
    for (size_t i = 0; i < log->kept.spans.count; i++) {
        struct span span = log->kept.spans.items[i];
        span.scope.host = host;
        span.start_seconds -= piece->started_seconds;
        span.end_seconds -= piece->started_seconds;
        run_add_span(piece, span);
    }
    for (size_t i = 0; i < log->kept.values.count; i++) {
        struct value value = log->kept.values.items[i];
        value.scope.host = host;
        run_add(piece, value);
    }
    run_measured(piece, scope_of_host(host), "policy_decisions", (double)log->count);
    if (log->count > LOG_MOST_SPANS) {
        run_measured(piece, scope_of_host(host), "policy_dropped_decisions",
                     (double)(log->count - LOG_MOST_SPANS));
        notes_add(&piece->notes,
                  "only a host's first %d decisions are kept one by one; the totals have all",
                  LOG_MOST_SPANS);
    }
    piece->is_out_of_memory |= log->kept.is_out_of_memory;
    run_clear(&log->kept);
    *log = (struct decision_log){0};
}
