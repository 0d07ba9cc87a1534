// SPDX-License-Identifier: BSD-3-Clause
// wattif remove: takes runs out of the store.
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/selection.h"

enum { FLAG_JSON };

static const struct flag flags[] = {
    [FLAG_JSON] = JSON_FLAG,
};

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct run_id *)a)->text, ((const struct run_id *)b)->text);
}

// Several words may have meant the same run.
static void drop_repeats(run_ids *ids)
{
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    size_t kept = 1;
    for (size_t i = 1; i < ids->count; i++) {
        if (compare_ids(&ids->items[i], &ids->items[kept - 1]) != 0) {
            ids->items[kept++] = ids->items[i];
        }
    }
    ids->count = kept;
}

static wattif_status print_removed(const run_ids *ids, bool as_json, wattif_error *err)
{
    if (as_json) {
        json_t *array = json_array();
        for (size_t i = 0; i < ids->count; i++) {
            json_array_append_new(array, json_string(ids->items[i].text));
        }
        return json_print(json_pack("{s:o}", "removed", array), err);
    }
    printf("Removed %zu run%s:", ids->count, plural(ids->count));
    for (size_t i = 0; i < ids->count; i++) {
        printf(" %s", ids->items[i].text);
    }
    putchar('\n');
    return WATTIF_OK;
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count == 0) {
        say("remove needs runs, as in: %s", remove_command.example);
        return EXIT_USAGE;
    }
    struct store *store = NULL;
    run_ids ids = {0};
    wattif_error err;
    wattif_status status = open_store(&store, &err);
    for (size_t i = 0; status == WATTIF_OK && i < arguments->word_count; i++) {
        status = store_resolve(store, arguments->words[i], &ids, &err);
    }
    if (status == WATTIF_OK && ids.count > 0) {
        drop_repeats(&ids);
        status = store_remove(store, &ids, &err);
    }
    if (status == WATTIF_OK) {
        status = print_removed(&ids, arguments_value(arguments, FLAG_JSON), &err);
    }
    free(ids.items);
    store_close(store);
    return conclude(status, &err);
}

const struct command remove_command = {
    .name = "remove",
    .summary = "Remove runs from the store",
    .usage = "RUN... [OPTION...]",
    .example = "wattif remove last",
    .details = MEANING_OF_RUN,
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
