// SPDX-License-Identifier: BSD-3-Clause
// Slurm's accounting, through a stand-in for sacct.
#include <stdlib.h>
#include <unistd.h>

#include "meters/tree.h"
#include "sense/monitor.h"

// Its rows are those of the file `rows`, if it is asked as it should be.
#define SACCT \
    "#!/bin/sh\n" \
    "[ \"$SLURM_TIME_FORMAT $*\" = '%%s -j 42 -n -P -o JobID,Start,End,ConsumedEnergyRaw' ] &&\n" \
    "cat rows && if [ -e later ]; then mv later rows; fi"

static struct run run;

static bool ask(void)
{
    set_variable("PATH", "bin:/usr/bin:/bin");
    set_variable("WATTIF_SYSFS", ".");
    run_clear(&run);
    run.started_seconds = 1000.5;
    return monitor_ask_slurm(&run);
}

static const struct value *total(void)
{
    const struct value *value = run_find(&run, WHOLE_RUN, "energy_joules");
    assert_non_null(value);
    return value;
}

static void put_job(const char *rows)
{
    set_variable("SLURM_JOB_ID", "42");
    put("bin/sacct", SACCT);
    put("rows", "%s", rows);
}

TEST(only_the_numbered_steps_that_the_run_started_are_summed)
{
    put_job("42|900|Unknown|99999\n42.batch|1000|Unknown|88888\n42.extern|1000|Unknown|7\n"
            "42.0|900|990|5000\n42.1|1000|1010|1200\n42.2|1010|1020|34\nnonsense");
    put("devices/system/cpu/online", "0-127");
    set_variable("SLURM_JOB_CPUS_PER_NODE", "16(x2)");
    assert_true(ask());
    assert_near(total()->number, 1234, 0);
    assert_int_equal(total()->source, SOURCE_MEASURED);
    assert_string_equal(run_fact(&run, "", FACT_COVERS), "slurm");
    assert_contains(run_fact(&run, "", FACT_SHARED), "16 of the node's 128 CPUs");
}

TEST(nothing_zero_and_no_value_all_mean_not_measured)
{
    put_job("42.0|1001|1002|\n42.1|1002|1003|0\n42.2|1003|1004|18446744073709551614");
    assert_false(ask());
    assert_int_equal(run.values.count + run.facts.count, 0);
    put_job("42.0|1001|1002|\n42.1|1002|1003|50");
    assert_true(ask());
    assert_int_equal(total()->source, SOURCE_ESTIMATED);
}

TEST(a_step_whose_end_is_not_yet_on_record_is_waited_for)
{
    put_job("42.0|1001|Unknown|0");
    put("later", "42.0|1001|1009|800");
    assert_true(ask());
    assert_near(total()->number, 800, 0);
}

TEST(outside_a_job_or_with_a_sacct_that_fails_or_hangs_there_is_nothing)
{
    put_job("42.0|1001|1009|800");
    set_variable("SLURM_JOB_ID", NULL);
    assert_false(ask());
    set_variable("SLURM_JOB_ID", "43");
    assert_false(ask());
    put("bin/sacct", "#!/bin/sh\necho '42.0|1001|1009|8'; exec sleep 1000");
    assert_false(ask());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(only_the_numbered_steps_that_the_run_started_are_summed),
        TREE_TEST(nothing_zero_and_no_value_all_mean_not_measured),
        TREE_TEST(a_step_whose_end_is_not_yet_on_record_is_waited_for),
        TREE_TEST(outside_a_job_or_with_a_sacct_that_fails_or_hangs_there_is_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    run_clear(&run);
    return failures;
}
