// SPDX-License-Identifier: BSD-3-Clause
// NVIDIA's GPUs, through a stand-in for NVML.
#include <unistd.h>

#include "meters/tree.h"
#include "record/spool.h"

static int gpu_count;

static void put_of_gpu(int gpu, const char *file, const char *text)
{
    put(label_format("nvml/%d/%s", gpu, file).text, "%s", text);
}

// GPU i draws 2^i watts, so that a sum tells its members.
static void draw(double seconds)
{
    for (int i = 0; i < gpu_count; i++) {
        put_of_gpu(i, "millijoules", label_format("%.0f", 5e6 + (1000 << i) * seconds).text);
    }
}

static void put_gpus(int count)
{
    gpu_count = count;
    for (int i = 0; i < count; i++) {
        put_of_gpu(i, "uuid", label_format("GPU-%dabc-def", i).text);
        put_of_gpu(i, "name", "H100");
    }
    draw(0);
}

static const struct run *run_for(double seconds)
{
    draw(0);
    start(1);
    pass(seconds, draw);
    return finish();
}

TEST(a_gpu_gives_its_counter_its_series_and_its_facts)
{
    put_gpus(1);
    put_of_gpu(0, "milliwatts", "1000");
    put_of_gpu(0, "sm_mhz", "1410");
    put_of_gpu(0, "busy", "97");
    put_of_gpu(0, "used", "5000000000");
    put_zone("0", "package-0", 0);
    start(0.1);
    pass(5, draw);
    put_joules("0", 100);
    assert_int_equal(finish()->notes.lines.count, 0);
    assert_total(105, SOURCE_MEASURED, "package-0, gpu-0");
    assert_near(series("gpu-0", "power_watts")->points.items[0].mean, 1, 1e-4);
    assert_near(series("gpu-0", "clock_hertz")->points.items[0].mean, 1.41e9, 0);
    assert_near(series("gpu-0", "utilisation_percent")->points.items[0].mean, 97, 0);
    assert_near(series("gpu-0", "memory_bytes")->points.items[0].mean, 5e9, 0);
    assert_string_equal(fact("gpu-0"), "H100");
    assert_string_equal(fact("gpu_driver"), "555.42");
    assert_string_equal(fact(FACT_SHARED), "");
}

TEST(a_gpu_without_a_counter_has_its_power_integrated)
{
    put_of_gpu(0, "uuid", "GPU-0");
    put_of_gpu(0, "milliwatts", "150000");
    start(0.1);
    pass(4, NULL);
    finish();
    assert_total(600, SOURCE_ESTIMATED, "gpu-0");
}

TEST(a_gpu_that_reports_nothing_is_unavailable)
{
    put_of_gpu(0, "uuid", "GPU-0");
    start(0.1);
    finish();
    assert_unavailable(NULL, "neither energy nor power");
}

TEST(a_job_is_charged_only_for_the_gpus_it_can_see)
{
    static const struct {
        const char *visible, *covers;
        double watts;
    } cases[] = {{"5", "gpu-5", 32},     {"7, 0", "gpu-0, gpu-7", 129},
                 {"2,2", "gpu-2", 4},    {"1,-1,3", "gpu-1", 2},
                 {"3,99,4", "gpu-3", 8}, {"0,1,", "gpu-0, gpu-1", 3}};
    put_gpus(8);
    run_for(3);
    assert_near(energy(NULL)->number, 3 * 255, 1e-9);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_variable("CUDA_VISIBLE_DEVICES", cases[i].visible);
        run_for(3);
        assert_total(3 * cases[i].watts, SOURCE_MEASURED, cases[i].covers);
    }
    static const char *const none[] = {"", "-1", "NoDevFiles", "GPU-", "MIG-", "MIG-unknown"};
    for (size_t i = 0; i < COUNT_OF(none); i++) {
        set_variable("CUDA_VISIBLE_DEVICES", none[i]);
        run_for(3);
        assert_unavailable(NULL, "no meter covers");
    }
}

TEST(uuids_and_mig_instances_name_their_gpu)
{
    put_gpus(4);
    put_of_gpu(2, "mig", "MIG-77aa-bb");
    set_variable("CUDA_VISIBLE_DEVICES", "GPU-3abc-def,GPU-1a");
    run_for(3);
    assert_total(3 * 10, SOURCE_MEASURED, "gpu-1, gpu-3");
    assert_string_equal(fact(FACT_SHARED), "");

    set_variable("CUDA_VISIBLE_DEVICES", "MIG-77aa-bb,MIG-GPU-2abc-def/1/0");
    run_for(3);
    assert_total(3 * 4, SOURCE_MEASURED, "gpu-2");
    assert_contains(fact(FACT_SHARED), "gpu-2 is divided into MIG instances");
}

TEST(ranks_bound_to_one_gpu_each_are_charged_for_all_of_the_step)
{
    put_gpus(8);
    set_variable("SLURM_JOB_GPUS", "2,3,4");
    run_for(3);
    assert_total(3 * 28, SOURCE_MEASURED, "gpu-2, gpu-3, gpu-4");
    set_variable("CUDA_VISIBLE_DEVICES", "2");
    run_for(3);
    assert_total(3 * 4, SOURCE_MEASURED, "gpu-2");
    set_variable(SPOOL_VARIABLE, "spool");
    set_variable("SLURM_STEP_GPUS", "2,3");
    run_for(3);
    assert_total(3 * 12, SOURCE_MEASURED, "gpu-2, gpu-3");
}

TEST(a_confined_job_has_all_the_gpus_that_it_finds)
{
    put_gpus(2);
    set_variable(SPOOL_VARIABLE, "spool");
    set_variable("CUDA_VISIBLE_DEVICES", "0");
    set_variable("SLURM_STEP_GPUS", "6,7");
    run_for(3);
    assert_total(3 * 3, SOURCE_MEASURED, "gpu-0, gpu-1");
    set_variable("SLURM_STEP_GPUS", "4,5,6,7");
    run_for(3);
    assert_true(warns("only 2 can be read"));
}

TEST(a_counter_that_disagrees_with_the_power_is_flagged)
{
    put_gpus(1);
    put_of_gpu(0, "milliwatts", "65400");
    start(0.1);
    pass(5, NULL);
    put_of_gpu(0, "millijoules", "5187000");
    finish();
    assert_total(187, SOURCE_MEASURED, "gpu-0");
    assert_true(warns("gives 187 J, but its power adds up to 327 J"));
}

TEST(after_a_driver_reload_the_power_is_integrated)
{
    put_gpus(1);
    put_of_gpu(0, "milliwatts", "1000");
    start(0.1);
    pass(3, draw);
    put_of_gpu(0, "millijoules", "10");
    pass(3, NULL);
    finish();
    assert_total(6, SOURCE_ESTIMATED, "gpu-0");
    assert_contains(energy(NULL)->note, "was reset");
}

TEST(a_short_run_and_unlike_gpus_are_flagged)
{
    put_gpus(2);
    put_of_gpu(1, "name", "T4");
    set_variable("CUDA_VISIBLE_DEVICES", "0");
    run_for(0.5);
    assert_true(warns("too short for the meter of gpu-0"));
    assert_true(warns("CUDA_DEVICE_ORDER=PCI_BUS_ID"));
}

TEST(a_process_already_on_the_gpu_shares_it_unless_it_may_be_a_rank)
{
    put_gpus(1);
    put_of_gpu(0, "pid", label_format("%d", getpid()).text);
    run_for(3);
    assert_string_equal(fact(FACT_SHARED), "gpu-0 was in use by another process");
    set_variable(SPOOL_VARIABLE, "spool");
    run_for(3);
    assert_string_equal(fact(FACT_SHARED), "");
}

TEST(a_driver_that_does_not_start_is_the_reason)
{
    put("nvml/broken", "yes");
    start(0.1);
    finish();
    assert_unavailable(NULL, "Driver Not Loaded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_gpu_gives_its_counter_its_series_and_its_facts),
        TREE_TEST(a_gpu_without_a_counter_has_its_power_integrated),
        TREE_TEST(a_gpu_that_reports_nothing_is_unavailable),
        TREE_TEST(a_job_is_charged_only_for_the_gpus_it_can_see),
        TREE_TEST(uuids_and_mig_instances_name_their_gpu),
        TREE_TEST(ranks_bound_to_one_gpu_each_are_charged_for_all_of_the_step),
        TREE_TEST(a_confined_job_has_all_the_gpus_that_it_finds),
        TREE_TEST(a_counter_that_disagrees_with_the_power_is_flagged),
        TREE_TEST(after_a_driver_reload_the_power_is_integrated),
        TREE_TEST(a_short_run_and_unlike_gpus_are_flagged),
        TREE_TEST(a_process_already_on_the_gpu_shares_it_unless_it_may_be_a_rank),
        TREE_TEST(a_driver_that_does_not_start_is_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
