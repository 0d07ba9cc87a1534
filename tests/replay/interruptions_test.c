// SPDX-License-Identifier: BSD-3-Clause
// Fitting work between interruptions, and what they do to a message.
#include "support/check.h"

#include "base/random.h"
#include "replay/interruption_sources.h"
#include "support/machines.h"
#include "support/program.h"

static const ps_t US = 1000000;

static struct interruptions described(const char *first, const char *second)
{
    struct interruptions noise = {0};
    wattif_error err;
    assert_ok(interruptions_add_described(&noise, first, &err), &err);
    if (second) {
        assert_ok(interruptions_add_described(&noise, second, &err), &err);
    }
    return noise;
}

static double share_lost(struct interruptions noise)
{
    const ps_t work = 1000000 * US;
    return 1 - (double)work / (double)interruptions_finish(&noise, 1, 0, 0, work);
}

// Overlaps count once, so Poisson arrivals leave the core free with the chance e^(-length / every).
TEST(long_work_loses_the_share_that_theory_gives)
{
    const char *periodic = "periodic:every=10us,length=2us";
    const char *poisson = "poisson:every=10us,length=5us";
    assert_near(share_lost(described(periodic, NULL)), 0.2, 1e-4);
    assert_near(share_lost(described(poisson, NULL)), 1 - exp(-0.5), 0.01);
    assert_near(share_lost(described("poisson:every=10us,length=9us,shape=exponential", NULL)),
                1 - exp(-0.9), 0.01);
    assert_near(share_lost(described(periodic, poisson)), 1 - 0.8 * exp(-0.5), 0.01);
}

TEST(time_starts_in_the_midst_of_the_noise)
{
    enum { CORES = 50000 };
    struct interruptions noise = described("poisson:every=10us,length=5us,shape=exponential", NULL);
    double away = 0;
    for (uint64_t core = 0; core < CORES; core++) {
        away += interruptions_finish(&noise, 1, core, 0, 0) > 0;
    }
    assert_near(away / CORES, 1 - exp(-0.5), 0.02);
}

static wattif_status add_two(struct interruptions *noise, ps_t second_begin, wattif_error *err)
{
    struct interruption *two = calloc(2, sizeof *two);
    if (!two) {
        return error_no_memory(err);
    }
    two[0] = (struct interruption){0, 3 * US};
    two[1] = (struct interruption){second_begin, 20 * US};
    return interruptions_add_recorded(noise, two, 2, 20 * US, err);
}

TEST(a_recording_repeats_and_must_be_in_order)
{
    struct interruptions noise = {0};
    wattif_error err;
    assert_int_equal(add_two(&noise, 2 * US, &err), WATTIF_EINPUT);
    assert_ok(add_two(&noise, 18 * US, &err), &err);
    assert_near(share_lost(noise), 0.25, 1e-4);
    interruptions_clear(&noise);
}

TEST(work_ends_at_the_same_time_however_it_is_cut)
{
    struct interruptions noise = described("periodic:every=9us,length=3us,shape=exponential",
                                           "poisson:every=7us,length=2us,shape=exponential");
    wattif_error err;
    assert_ok(add_two(&noise, 18 * US, &err), &err);
    struct random random = random_stream(1, 0);
    for (uint64_t core = 0; core < 20000; core++) {
        ps_t start = random_below(&random, 100 * US);
        ps_t first = random_below(&random, 20 * US);
        ps_t second = 1 + random_below(&random, 20 * US);
        ps_t middle = interruptions_finish(&noise, 7, core, start, first);
        assert_int_equal(interruptions_finish(&noise, 7, core, middle, second),
                         interruptions_finish(&noise, 7, core, start, first + second));
    }
    interruptions_clear(&noise);
}

// The sender is not interrupted, and the receiver only waits.
TEST(a_message_that_comes_during_an_interruption_waits_for_its_end)
{
    struct interruptions noise = described("periodic:every=1ms,length=500us", NULL);
    struct machine machine = machine_from("topology: {kind: fattree}\n"
                                          "link: {bandwidth: 1GB/s, latency: 10us}\n");
    struct program *program = program_create(2);
    program_message(program, 0, 1, 1000);
    struct workload *job = &program->workload;
    struct replay_request request = {&machine, &packet_model, &job, .job_count = 1};
    struct replay_result result;
    wattif_error err;
    assert_ok(replay_run(&request, &result, &err), &err);
    ps_t arrival = result.end_ps;
    replay_result_clear(&result);

    int delayed = 0;
    request.noise = &noise;
    for (uint64_t seed = 0; seed < 500; seed++) {
        if (interruptions_finish(&noise, seed, 0, 0, arrival) > arrival) {
            continue;
        }
        request.noise_seed = seed;
        assert_ok(replay_run(&request, &result, &err), &err);
        assert_int_equal(result.end_ps,
                         interruptions_finish(&noise, seed, UINT64_C(1) << 32, arrival, 0));
        delayed += result.end_ps > arrival;
        replay_result_clear(&result);
    }
    assert_in_range(delayed, 80, 160);
    program_destroy(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_work_loses_the_share_that_theory_gives),
        cmocka_unit_test(time_starts_in_the_midst_of_the_noise),
        cmocka_unit_test(a_recording_repeats_and_must_be_in_order),
        cmocka_unit_test(work_ends_at_the_same_time_however_it_is_cut),
        cmocka_unit_test(a_message_that_comes_during_an_interruption_waits_for_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
