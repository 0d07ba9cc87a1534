// SPDX-License-Identifier: BSD-3-Clause
// One metric of one program over time, in groups.
#include "analyse/history.h"

#include <stdlib.h>
#include <string.h>

static struct past_series *series_for(struct history *history, const char *group,
                                      const char *covers, bool is_predicted)
{
    for (size_t i = history->series.count; i-- > 0;) {
        struct past_series *series = &history->series.items[i];
        if (series->is_predicted == is_predicted && strcmp(series->group, group) == 0 &&
            strcmp(series->covers, covers) == 0) {
            return series;
        }
    }
    struct past_series series = {
        .group = strdup(group), .covers = strdup(covers), .is_predicted = is_predicted};
    if (!series.group || !series.covers || !ARRAY_PUSH(history->series, series)) {
        free(series.group);
        free(series.covers);
        return NULL;
    }
    return &history->series.items[history->series.count - 1];
}

void history_add(struct history *history, const char *group, const char *covers,
                 struct past_run run, double number)
{
    struct past_series *series = series_for(history, group, covers, run.source == SOURCE_PREDICTED);
    history->is_out_of_memory |=
        !series || !ARRAY_PUSH(series->runs, run) || !ARRAY_PUSH(series->numbers, number);
}

static int by_group(const void *a, const void *b)
{
    const struct past_series *x = a;
    const struct past_series *y = b;
    int order = strverscmp(x->group, y->group);
    order = order ? order : x->is_predicted - y->is_predicted;
    return order ? order : strcmp(x->covers, y->covers);
}

bool history_finish(struct history *history)
{
    if (history->series.count > 0) {
        qsort(history->series.items, history->series.count, sizeof *history->series.items,
              by_group);
    }
    for (size_t i = 0; !history->is_out_of_memory && i < history->series.count; i++) {
        struct past_series *series = &history->series.items[i];
        history->is_out_of_memory =
            !changes_find(series->numbers.items, series->numbers.count, &series->changes);
    }
    return !history->is_out_of_memory;
}

void history_clear(struct history *history)
{
    for (size_t i = 0; i < history->series.count; i++) {
        struct past_series *series = &history->series.items[i];
        free(series->group);
        free(series->covers);
        free(series->runs.items);
        free(series->numbers.items);
        free(series->changes.items);
    }
    free(history->series.items);
    *history = (struct history){0};
}
