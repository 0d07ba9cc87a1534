// SPDX-License-Identifier: BSD-3-Clause
// Hooks Open MPI's loop where it yields, and MPICH's where it polls UCX. The calls themselves run
// as ever, with the same algorithms and messages.
#include "probe/slack/hooks.h"

#include <dlfcn.h>
#include <mpi.h>

#include "probe/imports.h"
#include "probe/slack/waits.h"

static const char no_hook[] = "this MPI library's loop has no known hook";

#ifdef OPEN_MPI

static bool did_yield; // before we asked it to

static int count_poll(void)
{
    this_waiter.unanswered_polls++;
    return 0;
}

// opal_progress yields after each poll that moved nothing. So two polls since the last yield mean
// progress, and none means that the caller is someone else.
static int on_yield(void)
{
    struct waiter *waiter = &this_waiter;
    unsigned polls = waiter->unanswered_polls;
    waiter->unanswered_polls = 0;
    if (polls == 1) {
        waits_idle(waiter);
    } else if (polls > 1) {
        waits_progress(waiter);
    }
    return polls == 0 || (did_yield && !waiter->is_resting) ? sched_yield() : 0;
}

const char *hooks_install(const any_function *real, bool is_concurrent)
{
    (void)real, (void)is_concurrent;
    bool (*set_yield)(bool) =
        (bool (*)(bool))dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
    int (*add_poller)(int (*)(void)) =
        (int (*)(int (*)(void)))dlsym(RTLD_DEFAULT, "opal_progress_register");
    dlerror(); // the program may look for errors of its own
    if (!set_yield || !add_poller || add_poller(count_poll) != 0 ||
        !imports_redirect((any_function)set_yield, "sched_yield", (any_function)on_yield)) {
        return no_hook;
    }
    did_yield = set_yield(true);
    return NULL;
}

#else

enum { RARE_TAG = 32767 }; // a probe that finds a message need not poll

static unsigned (*poll_ucx)(void *worker);
static bool is_in_use;

static unsigned on_poll(void *worker)
{
    unsigned events = poll_ucx(worker);
    struct waiter *waiter = &this_waiter;
    if (!is_in_use) {
        waiter->unanswered_polls++;
    } else if (events > 0) {
        waits_progress(waiter);
    } else {
        waits_idle(waiter);
    }
    return events;
}

const char *hooks_install(const any_function *real, bool is_concurrent)
{
    static const char name[] = "ucp_worker_progress";
    if (is_concurrent) {
        return "with MPI_THREAD_MULTIPLE this MPI library holds a lock while it polls";
    }
    poll_ucx = (unsigned (*)(void *))dlsym(RTLD_DEFAULT, name);
    dlerror(); // the program may look for errors of its own
    if (!poll_ucx || !imports_redirect(real[CALL_Iprobe], name, (any_function)on_poll)) {
        return no_hook;
    }
    // It may have been built for several networks, and be using another.
    int found = 0;
    ((__typeof__(PMPI_Iprobe) *)real[CALL_Iprobe])(MPI_ANY_SOURCE, RARE_TAG, MPI_COMM_WORLD, &found,
                                                   MPI_STATUS_IGNORE);
    is_in_use = this_waiter.unanswered_polls > 0;
    return is_in_use ? NULL : no_hook;
}

#endif
