// SPDX-License-Identifier: BSD-3-Clause
// Each trial is a wattif run of its own, which sets the knobs and puts them back.
#include "campaign/tune/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/process.h"
#include "campaign/sweep/layout.h"
#include "campaign/tune/result.h"
#include "campaign/tune/survey.h"
#include "store/run_json.h"

enum { MOST_FLAWS_IN_A_ROW = 3 };

struct runner {
    struct tuning *tuning;
    void (*tell)(const struct tuning *tuning, const struct trial *trial);
};

static volatile sig_atomic_t was_suspended;

static void note_suspension(int signal_number)
{
    (void)signal_number;
    was_suspended = 1;
}

static bool redirect(void *output)
{
    return dup2(*(int *)output, STDOUT_FILENO) >= 0;
}

static struct process_end execute(const struct tuning *tuning, const struct trial *trial,
                                  int output)
{
    struct path wattif = path_join(files_program_folder().text, "wattif");
    struct reason settings = tuning_describe(tuning, trial->run.setting);
    const char *start[] = {wattif.text, "run", "--json", "--unstored", "--knob", settings.text};
    size_t count = COUNT_OF(start) - (search_is_baseline(trial->run.setting) ? 2 : 0);
    size_t words = 0;
    while (tuning->command[words]) {
        words++;
    }
    const char **argv = calloc(count + words + 2, sizeof *argv);
    if (!argv) {
        return (struct process_end){.start_errno = ENOMEM};
    }
    memcpy(argv, start, count * sizeof *argv);
    argv[count] = "--";
    memcpy(argv + count + 1, tuning->command, words * sizeof *argv);
    setenv("WATTIF_WARMUP", trial->is_warmup ? "1" : "0", 1);
    struct process_end end = process_run(
        (char *const *)argv, (struct process_hooks){.context = &output, .prepare = redirect});
    free(argv);
    return end;
}

static struct label failure_of(struct process_end end, const struct run *run)
{
    const char *knob_failure = run_any_fact(run, FACT_KNOB_FAILURE);
    if (end.signal) {
        return label_format("it died of signal %d (%s)", end.signal, strsignal(end.signal));
    }
    if (!*run->id) {
        return label_format("it could not be started");
    }
    if (end.exit_status) {
        return label_format("it exited with %d", end.exit_status);
    }
    return label_format("%s", knob_failure ? knob_failure : "");
}

// Leaves `run` empty if the program did not start.
static wattif_status measure(const struct tuning *tuning, struct trial *trial, struct run *run,
                             wattif_error *err)
{
    struct path path = path_join(tuning->folder, "trial.json");
    int output = open(path.text, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (output < 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path.text, strerror(errno));
    }
    was_suspended = 0;
    struct process_end end = execute(tuning, trial, output);
    close(output);
    json_t *object = json_load_file(path.text, 0, NULL);
    unlink(path.text);
    wattif_status status = object ? run_from_json(object, run, err) : WATTIF_OK;
    trial->failure = failure_of(end, run);
    json_decref(object);
    if (end.start_errno) {
        return error_set(err, WATTIF_ESYSTEM, "cannot run wattif: %s", strerror(end.start_errno));
    }
    if (end.was_interrupted || process_asked_to_end() || run->status == RUN_INTERRUPTED) {
        return error_set(err, WATTIF_ESYSTEM, "the search was told to end");
    }
    return status;
}

static void spend(struct tuning *tuning, const char *key, double amount)
{
    json_object_set_new(tuning->state, key,
                        json_real(fmax(tuning_number(tuning, key), 0) + fmax(amount, 0)));
}

static void find_flaw(const struct tuning *tuning, const struct run *run, struct trial *trial)
{
    const struct value *energy = run_find(run, WHOLE_RUN, "energy_joules");
    const char *covers = run_fact(run, "", FACT_COVERS);
    const char *first_covers = text_of(tuning->state, "covers");
    const char *shared = run_fact(run, "", FACT_SHARED);
    if (!energy || !(energy->number > 0) || !covers) {
        error_format(&trial->flaw, "no energy was measured, so no joules are claimed: %s",
                     energy && *energy->note ? energy->note : "see 'wattif doctor'");
    } else if (*first_covers && strcmp(covers, first_covers) != 0) {
        error_format(&trial->flaw,
                     "its joules cover %s and the others' %s, so they cannot be compared; see "
                     "'wattif doctor'",
                     covers, first_covers);
    } else if (shared && !tuning->request.accepts_shared) {
        error_format(&trial->flaw, "the meter was shared, as %s; " SHARED_METER_REMEDY, shared);
    } else if (was_suspended) {
        error_format(&trial->flaw, "it was stopped for a while, so its time means nothing");
    }
}

static void assess(struct tuning *tuning, const struct run *run, struct trial *trial)
{
    double seconds = run_number(run, WHOLE_RUN, "wall_seconds");
    double joules =
        run_number(run, WHOLE_RUN, "energy_joules") +
        tuning->request.base_watts * seconds * fmax(run_number(run, WHOLE_RUN, "hosts"), 1);
    spend(tuning, "spent_seconds", seconds);
    spend(tuning, "spent_joules", joules);
    if (*trial->failure.text) {
        return;
    }
    find_flaw(tuning, run, trial);
    if (!*trial->flaw.text) {
        trial->run.seconds = seconds;
        trial->run.joules = joules;
        json_object_set_new(tuning->state, "covers", json_text(run_fact(run, "", FACT_COVERS)));
        if (run_fact(run, "", FACT_SHARED)) {
            json_object_set_new(tuning->state, "shared", json_text(run_fact(run, "", FACT_SHARED)));
        }
        if (run_find(run, WHOLE_RUN, "energy_joules")->source != SOURCE_MEASURED) {
            json_object_set_new(tuning->state, "is_estimate", json_true());
        }
    }
}

// Under a name of their own, so that slowed and failed runs stay out of the program's history.
static wattif_status keep(const struct tuning *tuning, struct run *run, struct trial *trial,
                          wattif_error *err)
{
    struct store_receipt receipt;
    result_label(tuning, run);
    run->name = run_text(run, label_format("%s-trial", tuning->plan->name).text);
    memcpy(trial->id, run->id, sizeof trial->id);
    return store_keep(text_of(tuning->plan->json, "store"), run, &receipt, err);
}

static wattif_status attempt(const struct runner *runner, struct trial *trial, wattif_error *err)
{
    struct run run = {0};
    trial->run.seconds = trial->run.joules = NAN;
    *trial->flaw.text = '\0';
    wattif_status status = measure(runner->tuning, trial, &run, err);
    if (status == WATTIF_OK && *run.id) {
        assess(runner->tuning, &run, trial);
        if (!trial->is_warmup && !*trial->flaw.text) {
            status = keep(runner->tuning, &run, trial, err);
        }
    }
    if (status == WATTIF_OK) {
        struct trial told = *trial;
        told.warnings = &run.notes;
        runner->tell(runner->tuning, &told);
    }
    // Without any energy at the start, there is no meter; trying again would only waste runs.
    if (status == WATTIF_OK && *trial->flaw.text && !*text_of(runner->tuning->state, "covers") &&
        !(run_number(&run, WHOLE_RUN, "energy_joules") > 0)) {
        status = error_set(err, WATTIF_EUNAVAILABLE, "%s", trial->flaw.text);
    }
    run_clear(&run);
    return status;
}

static wattif_status run_trial(const struct runner *runner, struct trial *trial, wattif_error *err)
{
    wattif_status status = attempt(runner, trial, err);
    for (int flaws = 1; status == WATTIF_OK && *trial->flaw.text; flaws++) {
        status = flaws < MOST_FLAWS_IN_A_ROW
                     ? attempt(runner, trial, err)
                     : error_set(err, WATTIF_EUNAVAILABLE, "%d runs in a row did not count: %s",
                                 flaws, trial->flaw.text);
    }
    if (status == WATTIF_OK && *trial->failure.text && search_is_baseline(trial->run.setting)) {
        return error_set(err, WATTIF_ESYSTEM,
                         "the command failed with no knob changed: %s; make it work under 'wattif "
                         "run' first",
                         trial->failure.text);
    }
    return status;
}

// That would say nothing about the knobs, and must not pass for "change nothing".
static wattif_status refuse_if_all_failed(struct tuning *tuning, wattif_error *err)
{
    struct tried_setting tried[SEARCH_MOST_TRIALS];
    size_t count = tuning_tried(tuning, tried);
    for (size_t i = 1; i < count; i++) {
        if (tried[i].outcome.runs > 0) {
            return WATTIF_OK;
        }
    }
    if (count < 2) {
        return WATTIF_OK;
    }
    error_format(err, "every setting but the baseline failed; see why with 'wattif run --knob %s'",
                 tuning_describe(tuning, tried[1].outcome.setting).text);
    json_array_clear(json_object_get(tuning->state, "runs"));
    return WATTIF_ESYSTEM;
}

wattif_status runner_search(struct tuning *tuning,
                            void (*tell)(const struct tuning *tuning, const struct trial *trial),
                            wattif_error *err)
{
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = note_suspension, .sa_flags = SA_RESTART},
              NULL);
    struct runner runner = {tuning, tell};
    wattif_status status = run_trial(&runner, &(struct trial){.is_warmup = true}, err);
    while (status == WATTIF_OK) {
        struct trial trial = {0};
        trial.step = search_next(&tuning->search, tuning->runs.items, tuning->runs.count,
                                 &trial.run.setting);
        if (trial.step == SEARCH_DONE) {
            status = refuse_if_all_failed(tuning, err);
            return status == WATTIF_OK ? result_keep(tuning, err) : status;
        }
        if ((status = run_trial(&runner, &trial, err)) == WATTIF_OK) {
            status = tuning_add(tuning, trial.run, trial.id, trial.failure.text, err);
        }
    }
    return status;
}
