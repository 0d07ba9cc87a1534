// SPDX-License-Identifier: BSD-3-Clause
// Moves a tuning's campaign on, and shows what its job writes.
#include "cli/campaign/tune_follow.h"

#include <math.h>
#include <signal.h>

#include "base/host.h"
#include "base/process.h"
#include "campaign/sweep/layout.h"
#include "campaign/tune/tuning.h"
#include "cli/command.h"
#include "cli/output.h"

struct relay {
    size_t job;
    off_t bytes;
};

static volatile sig_atomic_t caught_signal;

static void catch_signal(int signal_number)
{
    caught_signal = signal_number;
}

static void handle_signals(const struct campaign *campaign, void (*handler)(int))
{
    // A job in the queue has no reason to end with the terminal.
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals) - !campaign->scheduler->is_serial; i++) {
        struct sigaction action = {0};
        sigaction(signals[i], NULL, &action);
        if (signals[i] != SIGHUP || action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
            sigaction(signals[i], &action, NULL);
        }
    }
}

// It is opened anew each time, which makes a network file system look again.
static void relay_log(const struct campaign *campaign, struct relay *relay)
{
    const struct task_record *task = &campaign->ledger.tasks[0];
    if (task->job != relay->job) {
        *relay = (struct relay){.job = task->job};
    }
    FILE *log = fopen(attempt_file(campaign->folder.text, task->job, 0, "log").text, "re");
    if (!log) {
        return;
    }
    char block[BUFSIZ];
    for (size_t bytes = fseeko(log, relay->bytes, SEEK_SET) == 0 ? sizeof block : 0;
         bytes == sizeof block; relay->bytes += (off_t)bytes) {
        bytes = fread(block, 1, sizeof block, log);
        fwrite(block, 1, bytes, stderr);
    }
    fclose(log);
}

static void tell_wait(const struct campaign *campaign, wattif_error *told)
{
    const struct task_record *task = &campaign->ledger.tasks[0];
    wattif_error news = {""};
    if (*campaign->trouble.text) {
        error_format(&news, "will try again: %s", campaign->trouble.text);
    } else if (task->state == TASK_WAITING && *task->why) {
        error_format(&news, "waiting in the queue (%s)", task->why);
    }
    if (*news.text && strcmp(news.text, told->text) != 0) {
        *told = news;
        say("%s", news.text);
    }
}

wattif_status tune_follow(struct campaign *campaign, bool cancels, wattif_error *err)
{
    if (cancels) {
        handle_signals(campaign, catch_signal);
    }
    double start_seconds = host_steady_seconds();
    struct relay relay = {0};
    wattif_error told = {""};
    wattif_status status = WATTIF_OK;
    while (!caught_signal && (status = campaign_advance(campaign, err)) == WATTIF_OK &&
           campaign_tally(campaign).open > 0) {
        tell_wait(campaign, &told);
        relay_log(campaign, &relay);
        process_sleep(fmin(0.02 + (host_steady_seconds() - start_seconds) / 50, 0.5));
    }
    if (relay.job > 0 || cancels) {
        relay_log(campaign, &relay);
    }
    if (cancels) {
        handle_signals(campaign, SIG_DFL);
    }
    size_t stopped = 0;
    if (caught_signal && (status = campaign_cancel(campaign, &stopped, err)) == WATTIF_OK) {
        say("the search is stopped; tune again to resume it");
        process_die_of(caught_signal);
    }
    return status;
}

struct label tune_headline(const struct campaign *campaign)
{
    const struct task_record *task = &campaign->ledger.tasks[0];
    struct tuning tuning = {0};
    tuning_open(&tuning, &campaign->plan, campaign->folder.text, &(wattif_error){0});
    struct label line = label_format("tuning %s after %zu run%s", task_state_names[task->state],
                                     tuning.runs.count, plural(tuning.runs.count));
    if (task->state == TASK_WAITING && *task->why) {
        label_append(&line, " (%s)", printable(task->why, 40).text);
    }
    tuning_close(&tuning);
    return line;
}
