// SPDX-License-Identifier: BSD-3-Clause
// wattif tune: finds the setting of the knobs with which a program needs the least energy.
#include <stdio.h>

#include "base/process.h"
#include "campaign/command_line.h"
#include "campaign/sweep/layout.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/campaign/tune_follow.h"
#include "cli/campaign/tune_report.h"
#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/labels.h"
#include "cli/output.h"
#include "record/launcher.h"

enum {
    LABELS,
    MAX_SLOWDOWN = LABELS + LABEL_FLAG_COUNT,
    GOAL,
    TRIALS,
    BASE_POWER,
    SHARED_METER,
    KNOB,
    SYSTEM,
    RESOURCE,
    LAUNCH,
    WORK = LAUNCH + LAUNCH_FLAG_COUNT
};

static const struct flag flags[] = {
    LABEL_FLAGS(LABELS),
    [MAX_SLOWDOWN] = {"max-slowdown", "PERCENT",
                      "Accept this much more time (default 5%; any for edp)"},
    [GOAL] = {"goal", "energy|edp", "Minimise the energy (default), or energy times time"},
    [TRIALS] = {"trials", "N", "Try at most N settings, the baseline among them"},
    [BASE_POWER] = {"base-power", "POWER",
                    "Add this, such as 80W, for the part of each node that no meter sees"},
    [SHARED_METER] = {"shared-meter", NULL, "Tune even if other jobs may be on the meter"},
    [KNOB] = {"knob", "KNOB[=LOW..HIGH]", "Search this knob, in this range; may be repeated"},
    [SYSTEM] = {"system", "local|slurm|FILE", "Where to run (default local)"},
    [RESOURCE] = {"resource", "KEY=VALUE", "What the job needs, such as time=2h; may be repeated"},
    LAUNCH_FLAGS(LAUNCH),
    [WORK] = {"work", "DIR", NULL},
};

static wattif_status search(struct tuning *tuning, wattif_error *err)
{
    size_t earlier = tuning->runs.count;
    json_object_del(tuning->state, "fault");
    wattif_status status = tuning_survey(tuning, err);
    // Here, the command that started the job has told the survey already.
    if (!scheduler_find(text_of(tuning->plan->system, "scheduler"))->is_serial) {
        tune_report_survey(tuning, stderr);
    }
    if (tuning->runs.count < earlier) {
        say("the %zu earlier runs had another host, other knobs or other meters, so the search "
            "starts over",
            earlier);
    }
    if (status == WATTIF_OK) {
        status = runner_search(tuning, tune_report_trial, err);
    }
    if (status != WATTIF_OK) {
        json_object_set_new(tuning->state, "fault", json_text(err->text));
    }
    return status;
}

// Why it failed is kept with the tuning, for whoever reports on that.
static int work(const char *folder)
{
    struct plan plan = {0};
    struct tuning tuning = {0};
    wattif_error err;
    process_hold_signals();
    wattif_status searched = WATTIF_OK;
    wattif_status status = plan_load(folder, &plan, &err);
    if (status == WATTIF_OK && (status = tuning_open(&tuning, &plan, folder, &err)) == WATTIF_OK) {
        searched = search(&tuning, &err);
        status = tuning_save(&tuning, &err);
    }
    tuning_close(&tuning);
    plan_clear(&plan);
    return status == WATTIF_OK && searched != WATTIF_OK ? EXIT_FAILED : conclude(status, &err);
}

static wattif_status read_flags(const struct arguments *arguments, struct run *labelled,
                                json_t *texts, json_t *resources, wattif_error *err)
{
    wattif_status status = labels_apply(arguments, LABELS, labelled, err);
    for (size_t i = 0; status == WATTIF_OK && i < arguments->flags.count; i++) {
        struct given_flag given = arguments->flags.items[i];
        struct pair pair;
        if (given.index >= MAX_SLOWDOWN && given.index < KNOB) {
            json_object_set_new(texts, flags[given.index].name, json_text(given.value));
        } else if (given.index == KNOB) {
            json_array_append_new(json_object_get(texts, "knob"), json_text(given.value));
        } else if (given.index == RESOURCE &&
                   (status = pair_parse("resource", given.value, labelled, &pair, err)) ==
                       WATTIF_OK) {
            json_object_set_new(resources, pair.key, json_text(pair.text));
        }
    }
    return status;
}

static wattif_status read_plan(const struct arguments *arguments, struct plan *plan,
                               wattif_error *err)
{
    if (arguments->word_count == 0) {
        return error_set(err, WATTIF_EINPUT, "tune needs a command, as in: %s",
                         tune_command.example);
    }
    if (launcher_place().size > 1) {
        return error_set(err, WATTIF_EINPUT,
                         "a launcher starts its ranks only once; put wattif tune in front of it");
    }
    struct run labelled = {0};
    labelled.name = run_text(&labelled, command_program_name(arguments->words));
    for (char *const *word = arguments->words; *word; word++) {
        run_add_word(&labelled, *word);
    }
    json_t *texts = json_pack("{s[]}", "knob");
    json_t *resources = json_object();
    wattif_status status = read_flags(arguments, &labelled, texts, resources, err);
    if (status == WATTIF_OK) {
        status =
            tune_plan(&labelled, texts, arguments_value(arguments, SYSTEM), resources, plan, err);
    }
    json_decref(resources);
    json_decref(texts);
    run_clear(&labelled);
    return status;
}

// Its trial would then be under the knobs and on the meters that a survey looks at.
static bool is_under_way(const char *name)
{
    struct campaign campaign = {0};
    wattif_error err;
    bool is_running = campaign_open(&campaign, campaign_home(name).text, &err) == WATTIF_OK &&
                      campaign_observe(&campaign, &err) == WATTIF_OK &&
                      campaign_tally(&campaign).in_state[TASK_RUNNING] > 0;
    campaign_close(&campaign);
    return is_running;
}

// A job in a queue surveys its own node. A dry run only warns of what this host lacks.
static wattif_status check(const struct plan *plan, struct launch_wishes wishes, json_t **survey,
                           wattif_error *err)
{
    struct tuning tuning = {0};
    wattif_status status = tuning_open(&tuning, plan, NULL, err);
    if (status == WATTIF_OK && scheduler_find(text_of(plan->system, "scheduler"))->is_serial &&
        (wishes.is_dry || !is_under_way(plan->name))) {
        status = tuning_survey(&tuning, err);
        *survey = json_incref(json_object_get(tuning.state, "survey"));
        if (status == WATTIF_OK || status == WATTIF_EUNAVAILABLE) {
            bool is_result = !wishes.as_json && (status == WATTIF_OK || wishes.is_dry);
            tune_report_survey(&tuning, is_result ? stdout : stderr);
        }
        if (status == WATTIF_EUNAVAILABLE && wishes.is_dry) {
            say("warning: %s", err->text);
            status = WATTIF_OK;
        }
    }
    tuning_close(&tuning);
    return status;
}

static wattif_status preview(struct campaign *campaign, json_t *survey, bool as_json,
                             wattif_error *err)
{
    json_t *jobs = sweep_preview_jobs(campaign);
    if (as_json) {
        return json_print(json_pack("{ss ss sO? so}", "name", campaign->plan.name, "scheduler",
                                    campaign->scheduler->name, "survey", survey, "jobs", jobs),
                          err);
    }
    if (!campaign->scheduler->is_serial) {
        printf("One job finds the knobs and meters of its node, and runs the whole search:\n%s",
               text_of(json_array_get(jobs, 0), "script"));
    }
    json_decref(jobs);
    return WATTIF_OK;
}

static wattif_status launch(struct campaign *campaign, struct plan *plan,
                            struct launch_wishes wishes, wattif_error *err)
{
    enum campaign_origin origin = CAMPAIGN_NEW;
    wattif_status status = campaign_start(campaign, plan, wishes.starts_over, &origin, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (origin == CAMPAIGN_EDITED) {
        say("the command or its options have changed, so the unfinished search is not resumed");
    }
    say("%s campaign %s (%s); %s", origin == CAMPAIGN_RESUMED ? "resuming" : "starting",
        campaign_id(campaign->folder.text), campaign->scheduler->name,
        wishes.detaches ? "see 'wattif status'" : "Ctrl-C stops it, and tuning again resumes it");
    return wishes.detaches ? campaign_advance(campaign, err) : tune_follow(campaign, true, err);
}

static int run(const struct arguments *arguments)
{
    if (arguments_value(arguments, WORK)) {
        return work(arguments_value(arguments, WORK));
    }
    struct launch_wishes wishes = launch_wishes_read(arguments, LAUNCH);
    struct plan plan = {0};
    struct campaign campaign = {0};
    json_t *survey = NULL;
    wattif_error err;
    wattif_status status = read_plan(arguments, &plan, &err);
    if (status == WATTIF_OK && (status = check(&plan, wishes, &survey, &err)) == WATTIF_OK) {
        status = wishes.is_dry ? campaign_imagine(&campaign, &plan, &err)
                               : launch(&campaign, &plan, wishes, &err);
    }
    if (status == WATTIF_OK && wishes.is_dry) {
        status = preview(&campaign, survey, wishes.as_json, &err);
    }
    int exit_status = status == WATTIF_OK && !wishes.is_dry ? tune_report(&campaign, wishes.as_json)
                                                            : conclude(status, &err);
    json_decref(survey);
    campaign_close(&campaign);
    plan_clear(&plan);
    return exit_status;
}

const struct command tune_command = {
    .name = "tune",
    .summary = "Find the clocks and settings with which a program needs least energy",
    .usage = "[OPTION...] -- COMMAND...",
    .example = "wattif tune --name melt --max-slowdown 5% -- lmp -in short.melt",
    .more_examples = "wattif run --name melt --policy tuned -- lmp -in long.melt",
    .details =
        "Without --knob it searches the CPU's and the GPUs' clocks, or their power caps where the "
        "clocks are closed, and the threads and the wait policy of an OpenMP or MPI program. The "
        "program's output goes to stderr. The exit status is 0 also for 'change nothing'.",
    .glossaries = {&knob_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
