// SPDX-License-Identifier: BSD-3-Clause
// wattif share run: runs a program on its share of the host's cores.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "campaign/command_line.h"
#include "campaign/environment.h"
#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/labels.h"
#include "cli/measure/measuring.h"
#include "cores/tenant.h"
#include "store/store.h"

// The host on which an enclosing `share run` moves this process.
#define ENCLOSED_VARIABLE "WATTIF_SHARED_HOST"
#define TEAMS_LIBRARY "libwattif-teams.so"
// A team that fits its CPUs may spin for about as long as waking a thread would take.
#define TEAM_SPIN_COUNT "3000"

enum { LABELS, POLICY = LABELS + LABEL_FLAG_COUNT, RESIZE_TEAMS, QUIET, JSON };

static const struct flag flags[] = {
    LABEL_FLAGS(LABELS),
    [POLICY] = {"policy", "POLICY", "How it asks for CPUs (default demand)"},
    [RESIZE_TEAMS] = {"resize-teams", NULL,
                      "Fit OpenMP teams to the share; CORRUPTS some programs"},
    [QUIET] = {"quiet", NULL, "Print no summary"},
    [JSON] = WRAPPER_JSON_FLAG,
};

struct sharing {
    struct tenant_terms terms;
    struct tenant *tenant;
    struct environment environment;
    bool has_launcher;
};

static bool prepare(void *context)
{
    const struct sharing *sharing = context;
    // Else a runtime that starts late would size its teams for the share of that moment. A
    // launcher's ranks must not each take the whole.
    struct label threads = label_format("%u", tenant_allocated(sharing->tenant));
    return (sharing->has_launcher || setenv("OMP_NUM_THREADS", threads.text, 0) == 0) &&
           setenv(ENCLOSED_VARIABLE, host_name().text, 1) == 0 &&
           (!sharing->terms.resizes_teams ||
            (environment_preload(&sharing->environment, TEAMS_LIBRARY) &&
             setenv("GOMP_SPINCOUNT", TEAM_SPIN_COUNT, 1) == 0));
}

static void forked(void *context, pid_t child)
{
    tenant_start(((struct sharing *)context)->tenant, child);
}

static double tick(void *context)
{
    return tenant_tick(((struct sharing *)context)->tenant);
}

static void ended(void *context, struct run *piece)
{
    tenant_finish(((struct sharing *)context)->tenant, piece);
}

static wattif_status find_teams(struct environment *environment, wattif_error *err)
{
    wattif_status status = environment_find_probe(environment, err);
    struct path library = path_join(environment->probe_folder.text, TEAMS_LIBRARY);
    return status != WATTIF_OK || access(library.text, R_OK) == 0
               ? status
               : error_set(err, WATTIF_EUNAVAILABLE, "cannot find %s; install wattif whole",
                           library.text);
}

static wattif_status begin(const struct arguments *arguments, struct sharing *sharing,
                           struct run *run, wattif_error *err)
{
    if (arguments->word_count == 0) {
        return error_set(err, WATTIF_EINPUT, "share run needs a command, as in: %s",
                         share_run_command.example);
    }
    run_begin(run, "run");
    for (char *const *word = arguments->words; *word; word++) {
        run_add_word(run, *word);
    }
    run->name = run_text(run, command_program_name(arguments->words));
    sharing->has_launcher = command_has_launcher(arguments->words);
    struct tenant_terms *terms = &sharing->terms;
    terms->resizes_teams = arguments_value(arguments, RESIZE_TEAMS) != NULL;
    const char *policy = arguments_value(arguments, POLICY);
    wattif_status status =
        demand_policy_find(policy ? policy : demand_policies->name, &terms->policy, err);
    if (status == WATTIF_OK && terms->resizes_teams) {
        run_set_pair(run, &run->tags, "teams", "resized");
        status = find_teams(&sharing->environment, err);
    }
    if (status == WATTIF_OK) {
        run_set_pair(run, &run->tags, "share", terms->policy->name);
        status = labels_apply(arguments, LABELS, run, err);
    }
    terms->name = run->name;
    const char *enclosed = getenv(ENCLOSED_VARIABLE);
    if (status == WATTIF_OK && enclosed && strcmp(enclosed, host_name().text) == 0) {
        notes_add(&run->notes, "it ran within another 'wattif share run', and on that one's share");
    } else if (status == WATTIF_OK) {
        status = tenant_open(terms, &sharing->tenant, err);
    }
    return status;
}

static int run(const struct arguments *arguments)
{
    struct sharing sharing = {0};
    struct launch_escort escort = {{&sharing, prepare, forked, tick}, ended};
    struct path store = store_path();
    struct launch launch = {
        .command = arguments->words,
        .interval_seconds = 0.1,
        .without_probe = true,
        .without_counters = true,
        .is_for_one_host = true,
        .keeps_stdout_clear = arguments_value(arguments, JSON) != NULL,
        .store = store.text,
        .energy.knobs = "wait=passive",
    };
    struct run run = {0};
    wattif_error err;
    bool is_ours = false;
    process_hold_signals();
    wattif_status status = measuring_read_events(NULL, NULL, &launch, &err);
    if (status == WATTIF_OK) {
        status = begin(arguments, &sharing, &run, &err);
    }
    launch.escort = sharing.tenant ? &escort : NULL;
    struct process_end end = status == WATTIF_OK ? measuring_launch(&launch, &run, &is_ours)
                                                 : measuring_refuse(EXIT_OWN_FAILURE, err.text);
    tenant_close(sharing.tenant);
    if (is_ours) {
        keep_run(&run);
        measuring_tell(&(runs){&run, 1, 1}, arguments_value(arguments, JSON),
                       arguments_value(arguments, QUIET), &end);
    }
    run_clear(&run);
    return measuring_end(end);
}

const struct command share_run_command = {
    .name = "share run",
    .summary = "Run a program on its share of this host's cores",
    .usage = "[OPTION...] -- COMMAND...",
    .example = "wattif share run -- ./solver & wattif share run -- ./analysis",
    .details =
        "Your programs that are started so on one host get CPUs of their own, by their demand, and "
        "wait passively. That never changes a result. With more programs than CPUs, the kernel "
        "shares them out in time. 'wattif share status' shows who holds what.\n\n"
        "--resize-teams is faster, but a program that counts on its number of threads breaks: "
        "LAMMPS gives wrong energies and exits with 0, and OpenBLAS hangs. Compare the results "
        "with and without it before you rely on it.\n\n"
        "The exit status is the program's, or 125 if wattif failed, 126 if the program cannot be "
        "executed and 127 if it was not found.",
    .glossaries = {&demand_policy_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .wraps_program = true,
    .run = run,
};
