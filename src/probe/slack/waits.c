// SPDX-License-Identifier: BSD-3-Clause
// Times a thread's polls, and rests it for as long as the allowed slowdown pays for.
#include "probe/slack/waits.h"

#include <errno.h>
#include <sys/prctl.h>

#include "base/array.h"
#include "probe/clock.h"
#include "probe/slack/core.h"

enum {
    SHORTEST_NAP_NS = 100000, // waking up takes a good part of a shorter one
    NAPS_PER_WAIT = 50,       // a nap is this fraction of the time waited so far
    POLLS_PER_NAP = 8,        // a message may take several to be noticed
    // A sender sees nothing move while its receiver copies. So after a wait shorter than this, the
    // next is left alone for so long.
    WORTHWHILE_WAIT_NS = 20 * SHORTEST_NAP_NS,
    // Libraries do not own up to all that they move, but copying takes time. After a slow poll the
    // thread stays awake for more, and after a very slow one the wait is over.
    SLOW_POLL_NS = 5000,
    AWAKE_PER_SLOW_POLL = 8,
    VERY_SLOW_POLL_NS = 100000,
    CLOCK_SWITCH_NS = 500000,   // servers act on a request about this much later
    MOST_SAVED_NS = 1000000000, // of run time, whose credit may be spent later
};

_Thread_local struct waiter this_waiter;
bool waits_are_concurrent;
atomic_uint waits_calls;

static int64_t timeout_ns;
static int64_t longest_nap_ns;
static int64_t started_ns;
static double delay_share;
static double nap_share;

static int64_t now_ns(void)
{
    return (int64_t)clock_ns(CLOCK_MONOTONIC);
}

void waits_configure(const struct slack_options *options, double max_slowdown, int ranks,
                     bool is_concurrent)
{
    // In a collective's tree, a resting rank at each level may hold up the next.
    int levels = 1;
    while ((INT64_C(1) << levels) < ranks) {
        levels++;
    }
    delay_share = MIN(max_slowdown, 1) / levels;
    nap_share = MIN(delay_share, 1.0 / NAPS_PER_WAIT);
    timeout_ns = (int64_t)(options->timeout_seconds * 1e9);
    longest_nap_ns = (int64_t)(options->longest_nap_seconds * 1e9);
    waits_are_concurrent = is_concurrent;
    started_ns = now_ns();
}

static void earn_credit(struct waiter *waiter, int64_t now)
{
    int64_t elapsed_ns = now - MAX(waiter->credited_ns, started_ns);
    int64_t earned_ns = (int64_t)(delay_share * (double)elapsed_ns);
    if (earned_ns > 0) {
        waiter->credit_ns =
            MIN(waiter->credit_ns + earned_ns, (int64_t)(delay_share * MOST_SAVED_NS));
        waiter->credited_ns = now;
    }
}

static void begin_rest(struct waiter *waiter, int64_t now)
{
    const char *why_not = core_lower(now);
    waiter->is_resting = true;
    waiter->last_nap_ns = 0;
    waiter->rest = (struct rest){.from_ns = now, .why_asleep = why_not};
    if (why_not) {
        // By default the kernel may wake it 50 us later.
        waiter->usual_timer_slack_ns = prctl(PR_GET_TIMERSLACK);
        prctl(PR_SET_TIMERSLACK, 1UL);
    }
}

// It is charged the most that it can have delayed the program.
void waits_end_rest(struct waiter *waiter)
{
    int saved = errno;
    struct rest *rest = &waiter->rest;
    if (rest->why_asleep) {
        prctl(PR_SET_TIMERSLACK, (unsigned long)waiter->usual_timer_slack_ns);
        rest->until_ns = now_ns();
        rest->delay_ns = waiter->last_nap_ns;
    } else {
        core_raise();
        rest->until_ns = now_ns();
        rest->rested_ns = rest->until_ns - rest->from_ns;
        // The last poll may have copied a message at the low clock.
        rest->delay_ns = CLOCK_SWITCH_NS + rest->until_ns - waiter->polled_ns;
    }
    earn_credit(waiter, rest->until_ns);
    waiter->credit_ns -= rest->delay_ns;
    waiter->was_hasty = waiter->polled_ns - waiter->since_ns < WORTHWHILE_WAIT_NS;
    waiter->is_resting = false;
    diary_add(rest);
    errno = saved;
}

// A signal of the program's ends it early, which does no harm.
static void nap(struct waiter *waiter, int64_t now)
{
    int64_t wanted_ns = (int64_t)(nap_share * (double)(now - waiter->since_ns));
    int64_t nap_ns = MAX(MIN(wanted_ns, MIN(longest_nap_ns, waiter->credit_ns)), SHORTEST_NAP_NS);
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = nap_ns}, NULL);
    waiter->last_nap_ns = now_ns() - now;
    waiter->polls_before_nap = POLLS_PER_NAP - 1;
    waiter->rest.rested_ns += waiter->last_nap_ns;
}

static void rest(struct waiter *waiter, int64_t now)
{
    earn_credit(waiter, now);
    if (!waiter->is_resting) {
        if (waiter->credit_ns < (core_may_be_lowered() ? CLOCK_SWITCH_NS : SHORTEST_NAP_NS)) {
            return;
        }
        begin_rest(waiter, now);
    }
    if (waiter->rest.why_asleep) {
        nap(waiter, now);
    } else if (!core_may_stay_low(now)) {
        waits_progress(waiter);
    }
}

// Whether the wait goes on. Another thread's call ends it, since this one may poll for both.
static bool note_poll(struct waiter *waiter, int64_t now)
{
    int64_t poll_ns = now - waiter->polled_ns;
    if (waiter->quickest_poll_ns == 0 || poll_ns < waiter->quickest_poll_ns) {
        waiter->quickest_poll_ns = MIN(poll_ns, VERY_SLOW_POLL_NS);
    }
    int64_t excess_ns = poll_ns - 4 * waiter->quickest_poll_ns;
    if (excess_ns > SLOW_POLL_NS) {
        waiter->awake_until_ns = MAX(waiter->awake_until_ns, now + AWAKE_PER_SLOW_POLL * excess_ns);
    }
    return excess_ns < VERY_SLOW_POLL_NS &&
           waiter->calls_seen == atomic_load_explicit(&waits_calls, memory_order_relaxed);
}

void waits_consider(struct waiter *waiter)
{
    int64_t now = now_ns();
    if (waiter->idle_polls == WAITS_FREE_POLLS) {
        waiter->idle_polls++;
        waiter->since_ns = now;
        waiter->awake_until_ns = now + MAX(timeout_ns, waiter->was_hasty ? WORTHWHILE_WAIT_NS : 0);
        waiter->calls_seen = atomic_load_explicit(&waits_calls, memory_order_relaxed);
    } else if (!note_poll(waiter, now)) {
        waits_progress(waiter);
    } else if (waiter->polls_before_nap > 0) {
        waiter->polls_before_nap--;
    } else if (now >= waiter->awake_until_ns) {
        int saved = errno;
        rest(waiter, now);
        errno = saved;
        now = now_ns();
    }
    waiter->polled_ns = now;
}
