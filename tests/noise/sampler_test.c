// SPDX-License-Identifier: BSD-3-Clause
// The sampler, against interruptions that a signal handler makes and times.
#include "support/check.h"

#include <signal.h>
#include <sys/time.h>

#include "base/host.h"
#include "noise/sampler.h"

enum { MADE = 12 };
static const double LEAST_S = 2e-3;

static atomic_int made;
static atomic_bool stop;

static void interrupt(int signal_number)
{
    (void)signal_number;
    if (made < MADE) {
        double start = host_steady_seconds();
        while (host_steady_seconds() - start < LEAST_S) {
        }
        stop = ++made == MADE;
    }
}

// The kernel signals the thread that is using CPU time, which is the sampler's.
static void interrupt_every(suseconds_t microseconds)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void record(size_t most, struct run *run)
{
    struct noise_placement placement = {0};
    wattif_error err;
    assert_ok(noise_placement_choose("program", BESIDE_NOTHING, &placement, &err), &err);
    placement.seats.count = 1;
    run_begin(run, SAMPLE_KIND);
    assert_ok(sampler_record(&(struct sample_request){&placement, 60, most, &stop}, run, &err),
              &err);
    noise_placement_clear(&placement);
}

// Other load only adds interruptions, or lengthens these.
TEST(interruptions_made_on_purpose_are_found_at_their_full_length)
{
    struct run run = {0};
    interrupt_every(20000);
    record(100000, &run);
    interrupt_every(0);
    assert_int_equal(made, MADE);

    const struct run_series *series = &run.series.items[0];
    int found = 0;
    double lost = 0;
    double end = 0;
    for (size_t i = 0; i < series->points.count; i++) {
        struct point point = series->points.items[i];
        assert_true(point.seconds >= end);
        end = point.seconds + point.mean;
        lost += point.mean;
        found += point.mean > 0.99 * LEAST_S;
    }
    // The first may come before the recording starts, and the last after its final lap.
    assert_true(found >= MADE - 2);
    assert_true(lost > (MADE - 2) * 0.99 * LEAST_S);
    assert_near(run_number(&run, WHOLE_RUN, "wall_seconds"), end, 1e-9);
    assert_near(run_number(&run, WHOLE_RUN, SAMPLE_SHARE), lost / end, 1e-9);
    assert_near(run_number(&run, WHOLE_RUN, SAMPLE_COUNT), (double)series->points.count - 1, 0);
    // The time between them was the sampler's, and is not counted as lost.
    assert_true(end - lost > MADE * LEAST_S);
    run_clear(&run);
}

TEST(a_full_recording_ends_early_and_says_so)
{
    struct run run = {0};
    made = 0;
    stop = false;
    interrupt_every(20000);
    record(3, &run);
    interrupt_every(0);
    assert_int_equal(run.series.items[0].points.count, 3 + 1);
    assert_contains(run.notes.lines.items[0], "stopped early");
    run_clear(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interruptions_made_on_purpose_are_found_at_their_full_length),
        cmocka_unit_test(a_full_recording_ends_early_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
