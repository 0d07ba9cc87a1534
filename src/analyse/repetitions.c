// SPDX-License-Identifier: BSD-3-Clause
// The repetitions of one run, taken together.
#include "analyse/repetitions.h"

#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"

void runs_clear(runs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        run_clear(&list->items[i]);
    }
    free(list->items);
    *list = (runs){0};
}

bool repetition_counts(const runs *list, size_t index)
{
    for (size_t i = 0; list->items[index].status != RUN_OK && i < list->count; i++) {
        if (list->items[i].status == RUN_OK) {
            return false;
        }
    }
    return true;
}

size_t repetitions_numbers(const runs *list, struct scope scope, const char *name, double *numbers)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        numbers[count] = run_number(&list->items[i], scope, name);
        count += !isnan(numbers[count]) && repetition_counts(list, i);
    }
    return count;
}

const struct value *repetitions_find(const runs *list, struct scope scope, const char *name)
{
    const struct value *found = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const struct value *value =
            repetition_counts(list, i) ? run_find(&list->items[i], scope, name) : NULL;
        // One estimate among them makes their median one.
        bool is_better =
            value && (!found || found->source == SOURCE_UNAVAILABLE ||
                      (value->source != SOURCE_UNAVAILABLE && value->source >= found->source));
        found = is_better ? value : found;
    }
    return found;
}

void repetitions_merge(runs *list)
{
    if (list->count < 2) {
        return;
    }
    struct run *newest = &list->items[list->count - 1];
    struct run medians = {0};
    double *numbers = calloc(list->count, sizeof *numbers);
    for (size_t i = 0; numbers && i < list->count; i++) {
        const struct run *run = &list->items[i];
        for (size_t v = 0; repetition_counts(list, i) && v < run->values.count; v++) {
            struct value value = run->values.items[v];
            if (!run_find(&medians, value.scope, value.name)) {
                value = *repetitions_find(list, value.scope, value.name);
                value.number =
                    median_of(numbers, repetitions_numbers(list, value.scope, value.name, numbers));
                run_put(&medians, value);
            }
        }
    }
    for (size_t v = 0; v < medians.values.count; v++) {
        run_put(newest, medians.values.items[v]);
    }
    newest->is_out_of_memory |= !numbers || medians.is_out_of_memory;
    run_clear(&medians);
    free(numbers);
}
