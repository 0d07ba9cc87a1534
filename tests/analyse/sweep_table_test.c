// SPDX-License-Identifier: BSD-3-Clause
// A sweep whose times follow a known formula.
#include "analyse/sweep_table.h"
#include "support/check.h"

static void add_run(struct sweep_table *table, int workers, int kibibytes, double factor,
                    const char *meter)
{
    struct run run = {0};
    run_begin(&run, "run");
    run_set_pair(&run, &run.parameters, "p", label_format("%d", workers).text);
    run_set_pair(&run, &run.parameters, "size", label_format("%dKiB", kibibytes).text);
    run_measured(&run, WHOLE_RUN, "ranks", workers);
    run_measured(&run, WHOLE_RUN, "wall_seconds", factor * kibibytes * (1 + 16.0 / workers));
    run_measured(&run, WHOLE_RUN, "energy_joules", 100 * factor);
    run_set_fact(&run, "", FACT_COVERS, meter);
    sweep_table_add_run(table, &run);
    run_clear(&run);
}

TEST(rows_have_medians_and_speedups_and_lines_have_laws)
{
    static const double factors[] = {1.01, 0.98, 1.03, 1, 0.99};
    struct sweep_table table = {.metric = "wall_seconds"};
    sweep_table_add_axis(&table, "size", false);
    sweep_table_add_axis(&table, "p", false);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        for (int workers = 32; workers >= 2; workers /= 2) {
            add_run(&table, workers, 10, factors[i], i == 0 ? "gpu-0" : "package-0");
            add_run(&table, workers, 2, factors[i], "package-0");
        }
    }
    assert_true(sweep_table_finish(&table));
    assert_int_equal(table.rows.count, 10);
    const struct sweep_row *row = &table.rows.items[3];
    assert_near(row->places[0].number, 2048, 0);
    assert_near(row->places[1].number, 16, 0);
    assert_near(row->median.middle, 4, 1e-12);
    assert_near(row->median.high, 4.12, 1e-12);
    assert_near(row->speedup, 4.5, 1e-12);
    assert_near(row->efficiency, 4.5 / 8, 1e-12);
    assert_near(row->joules, 100, 1e-12);
    assert_true(isnan(table.rows.items[8].joules));
    assert_int_equal(table.laws.count, 7);
    assert_false(table.laws.items[0].is_fitted);
    assert_string_equal(law_text(&table.laws.items[6].scaling.best, "p").text, "10 + 160/p");
    sweep_table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_have_medians_and_speedups_and_lines_have_laws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
