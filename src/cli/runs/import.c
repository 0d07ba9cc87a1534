// SPDX-License-Identifier: BSD-3-Clause
// wattif import: adds runs from files to the store.
#include "store/import.h"

#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/selection.h"

enum { FLAG_JSON };

static const struct flag flags[] = {
    [FLAG_JSON] = JSON_FLAG,
};

static wattif_status print_tally(struct import_tally tally, bool as_json, wattif_error *err)
{
    if (as_json) {
        return json_print(json_pack("{s:I, s:I}", "imported", (json_int_t)tally.added,
                                    "already_there", (json_int_t)tally.known),
                          err);
    }
    printf("Imported %s run%s", format_count(tally.added).text, plural(tally.added));
    if (tally.known > 0) {
        printf("; the store had %s already", format_count(tally.known).text);
    }
    putchar('\n');
    return WATTIF_OK;
}

// A bad file does not keep the others out.
static int import_all(struct store *store, const import_files *files, bool as_json)
{
    struct import_tally tally = {0};
    wattif_error err;
    int exit_status = EXIT_DONE;
    bool has_any = false;
    struct progress progress = progress_start();
    for (size_t i = 0; i < files->count; i++) {
        progress_show(&progress, (double)i / (double)files->count, "file %zu of %zu", i + 1,
                      files->count);
        wattif_status status = import_file(store, files->items[i], &tally, &err);
        if (status != WATTIF_OK || i + 1 == files->count) {
            progress_end(&progress);
        }
        int outcome = conclude(status, &err);
        exit_status = MAX(exit_status, outcome);
        has_any |= outcome == EXIT_DONE;
    }
    int outcome = has_any ? conclude(print_tally(tally, as_json, &err), &err) : EXIT_DONE;
    return MAX(exit_status, outcome);
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count == 0) {
        say("import needs files or folders, as in: %s", import_command.example);
        return EXIT_USAGE;
    }
    struct store *store = NULL;
    import_files files = {0};
    wattif_error err;
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < arguments->word_count; i++) {
        status = import_list(arguments->words[i], &files, &err);
    }
    if (status == WATTIF_OK) {
        status = store_open_unmerged(store_path().text, &store, &err);
    }
    int exit_status = status == WATTIF_OK
                          ? import_all(store, &files, arguments_value(arguments, FLAG_JSON))
                          : conclude(status, &err);
    for (size_t i = 0; i < files.count; i++) {
        free(files.items[i]);
    }
    free(files.items);
    store_close(store);
    return exit_status;
}

const struct command import_command = {
    .name = "import",
    .summary = "Add runs from exports, result files, other stores or .cubex profiles",
    .usage = "PATH... [OPTION...]",
    .example = "wattif import from-the-cluster.db",
    .details = "A folder is searched for such files. Importing a run again changes nothing.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
