// SPDX-License-Identifier: BSD-3-Clause
// wattif noise rank: tells which counters of an experiment survive noise.
#include "cli/noise/rank.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/words.h"
#include "campaign/ranking/feed.h"
#include "campaign/sweep/experiment.h"
#include "cli/commands.h"
#include "cli/noise/rank_follow_up.h"
#include "cli/noise/rank_output.h"
#include "cli/progress.h"
#include "cli/selection.h"

// The first flags are the filters, one for each dimension.
enum {
    COUNTER = NORC_DIMENSIONS,
    GROUP,
    CONTRIBUTION,
    VISITS,
    TOLERANCE,
    REGIONS,
    ALL,
    FOLLOW_UP,
    TEX,
    JSON
};

static const struct flag flags[] = {
    [NORC_BENCHMARK] = {"benchmark", "LIST", "Only these programs"},
    [NORC_SYSTEM] = {"system", "LIST", "Only these systems"},
    [NORC_RESOURCES] = {"resources", "LIST", "Only these resources, such as n1p4t2"},
    [NORC_PARAMETERS] = {"parameters", "LIST", "Only these parameter sets"},
    [NORC_NOISE] = {"noise", "LIST", "Only these patterns, beside the quiet runs"},
    [COUNTER] = {"counter", "LIST", "Only these counters"},
    [GROUP] = {"group", "LIST",
               "Pool only these of benchmark, system, resources, parameters and noise, and rank "
               "the others apart"},
    [CONTRIBUTION] = {"contribution", "PERCENT",
                      "Only call paths with at least this share of a counter"},
    [VISITS] = {"visits", "N", "Only call paths with at least N visits"},
    [TOLERANCE] = {"tolerance", "PERCENT",
                   "The shift that a resilient counter stays within (default 1%)"},
    [REGIONS] = {"regions", NULL, "Judge each call path too"},
    [ALL] = {"all", NULL, "Pool all campaigns of that name, not just each system's newest"},
    [FOLLOW_UP] = {"follow-up", "FILE",
                   "Write the experiment for Extra-P here (default NAME-extrap.yaml)"},
    [TEX] = {"tex", NULL, "Print NORC's table in LaTeX"},
    [JSON] = JSON_FLAG,
};

static const double LEAST_SHARE_IN_STUDY = 0.01;

struct job {
    const struct arguments *arguments;
    struct noise_options options;
    bool is_apart[NORC_DIMENSIONS];
    struct store *store; // NULL for NORC's results
    struct feed feed;
    struct run texts;    // holds the name of the study
    json_t *json;        // NULL unless it was asked for
    double least_share;  // of a region that is printed
    json_t *recommended; // the names, from the ranking of all runs
    struct progress progress;
    size_t reads; // in this ranking, which reads each run twice
};

// With or without the sign.
static wattif_status read_percent(const struct job *job, size_t flag, double *percent,
                                  wattif_error *err)
{
    const char *text = arguments_value(job->arguments, flag);
    if (!text) {
        return WATTIF_OK;
    }
    char *end = NULL;
    *percent = strtod(text, &end);
    if (end != text && (!*end || strcmp(end, "%") == 0) && *percent >= 0 && *percent <= 100) {
        return WATTIF_OK;
    }
    return error_set(err, WATTIF_EINPUT, "--%s takes a percentage from 0 to 100, not '%s'",
                     flags[flag].name, text);
}

// Any start of a name will do, so NORC's letters do.
static wattif_status read_grouping(struct job *job, wattif_error *err)
{
    const char *list = arguments_value(job->arguments, GROUP);
    for (int i = 0; i < NORC_DIMENSIONS; i++) {
        job->is_apart[i] = list;
    }
    for (const char *word = list; word && *word; word += strspn(word, ", ")) {
        size_t length = strcspn(word, ", ");
        bool is_all = length > 0 && strncmp(word, "all", length) == 0;
        bool is_known = is_all;
        for (int i = 0; length > 0 && i < NORC_DIMENSIONS; i++) {
            bool is_named = strncmp(word, flags[i].name, length) == 0;
            job->is_apart[i] &= !is_all && !is_named;
            is_known |= is_named;
        }
        if (!is_known) {
            return error_set(err, WATTIF_EINPUT,
                             "--group takes benchmark, system, resources, parameters, noise or "
                             "all, not '%.*s'",
                             (int)length, word);
        }
        word += length;
    }
    return WATTIF_OK;
}

static struct job *job_of(struct feed *feed)
{
    return (struct job *)((char *)feed - offsetof(struct job, feed));
}

static void tell_skipped(struct feed *feed, const char *run, const char *why)
{
    progress_end(&job_of(feed)->progress);
    say("warning: skipped %s: %s", run, why);
}

static wattif_status read_options(struct job *job, wattif_error *err)
{
    const struct arguments *arguments = job->arguments;
    if (arguments_value(arguments, TEX) && arguments_value(arguments, JSON)) {
        return error_set(err, WATTIF_EINPUT, "give --tex or --json, not both");
    }
    struct noise_options *options = &job->options;
    job->feed.counters = arguments_value(arguments, COUNTER);
    job->feed.tell_skipped = tell_skipped;
    options->wants_regions = arguments_value(arguments, REGIONS);
    double tolerance_percent = FEED_TOLERANCE_PERCENT;
    wattif_status status = read_percent(job, TOLERANCE, &tolerance_percent, err);
    options->tolerance = tolerance_percent / 100;
    if (status == WATTIF_OK) {
        status = read_percent(job, CONTRIBUTION, &options->least_contribution_percent, err);
    }
    const char *visits = arguments_value(arguments, VISITS);
    if (status == WATTIF_OK && visits) {
        status = word_as_number(visits, "--visits", 0, &options->least_visits, err);
    }
    return status == WATTIF_OK ? read_grouping(job, err) : status;
}

// Whether it passes the filters, and is in the group of `leader` if there is one.
static bool belongs(const struct job *job, const struct feed_run *run,
                    const struct feed_run *leader)
{
    for (size_t i = 0; i < NORC_DIMENSIONS; i++) {
        const char *filter = arguments_value(job->arguments, i);
        bool is_other = (filter && strcmp(filter, run->labels[i]) != 0 &&
                         !list_has_name(filter, run->labels[i])) ||
                        (leader && job->is_apart[i] && run->labels[i] != leader->labels[i]);
        if (is_other && !(i == NORC_NOISE && run->is_quiet)) {
            return false;
        }
    }
    return true;
}

// A label may hold commas, so a filter need not be a list.
static bool is_one_label(const struct feed *feed, size_t dimension, const char *filter)
{
    for (size_t i = 0; i < feed->runs.count; i++) {
        if (strcmp(feed->runs.items[i].labels[dimension], filter) == 0) {
            return true;
        }
    }
    return false;
}

static wattif_status check_filters(const struct job *job, wattif_error *err)
{
    for (size_t flag = 0; flag <= COUNTER; flag++) {
        const char *word = arguments_value(job->arguments, flag);
        if (word && flag < NORC_DIMENSIONS && is_one_label(&job->feed, flag, word)) {
            continue;
        }
        for (; word && *word; word += strspn(word, ", ")) {
            size_t length = strcspn(word, ",");
            struct label name = label_format("%.*s", (int)length, word);
            bool is_known = flag == COUNTER && list_has_name(name.text, job->feed.kind->wall_time);
            for (size_t i = 0; !is_known && i < job->feed.runs.count; i++) {
                const struct feed_run *run = &job->feed.runs.items[i];
                is_known = flag == COUNTER ? list_has_name(run->counters, text_trim(name.text))
                                           : list_has_name(name.text, run->labels[flag]);
            }
            if (!is_known) {
                return error_set(err, WATTIF_EINPUT, "--%s: no run has '%s'", flags[flag].name,
                                 name.text);
            }
            word += length;
        }
    }
    return WATTIF_OK;
}

static void report(struct job *job, const struct noise_ranking *ranking,
                   const struct feed_run *leader)
{
    struct label title = {""};
    json_t *object = job->json ? noise_ranking_json(ranking) : NULL;
    for (int i = 0; leader && i < NORC_DIMENSIONS; i++) {
        if (job->is_apart[i]) {
            label_append(&title, "%s%s %s", *title.text ? ", " : "", flags[i].name,
                         leader->labels[i]);
            json_object_set_new(object, flags[i].name, json_text(leader->labels[i]));
        }
    }
    for (size_t i = 0; i < ranking->warnings.lines.count; i++) {
        say("warning: %s%s%s", title.text, leader ? ": " : "", ranking->warnings.lines.items[i]);
    }
    if (job->json && leader) {
        json_array_append_new(json_object_get(job->json, "groups"), object);
    } else if (job->json) {
        json_object_update_new(job->json, object);
        json_object_set_new(job->json, "groups", json_array());
    } else {
        bool as_tex = arguments_value(job->arguments, TEX);
        if (leader) {
            putchar('\n');
            write_line(stdout, "%s %s", as_tex ? "%" : "==", title.text);
        }
        if (as_tex) {
            noise_ranking_print_tex(ranking);
        } else {
            noise_ranking_print(ranking, job->options.tolerance, job->least_share);
        }
    }
}

static bool read_with_progress(void *context, size_t index, struct noise_run *run)
{
    struct job *job = context;
    struct noise_source source = feed_source(&job->feed);
    progress_show(&job->progress, (double)job->reads++ / 2 / (double)source.run_count,
                  "reading the %ss", job->feed.kind->noun);
    return source.read(source.context, index, run);
}

// The group of `leader`, or all runs if that is NULL.
static wattif_status rank(struct job *job, const struct feed_run *leader, wattif_error *err)
{
    struct feed *feed = &job->feed;
    feed->chosen.count = 0;
    for (size_t i = 0; i < feed->runs.count; i++) {
        if (belongs(job, &feed->runs.items[i], leader) && !ARRAY_PUSH(feed->chosen, i)) {
            return error_no_memory(err);
        }
    }
    struct noise_ranking ranking = {0};
    struct noise_source source = {feed->chosen.count, read_with_progress, job};
    job->progress = progress_start();
    job->reads = 0;
    wattif_status status = noise_rank(source, &job->options, &ranking, err);
    progress_end(&job->progress);
    if (!leader && feed->skipped.count > 0) {
        say("warning: skipped %zu of %zu %ss", feed->skipped.count, feed->chosen.count,
            feed->kind->noun);
    }
    for (size_t i = 0; !leader && i < feed->warnings.lines.count; i++) {
        notes_add(&ranking.warnings, "%s", feed->warnings.lines.items[i]);
    }
    for (size_t i = 0; !leader && i < ranking.counters.count; i++) {
        if (ranking.counters.items[i].is_recommended) {
            json_array_append_new(job->recommended, json_text(ranking.counters.items[i].name));
        }
    }
    if (status == WATTIF_OK && ranking.counters.count > 0) {
        report(job, &ranking, leader);
    } else if (status == WATTIF_OK && !leader) {
        status = error_set(err, WATTIF_EINPUT, "%s has no sound %s that passes the filters",
                           feed->name, feed->kind->noun);
    }
    noise_ranking_clear(&ranking);
    return status;
}

static wattif_status rank_groups(struct job *job, wattif_error *err)
{
    bool has_groups = false;
    for (int i = 0; i < NORC_DIMENSIONS; i++) {
        has_groups |= job->is_apart[i];
    }
    struct map done = {0};
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; has_groups && status == WATTIF_OK && i < job->feed.runs.count; i++) {
        const struct feed_run *leader = &job->feed.runs.items[i];
        if (!map_find(&done, i) && !leader->is_quiet && belongs(job, leader, NULL)) {
            status = rank(job, leader, err);
            for (size_t j = 0; status == WATTIF_OK && j < job->feed.chosen.count; j++) {
                status =
                    map_put(&done, job->feed.chosen.items[j], 1) ? WATTIF_OK : error_no_memory(err);
            }
        }
    }
    map_clear(&done);
    return status;
}

// Its feed is open.
static wattif_status rank_all(struct job *job, wattif_error *err)
{
    const struct feed *feed = &job->feed;
    job->options.wall_time = feed->kind->wall_time;
    job->options.hides_wall_time =
        feed->counters && !list_has_name(feed->counters, feed->kind->wall_time);
    job->recommended = json_array();
    wattif_status status = WATTIF_OK;
    if ((status = check_filters(job, err)) == WATTIF_OK &&
        (status = rank(job, NULL, err)) == WATTIF_OK &&
        (status = rank_groups(job, err)) == WATTIF_OK) {
        json_object_set_new(job->json, "skipped", json_integer((json_int_t)feed->skipped.count));
        const char *path = arguments_value(job->arguments, FOLLOW_UP);
        if (path || !arguments_value(job->arguments, TEX)) {
            status = noise_follow_up(feed, job->recommended, path, job->json, err);
        }
    }
    json_decref(job->recommended);
    return status;
}

static wattif_status open_stored(struct job *job, const char *name, const char *campaign,
                                 wattif_error *err)
{
    wattif_status status = job->store ? WATTIF_OK : open_store(&job->store, err);
    if (status == WATTIF_OK) {
        status = selection_name(job->store, name, &job->texts, &name, err);
    }
    return status == WATTIF_OK ? feed_open_stored(&job->feed, job->store, name, campaign, err)
                               : status;
}

static bool is_stored_name(struct job *job, const char *word)
{
    wattif_error ignored;
    return open_store(&job->store, &ignored) == WATTIF_OK &&
           store_check_name(job->store, word, &ignored) == WATTIF_OK;
}

// `word` is a NORC folder or zip, an experiment's file, or else its name.
static wattif_status open_feed(struct job *job, const char *word, wattif_error *err)
{
    struct feed *feed = &job->feed;
    struct label name = label_format("%s", word);
    wattif_status status = WATTIF_OK;
    if (experiment_has_suffix(word)) {
        status = experiment_name(word, &name, err);
    } else if (access(word, F_OK) == 0 || strchr(word, '/') || text_ends_with(word, ".zip")) {
        feed->name = word;
        status = feed_open_norc(feed, word, err);
        // Runs are named after their program, which often lies in the working folder.
        if (status != WATTIF_EINPUT || !is_stored_name(job, word)) {
            return status;
        }
        feed->kind->close(feed->self);
        feed->kind = NULL;
        status = WATTIF_OK;
    }
    const char *campaign = arguments_value(job->arguments, ALL) ? "" : NULL;
    return status == WATTIF_OK ? open_stored(job, name.text, campaign, err) : status;
}

wattif_status noise_rank_study(const struct plan *plan, const char *campaign, json_t *object,
                               wattif_error *err)
{
    static const struct arguments none;
    struct job job = {.arguments = &none, .json = object, .least_share = LEAST_SHARE_IN_STUDY};
    wattif_status status = read_options(&job, err);
    job.options.wants_regions = true;
    if (status == WATTIF_OK) {
        status = open_stored(&job, plan->name, campaign, err);
    }
    if (status == WATTIF_OK) {
        status = rank_all(&job, err);
    }
    feed_clear(&job.feed);
    run_clear(&job.texts);
    store_close(job.store);
    return status;
}

static int run(const struct arguments *arguments)
{
    struct job job = {.arguments = arguments};
    wattif_error err;
    wattif_status status =
        arguments->word_count == 1
            ? read_options(&job, &err)
            : error_set(&err, WATTIF_EINPUT, "noise rank needs one study, folder or zip, as in: %s",
                        noise_rank_command.example);
    if (status == WATTIF_OK) {
        status = open_feed(&job, arguments->words[0], &err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        job.json = json_object();
        status = job.json ? WATTIF_OK : error_no_memory(&err);
    }
    if (status == WATTIF_OK) {
        status = rank_all(&job, &err);
    }
    if (status == WATTIF_OK && job.json) {
        status = json_print(json_incref(job.json), &err);
    }
    json_decref(job.json);
    feed_clear(&job.feed);
    run_clear(&job.texts);
    store_close(job.store);
    return conclude(status, &err);
}

const struct command noise_rank_command = {
    .name = "noise rank",
    .summary = "Rank the counters of a study by how well they survive noise",
    .usage = "EXPERIMENT|DIR|FILE [OPTION...]",
    .example = "wattif noise rank solver-noise",
    .more_examples = "wattif noise rank experiment.zip --contribution 1% --visits 100",
    .details = "EXPERIMENT is the file or the name of a study, or one of its runs. DIR or FILE is "
               "a NORC experiment, "
               "as its folder or its zip.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
