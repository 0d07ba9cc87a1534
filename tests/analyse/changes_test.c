// SPDX-License-Identifier: BSD-3-Clause
// Steps are found where they were put, and not where there are none.
#include <stdlib.h>

#include "analyse/changes.h"
#include "support/check.h"
#include "support/samples.h"

static double samples[300];
static changes found;

static size_t search(size_t count)
{
    found.count = 0;
    assert_true(changes_find(samples, count, &found));
    return found.count;
}

static void fill(struct random *random, size_t from, size_t to, double level)
{
    for (size_t i = from; i < to; i++) {
        samples[i] = level * (1 + 0.02 * normal(random));
    }
}

TEST(a_steady_series_seldom_shows_a_change)
{
    struct random random = random_stream(2, 0);
    static const size_t lengths[] = {4, 6, 10, 20, 50, 300};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int alarms = 0;
        for (int trial = 0; trial < 600; trial++) {
            fill(&random, 0, lengths[i], 3);
            alarms += search(lengths[i]) > 0;
        }
        assert_in_range(alarms, 0, 9);
    }
}

TEST(a_step_of_five_deviations_is_found_at_its_run)
{
    struct random random = random_stream(3, 0);
    int exact = 0;
    for (int trial = 0; trial < 300; trial++) {
        size_t at = 4 + random_below(&random, 32);
        fill(&random, 0, at, 2e-3);
        fill(&random, at, 40, 2.2e-3);
        assert_true(search(40) > 0);
        exact += found.count == 1 && found.items[0].index == at;
    }
    assert_in_range(exact, 280, 300);
}

TEST(a_short_spell_has_two_changes_and_an_outlier_none)
{
    struct random random = random_stream(4, 0);
    fill(&random, 0, 200, 10);
    samples[0] = samples[50] = samples[199] = 40;
    assert_int_equal(search(200), 0);
    fill(&random, 120, 123, 15);
    assert_int_equal(search(200), 2);
    assert_int_equal(found.items[0].index, 120);
    assert_int_equal(found.items[1].index, 123);
    assert_near(found.items[0].before, 10, 0.01);
    assert_near(found.items[0].after, 15, 0.04);
}

TEST(exact_counts_and_zeros_are_series_too)
{
    for (size_t i = 0; i < 12; i++) {
        samples[i] = 1253 + (i > 7);
    }
    assert_int_equal(search(12), 0);
    for (size_t i = 0; i < 12; i++) {
        samples[i] = i < 9 ? 0 : 4;
    }
    assert_int_equal(search(9), 0);
    assert_int_equal(search(12), 1);
    assert_int_equal(found.items[0].index, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_series_seldom_shows_a_change),
        cmocka_unit_test(a_step_of_five_deviations_is_found_at_its_run),
        cmocka_unit_test(a_short_spell_has_two_changes_and_an_outlier_none),
        cmocka_unit_test(exact_counts_and_zeros_are_series_too),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(found.items);
    return failures;
}
