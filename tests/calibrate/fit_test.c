// SPDX-License-Identifier: BSD-3-Clause
// The fit finds a machine again from timings that were worked out by hand.
#include <stdlib.h>

#include "campaign/calibrate/fit.h"
#include "support/check.h"
#include "support/machines.h"

// A message takes a delay and its bytes at a rate that halves below 16 KiB; past the limit it
// first needs a round trip.
static struct pair_timings timings_of(double delay, double rate, double limit)
{
    struct pair_timings pair = {.hosts = {"a"}, .eager_limit_bytes = limit, .overhead_seconds = 0};
    for (int bytes = 8; bytes <= 8 << 20; bytes = MAX(2 * bytes, 256)) {
        double seconds = delay * (bytes > limit ? 3 : 1) + (bytes + MIN(bytes, 16384)) / rate;
        pair.sizes[pair.size_count++] = (struct timed_size){bytes, {seconds, seconds}};
    }
    return pair;
}

TEST(the_written_file_replays_the_timings_that_it_has_not_seen)
{
    struct timings timings = {.library = {"Open MPI v5"},
                              .between = timings_of(2e-6, 12.5e9, 16384),
                              .within = timings_of(2e-7, 8e9, 4096)};
    struct machine machine;
    wattif_error err;
    assert_ok(fit_machine(&timings, &machine, &err), &err);
    char *yaml = fit_as_yaml(&timings, &machine);
    machine = machine_from(yaml);
    free(yaml);
    assert_near(machine.link.local.bytes_per_s, 12.5e9, 0.02);
    assert_near(machine.node.memory_bytes_per_s, 8e9, 0.01);
    assert_near(2 * (machine.mpi.nic_delay_s + machine.link.local.latency_s), 2e-6, 0.01);
    assert_near(machine.node.eager_limit_bytes, 4096, 0);
    assert_int_equal(machine.mpi.collectives, COLLECTIVES_OPENMPI);
    for (int within = 0; within < 2; within++) {
        struct fit_check check;
        assert_ok(
            fit_check(&machine, within ? &timings.within : &timings.between, within, &check, &err),
            &err);
        assert_true(check.median_error < 0.005);
        assert_true(check.worst_error < 0.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_written_file_replays_the_timings_that_it_has_not_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
