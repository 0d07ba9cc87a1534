// SPDX-License-Identifier: BSD-3-Clause
// The store and its filter flags.
#include "cli/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"
#include "base/units.h"
#include "cli/labels.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/target.h"

enum { FILTER_WHERE, FILTER_SINCE };

// NAN if it is not one. A date without a zone is local.
static double parse_date(const char *text)
{
    static const char *const forms[] = {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S",
                                        "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm date = {.tm_isdst = -1};
        const char *rest = strptime(text, forms[i], &date);
        if (rest && (!*rest || strcmp(rest, "Z") == 0) && date.tm_year >= 0) {
            int day = date.tm_mday;
            time_t seconds = *rest ? timegm(&date) : mktime(&date);
            return date.tm_mday == day ? (double)seconds : NAN; // 30 February moves on
        }
    }
    return NAN;
}

// In seconds; NAN if it is not one.
static double parse_age(const char *text)
{
    static const struct {
        const char *name;
        double days;
    } long_units[] = {{"d", 1}, {"day", 1}, {"days", 1}, {"w", 7}, {"week", 7}, {"weeks", 7}};
    char *unit = NULL;
    double number = strtod(text, &unit);
    for (size_t i = 0; unit > text && i < COUNT_OF(long_units); i++) {
        if (strcasecmp(unit + strspn(unit, " "), long_units[i].name) == 0) {
            return number * long_units[i].days * 86400;
        }
    }
    return units_parse(text, UNIT_SECONDS, &number, &(wattif_error){0}) == WATTIF_OK ? number : NAN;
}

static wattif_status parse_since(const char *text, double *seconds, wattif_error *err)
{
    double age_seconds = parse_age(text);
    *seconds = age_seconds >= 0 ? host_date_seconds() - age_seconds : parse_date(text);
    if (!isfinite(*seconds)) {
        return error_set(err, WATTIF_EINPUT,
                         "--since takes a date such as 2026-05-31 or '2026-05-31 14:05', or a time "
                         "such as 30min, 12h, 7d or 2w, not '%s'",
                         printable(text, 60).text);
    }
    return WATTIF_OK;
}

static wattif_status add_condition(struct selection *selection, const char *word, wattif_error *err)
{
    struct pair pair;
    wattif_status status = pair_parse("where", word, &selection->texts, &pair, err);
    if (status == WATTIF_OK && !ARRAY_PUSH(selection->where, pair)) {
        return error_no_memory(err);
    }
    selection->filter.where = selection->where.items;
    selection->filter.where_count = selection->where.count;
    return status;
}

wattif_status open_store(struct store **out, wattif_error *err)
{
    struct notes notes = {0};
    wattif_status status = store_open(store_path().text, out, &notes, err);
    say_warnings(&notes);
    notes_clear(&notes);
    return status;
}

wattif_status selection_read(const struct arguments *arguments, size_t first,
                             struct selection *selection, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < arguments->flags.count; i++) {
        struct given_flag given = arguments->flags.items[i];
        if (given.index == first + FILTER_WHERE) {
            status = add_condition(selection, given.value, err);
        } else if (given.index == first + FILTER_SINCE) {
            status = parse_since(given.value, &selection->filter.since_seconds, err);
        }
    }
    return status;
}

wattif_status selection_open(const struct arguments *arguments, size_t first,
                             struct selection *selection, wattif_error *err)
{
    wattif_status status = selection_read(arguments, first, selection, err);
    return status == WATTIF_OK ? open_store(&selection->store, err) : status;
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool is_name(struct store *store, const char *word)
{
    return store_check_name(store, word, &(wattif_error){0}) == WATTIF_OK;
}

// The filter knows no ids, so all that it finds is sifted.
static wattif_status find_among(struct selection *selection, char *const *words, run_ids *ids,
                                wattif_error *err)
{
    run_ids meant = {0};
    wattif_status status = WATTIF_OK;
    for (; status == WATTIF_OK && *words; words++) {
        struct run_filter named = {.names = (const char *const *)words, .name_count = 1};
        status = is_name(selection->store, *words)
                     ? store_find(selection->store, &named, &meant, err)
                     : store_resolve(selection->store, *words, &meant, err);
    }
    struct run_filter filter = selection->filter;
    filter.newest = 0;
    if (status == WATTIF_OK && meant.count > 0) {
        qsort(meant.items, meant.count, sizeof *meant.items, compare_ids);
        status = store_find(selection->store, &filter, ids, err);
    }
    size_t kept = 0;
    for (size_t i = 0; status == WATTIF_OK && meant.count > 0 && i < ids->count; i++) {
        if (bsearch(&ids->items[i], meant.items, meant.count, sizeof *meant.items, compare_ids)) {
            ids->items[kept++] = ids->items[i];
        }
    }
    ids->count = selection->filter.newest ? MIN(kept, selection->filter.newest) : kept;
    if (kept > ids->count) {
        memmove(ids->items, ids->items + kept - ids->count, ids->count * sizeof *ids->items);
    }
    free(meant.items);
    return status;
}

wattif_status selection_find(struct selection *selection, const struct arguments *arguments,
                             run_ids *ids, wattif_error *err)
{
    for (size_t i = 0; i < arguments->word_count; i++) {
        if (!is_name(selection->store, arguments->words[i])) {
            return find_among(selection, arguments->words, ids, err);
        }
    }
    struct run_filter filter = selection->filter;
    filter.names = (const char *const *)arguments->words;
    filter.name_count = arguments->word_count;
    return store_find(selection->store, &filter, ids, err);
}

wattif_status selection_name(struct store *store, const char *word, struct run *owner,
                             const char **name, wattif_error *err)
{
    *name = word;
    if (is_name(store, word)) {
        return WATTIF_OK;
    }
    run_ids ids = {0};
    struct run run = {0};
    wattif_status status = store_resolve(store, word, &ids, err);
    if (status == WATTIF_OK) {
        status = store_load(store, ids.items[ids.count - 1].text, DETAIL_SUMMARY, &run, err);
    }
    if (status == WATTIF_OK) {
        *name = run_text(owner, run.name);
        status = owner->is_out_of_memory ? error_no_memory(err) : WATTIF_OK;
    }
    run_clear(&run);
    free(ids.items);
    return status;
}

static void show_progress(void *progress, double share)
{
    progress_show(progress, share, "reading the runs");
}

wattif_status selection_write(const struct export_format *format, struct export_job *job,
                              const char *path, wattif_error *err)
{
    bool is_to_path = path && strcmp(path, "-") != 0;
    wattif_status status = target_check("--output", is_to_path ? path : NULL, NULL, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct progress progress = progress_start();
    job->progress = is_to_path || !isatty(STDOUT_FILENO) ? show_progress : NULL;
    job->context = &progress;
    job->file = stdout;
    status = is_to_path ? export_to_path(format, job, path, err) : format->write(job, err);
    progress_end(&progress);
    job->progress = NULL;
    job->context = NULL;
    return status;
}

void selection_close(struct selection *selection)
{
    store_close(selection->store);
    run_clear(&selection->texts);
    free(selection->where.items);
    *selection = (struct selection){0};
}
