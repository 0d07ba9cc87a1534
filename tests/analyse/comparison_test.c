// SPDX-License-Identifier: BSD-3-Clause
// Student's t and Welch's interval against SciPy 1.10, and against their own promise.
#include "analyse/comparison.h"
#include "support/check.h"
#include "support/samples.h"

TEST(students_t_agrees_with_scipy)
{
    static const double tails[][3] = {
        {0.5, 1, 0.7048327646991336},     {2, 3, 0.1393259685588431},
        {2.5, 7.3, 0.039650234665600415}, {6, 30, 1.3942768767204717e-06},
        {0.1, 1000, 0.9203643690236042},  {4.5, 5000, 6.9495106555929785e-06},
        {40, 4, 2.3340163226012694e-06},  {0, 5, 1}};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        assert_near(student_tail(tails[i][0], tails[i][1]), tails[i][2], 1e-9);
    }
    static const double bounds[][3] = {{0.05, 1, 12.706204736432102},
                                       {0.05, 4, 2.7764451051977996},
                                       {0.01, 17.5, 2.8880229797038943},
                                       {0.05, 1e5, 1.9599877075346097}};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        assert_near(student_bound(bounds[i][0], bounds[i][1]), bounds[i][2], 1e-8);
    }
}

TEST(the_ratio_and_its_interval_agree_with_scipy)
{
    double first[] = {1.02, 0.98, 1.05, 1.01};
    double second[] = {1.21, 1.09, 1.33, 1.18, 1.25, 1.12};
    struct difference found = compare_samples(first, 4, second, 6);
    assert_near(found.ratio.middle, 1.1767332594550102, 1e-12);
    assert_near(found.ratio.low, 1.088464611662813, 1e-8);
    assert_near(found.ratio.high, 1.2721600216218774, 1e-8);
    assert_near(found.medians[1], 1.195, 1e-12);
    assert_int_equal(found.verdict, VERDICT_HIGHER);
    assert_int_equal(compare_samples(second, 6, first, 4).verdict, VERDICT_LOWER);
}

TEST(the_interval_holds_the_truth_19_times_in_20)
{
    struct random random = random_stream(1, 0);
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double samples[12];
        for (int i = 0; i < 12; i++) {
            samples[i] = i < 5 ? exp(0.2 * normal(&random)) : 1.5 * exp(0.05 * normal(&random));
        }
        struct interval ratio = compare_samples(samples, 5, samples + 5, 7).ratio;
        held += ratio.low < 1.5 && 1.5 < ratio.high;
    }
    assert_in_range(held, 1865, 1935);
}

TEST(one_run_or_a_zero_settles_nothing)
{
    struct difference lone = compare_samples((double[]){1}, 1, (double[]){100, 101}, 2);
    assert_int_equal(lone.verdict, VERDICT_UNCLEAR);
    assert_true(isnan(lone.ratio.low) && lone.ratio.middle > 100);
    struct difference zero = compare_samples((double[]){0, 1}, 2, (double[]){5, 6}, 2);
    assert_int_equal(zero.verdict, VERDICT_UNCLEAR);
    assert_true(isnan(zero.ratio.middle));
}

TEST(exact_counts_need_no_scatter)
{
    assert_int_equal(compare_samples((double[]){7, 7}, 2, (double[]){8, 8}, 2).verdict,
                     VERDICT_HIGHER);
    assert_int_equal(compare_samples((double[]){7, 7}, 2, (double[]){7, 7, 7}, 3).verdict,
                     VERDICT_UNCLEAR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_agrees_with_scipy),
        cmocka_unit_test(the_ratio_and_its_interval_agree_with_scipy),
        cmocka_unit_test(the_interval_holds_the_truth_19_times_in_20),
        cmocka_unit_test(one_run_or_a_zero_settles_nothing),
        cmocka_unit_test(exact_counts_need_no_scatter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
