// SPDX-License-Identifier: BSD-3-Clause
// Sorting the chosen runs into the sets that topics are about.
#include "report/run_sets.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Enough to meet each of a sweep's sets of counters.
enum { SAMPLED_RUNS = 16 };

// The runs lie in one array, in the order of time.
static int newest_first(const void *a, const void *b)
{
    const struct run *first = run_set_newest(a);
    const struct run *second = run_set_newest(b);
    return (first < second) - (first > second);
}

bool run_sets_of_set(const run_set *set, run_key *key_of, run_sets *sets)
{
    struct run texts = {0};
    struct map places = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        const char *text = key_of(set->items[i], &texts);
        if (!text) {
            continue;
        }
        uintptr_t key = *text ? (uintptr_t)run_text(&texts, text) : 0;
        const uint64_t *known = map_find(&places, key);
        size_t place = known ? *known : sets->count;
        ok = (known || (map_put(&places, key, place) && ARRAY_PUSH(*sets, (run_set){0}))) &&
             ARRAY_PUSH(sets->items[place], set->items[i]) && !texts.is_out_of_memory;
    }
    if (ok && sets->count > 0) {
        qsort(sets->items, sets->count, sizeof *sets->items, newest_first);
    }
    map_clear(&places);
    run_clear(&texts);
    return ok;
}

bool run_sets_of_source(const struct topic_source *source, run_key *key_of, run_sets *sets)
{
    run_set all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < source->run_count; i++) {
        ok = ARRAY_PUSH(all, &source->runs[i]);
    }
    ok = ok && run_sets_of_set(&all, key_of, sets);
    free(all.items);
    return ok;
}

void run_sets_clear(run_sets *sets)
{
    for (size_t i = 0; i < sets->count; i++) {
        free(sets->items[i].items);
    }
    free(sets->items);
    *sets = (run_sets){0};
}

const char *run_key_host(const struct run *run, struct run *texts)
{
    (void)texts;
    return run->host;
}

// A count of ranks or hosts is what was asked for, and no result.
static bool is_news(const struct value *value, const char *const *names, size_t count)
{
    static const char *const dull[] = {"ranks", "hosts", "verified"};
    bool is_new = scope_is_whole_run(value->scope) && isfinite(value->number) && value->number != 0;
    for (size_t i = 0; is_new && i < count + COUNT_OF(dull); i++) {
        is_new = strcmp(value->name, i < count ? names[i] : dull[i - count]) != 0;
    }
    return is_new;
}

size_t run_set_metrics(const run_set *set, const char **names, size_t most)
{
    static const char *const patterns[] = {
        "benchmark_seconds", "wall_seconds",     "energy_joules", "*_per_second", "latency_seconds",
        "mpi_share",         "mean_power_watts", "max_rss_bytes", "cpu_seconds",  "*"};
    size_t count = 0;
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        for (size_t age = 0; age < MIN(set->count, SAMPLED_RUNS); age++) {
            const struct run *run = set->items[set->count - 1 - age];
            for (size_t v = 0; count < most && v < run->values.count; v++) {
                const struct value *value = &run->values.items[v];
                if (fnmatch(patterns[p], value->name, 0) == 0 && is_news(value, names, count)) {
                    names[count++] = value->name;
                }
            }
        }
    }
    return count;
}
