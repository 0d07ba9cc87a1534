// SPDX-License-Identifier: BSD-3-Clause
// Choosing what the page gets of a run.
#include "report/bounds.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 20000, MOST_SERIES = 96, MOST_SPANS = 6000 };

static void keep_keys(json_t *object, const char *const *keys, size_t count)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value)
    {
        bool is_kept = false;
        for (size_t i = 0; i < count; i++) {
            is_kept |= strcmp(key, keys[i]) == 0;
        }
        if (!is_kept) {
            json_object_del(object, key);
        }
    }
}

json_t *bounded_summary(const struct run *run)
{
    static const char *const keys[] = {"id",     "batch",  "kind", "name",       "command",
                                       "host",   "status", "tags", "parameters", "started_seconds",
                                       "metrics"};
    static const char *const metrics[] = {"wall_seconds", "predicted_seconds", "energy_joules"};
    json_t *object = run_to_json(run);
    keep_keys(object, keys, COUNT_OF(keys));
    keep_keys(json_object_get(object, "metrics"), metrics, COUNT_OF(metrics));
    return object;
}

// Totals come first, then ranks, then their parts, then threads; the low ranks before the high.
static int64_t narrowness(const struct value *value)
{
    struct scope scope = value->scope;
    int64_t level = scope.thread != SCOPE_ALL                ? 3
                    : scope.rank != SCOPE_ALL || *scope.host ? 1 + (scope.kind != PART_WHOLE)
                                                             : 0;
    return scope_is_whole_run(scope) ? INT64_MIN : level * (INT64_C(1) << 32) + scope.rank;
}

static int broadest_first(const void *a, const void *b)
{
    return (narrowness(a) > narrowness(b)) - (narrowness(a) < narrowness(b));
}

static int longest_first(const void *a, const void *b)
{
    const struct span *first = a;
    const struct span *second = b;
    double lead_seconds =
        (first->end_seconds - first->start_seconds) - (second->end_seconds - second->start_seconds);
    return (lead_seconds < 0) - (lead_seconds > 0);
}

json_t *bounded_details(struct run *run)
{
    struct run kept = *run;
    if (kept.values.count > MOST_VALUES) {
        qsort(kept.values.items, kept.values.count, sizeof *kept.values.items, broadest_first);
        kept.values.count = MOST_VALUES;
    }
    if (kept.spans.count > MOST_SPANS) {
        qsort(kept.spans.items, kept.spans.count, sizeof *kept.spans.items, longest_first);
        kept.spans.count = MOST_SPANS;
    }
    kept.series.count = MIN(kept.series.count, MOST_SERIES);
    json_t *object = run_to_json(&kept);
    json_t *left_out =
        json_pack("{s:I, s:I, s:I}", "values", (json_int_t)(run->values.count - kept.values.count),
                  "series", (json_int_t)(run->series.count - kept.series.count), "spans",
                  (json_int_t)(run->spans.count - kept.spans.count));
    if (json_object_set_new(object, "left_out", left_out) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}
