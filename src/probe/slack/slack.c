// SPDX-License-Identifier: BSD-3-Clause
// Stands between the wrappers and the MPI library, to mark where each call begins and ends.
#include "probe/slack/slack.h"

#include <errno.h>
#include <mpi.h>

#include "probe/guest.h"
#include "probe/slack/core.h"
#include "probe/slack/diary.h"
#include "probe/slack/hooks.h"
#include "probe/slack/loops.h"
#include "probe/slack/waits.h"

#define CALLS_MPI_VERSION MPI_VERSION

static const struct handover *host;
static struct slack_options options;
static any_function inner[CALL_COUNT]; // the library's, or a loop of tests
static bool is_started;

static void start(void)
{
    int saved = errno;
    int size = 1;
    int level = MPI_THREAD_SINGLE;
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    PMPI_Query_thread(&level);
    bool is_concurrent = level == MPI_THREAD_MULTIPLE;
    const char *why_not =
        options.may_hook ? hooks_install(host->real, is_concurrent) : "hook=off was given";
    if (why_not) {
        loops_install(host->real, inner);
    }
    diary_open(why_not);
    core_open(is_concurrent);
    waits_configure(&options, host->guest->orders.energy.max_slowdown, size, is_concurrent);
    is_started = true;
    errno = saved;
}

#define ROW(name, form, role, list, ...) \
    static int mark_##name(EACH(WORD, , list)) \
    { \
        __typeof__(mark_##name) *call = (__typeof__(mark_##name) *)inner[CALL_##name]; \
        if (ROLE_##role == ROLE_SHUTDOWN || (ROLE_##role != ROLE_STARTUP && !is_started)) { \
            return call(EACH(ARGUMENT, , list)); \
        } \
        struct waiter *waiter = ROLE_##role == ROLE_STARTUP ? NULL : waits_enter(); \
        int result = call(EACH(ARGUMENT, , list)); \
        if (ROLE_##role != ROLE_STARTUP) { \
            waits_leave(waiter); \
        } else if (result == MPI_SUCCESS && !is_started) { \
            start(); \
        } \
        return result; \
    }
#include "probe/calls.def"

static const any_function marking[CALL_COUNT] = {
#define ROW(name, ...) [CALL_##name] = (any_function)mark_##name,
#include "probe/calls.def"
};

const any_function *slack_attach(const struct handover *handover)
{
    const char *policy = handover->guest->orders.energy.policy.text;
    wattif_error err;
    if (!slack_is_named(policy) || slack_options_parse(policy, &options, &err) != WATTIF_OK) {
        return handover->real;
    }
    host = handover;
    int saved = errno;
    core_arrive(handover->guest, options.may_lower_clock);
    errno = saved;
    for (size_t call = 0; call < CALL_COUNT; call++) {
        inner[call] = handover->real[call];
    }
    return marking;
}

void slack_report(struct run *piece, struct scope scope)
{
    if (is_started) {
        diary_report(piece, scope);
    }
}
