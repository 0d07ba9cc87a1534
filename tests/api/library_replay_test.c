// SPDX-License-Identifier: BSD-3-Clause
// Replays through the public header, against closed forms.
#include "support/check.h"

#include <wattif/wattif.h>

// On one switch a message crosses two links, and then takes 1 ns for each byte.
static const char *const plain[] = {"link.bandwidth=1GB/s",
                                    "link.latency=1.5us",
                                    "mpi.overhead=0",
                                    "mpi.eager_limit=1MB",
                                    "mpi.copy_bandwidth=unlimited",
                                    "mpi.nic_delay=0",
                                    NULL};

static wattif_replay *opened(const char *const *workloads, size_t count)
{
    wattif_replay *replay = NULL;
    wattif_error err;
    assert_ok(wattif_replay_open(workloads, count, &replay, &err), &err);
    assert_null(wattif_replay_job(replay, 0));
    return replay;
}

TEST(one_message_takes_its_latency_and_its_bytes_in_both_models)
{
    wattif_replay *replay = opened(&(const char *){"incast:ranks=2,bytes=1MB,iterations=1"}, 1);
    wattif_replay_options options = {
        .size = sizeof options, .machine = "fattree", .settings = plain};
    for (int i = 0; i < 2; i++, options.model = "flow") {
        wattif_error err;
        assert_ok(wattif_replay_run(replay, &options, &err), &err);
        const wattif_job_prediction *job = wattif_replay_job(replay, 0);
        assert_near(job->predicted_seconds, 1.003e-3, 1e-6);
        assert_int_equal(job->ranks, 2);
        assert_int_equal(job->bytes, 1000000);
        assert_true(isnan(job->recorded_seconds));
        assert_null(wattif_replay_job(replay, 1));
    }
    wattif_replay_close(replay);
}

TEST(jobs_share_a_machine_and_warnings_are_those_of_the_last_run)
{
    const char *workloads[] = {"barrier:ranks=4,compute=1ms,iterations=3",
                               "permutation:ranks=8,background=yes"};
    wattif_replay *replay = opened(workloads, 2);
    wattif_replay_options options = {
        .size = sizeof options, .machine = "dragonfly", .placement = "round-robin"};
    assert_int_equal(wattif_replay_run(replay, &options, NULL), WATTIF_OK);
    assert_near(wattif_replay_job(replay, 0)->compute_seconds, 3e-3, 1e-9);
    assert_int_equal(wattif_replay_job(replay, 1)->ranks, 8);
    assert_non_null(strstr(wattif_replay_warning(replay, 0), "on dragonfly"));
    options.machine = "torus";
    assert_int_equal(wattif_replay_run(replay, &options, NULL), WATTIF_OK);
    assert_null(wattif_replay_warning(replay, 0));
    wattif_replay_close(replay);
}

TEST(bad_input_is_told_and_leaves_no_result)
{
    wattif_replay *replay = NULL;
    wattif_error err;
    assert_int_equal(wattif_replay_open(NULL, 0, &replay, NULL), WATTIF_EINPUT);
    assert_int_equal(wattif_replay_open(&(const char *){"/absent/trace"}, 1, &replay, &err),
                     WATTIF_EINPUT);
    assert_non_null(strstr(err.text, "/absent/trace"));
    assert_null(replay);

    replay = opened(&(const char *){"barrier:ranks=4"}, 1);
    const size_t size = sizeof(wattif_replay_options);
    const wattif_replay_options bad[] = {
        {.machine = "torus"},
        {.size = size, .machine = "toros"},
        {.size = size, .machine = "torus", .model = "fluid"},
        {.size = size, .machine = "torus", .placement = "anywhere"},
        {.size = size, .machine = "torus", .settings = (const char *[]){"link.latency=1", NULL}},
    };
    // An older caller's options end before the model.
    wattif_replay_options good = {
        .size = offsetof(wattif_replay_options, model), .machine = "torus", .model = "fluid"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_ok(wattif_replay_run(replay, &good, &err), &err);
        assert_int_equal(wattif_replay_run(replay, &bad[i], &err), WATTIF_EINPUT);
        assert_null(wattif_replay_job(replay, 0));
    }
    wattif_replay_close(replay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_message_takes_its_latency_and_its_bytes_in_both_models),
        cmocka_unit_test(jobs_share_a_machine_and_warnings_are_those_of_the_last_run),
        cmocka_unit_test(bad_input_is_told_and_leaves_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
