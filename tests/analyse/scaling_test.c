// SPDX-License-Identifier: BSD-3-Clause
// The law that made a noisy series is the one that is named. An argument sets the number of seeds.
#include <stdio.h>
#include <stdlib.h>

#include "analyse/scaling.h"
#include "base/array.h"
#include "base/statistics.h"
#include "support/check.h"
#include "support/samples.h"

static int seeds = 3;

static const struct truth {
    const char *shape;
    double exponent;
    double logs;
} truths[] = {
    {"constant", 0, 0}, {"log n", 0, 1}, {"sqrt n", 0.5, 0}, {"n", 1, 0},    {"n log n", 1, 1},
    {"n^1.5", 1.5, 0},  {"n^2", 2, 0},   {"n^3", 3, 0},      {"1/n", -1, 0}, {"1/sqrt n", -0.5, 0},
};

struct design {
    size_t points;
    double factor;
    size_t repetitions;
    double first;
    bool has_constant; // as large as the term at its second smallest
};

static double term_at(struct truth truth, double x)
{
    return pow(x, truth.exponent) * pow(log2(x), truth.logs);
}

static struct scaling fit_noisy(struct truth truth, struct design design, struct random *random)
{
    double second = truth.exponent < 0 ? (double)design.points - 2 : 1;
    double constant =
        design.has_constant * term_at(truth, design.first * pow(design.factor, second));
    struct scaling_point points[8];
    double errors[8];
    for (size_t p = 0; p < design.points; p++) {
        double x = design.first * pow(design.factor, (double)p);
        double samples[5];
        struct moments moments = {0};
        for (size_t r = 0; r < design.repetitions; r++) {
            samples[r] = 1 + 0.02 * normal(random);
            moments_add(&moments, samples[r]);
        }
        points[p] = (struct scaling_point){x, 3e-7 * (constant + term_at(truth, x)) *
                                                  median_of(samples, design.repetitions)};
        errors[p] = sqrt(M_PI_2 * moments_variance(moments) / (double)design.repetitions);
    }
    struct scaling scaling;
    assert_true(scaling_fit(points, design.points,
                            design.repetitions > 1 ? median_of(errors, design.points) : NAN,
                            &scaling));
    return scaling;
}

struct tally {
    double trials;
    double right;
    double named; // first, or as the rival
};

static void count_fit(struct tally *tally, const struct scaling *scaling, const char *shape)
{
    bool is_right = strcmp(law_shape(&scaling->best, "n").text, shape) == 0;
    tally->trials++;
    tally->right += is_right;
    tally->named += is_right || (scaling->rival.term_count &&
                                 strcmp(law_shape(&scaling->rival, "n").text, shape) == 0);
}

TEST(the_right_law_is_named_under_noise)
{
    static const double factors[] = {2, 4, 10};
    struct random random = random_stream(5, 0);
    for (size_t t = 0; t < 2 * COUNT_OF(truths); t++) {
        struct truth truth = truths[t / 2];
        struct tally all = {0};
        struct tally hardest = {0};
        for (size_t d = 0; d < (size_t)4 * 3 * 3 * 2; d++) {
            struct design design = {5 + d % 4, factors[d / 4 % 3], 1 + 2 * (d / 12 % 3),
                                    d / 36 ? 1000 : 2, t % 2};
            for (int seed = 0; seed < seeds; seed++) {
                struct scaling scaling = fit_noisy(truth, design, &random);
                count_fit(&all, &scaling, truth.shape);
                if (d == 36) {
                    count_fit(&hardest, &scaling, truth.shape);
                }
            }
        }
        printf("%4s%-9s right %5.1f%%, or the rival %5.1f%%; on 5 single runs from 1000 to 16000 "
               "%3.0f%% and %3.0f%%\n",
               t % 2 ? "c + " : "", truth.shape, 100 * all.right / all.trials,
               100 * all.named / all.trials, 100 * hardest.right / hardest.trials,
               100 * hardest.named / hardest.trials);
        assert_true(all.right >= 0.88 * all.trials);
        assert_true(all.named >= 0.95 * all.trials);
    }
}

static struct scaling fit_exact(double (*function)(double), double first)
{
    struct scaling_point points[8];
    for (size_t p = 0; p < COUNT_OF(points); p++) {
        double x = first * pow(2, (double)p);
        points[p] = (struct scaling_point){x, function(x)};
    }
    struct scaling scaling;
    assert_true(scaling_fit(points, COUNT_OF(points), 0, &scaling));
    assert_true(scaling.best.error_share < 1e-9);
    return scaling;
}

static double sorting(double n)
{
    return 0.12 + 3.1e-9 * n * log2(n);
}

static double amdahl(double p)
{
    return 2 + 31 / p;
}

static double turning(double p)
{
    return 100 / p + 0.25 * p;
}

static double rare(double n)
{
    return 5 * cbrt(n * n);
}

TEST(exact_laws_come_back_in_plain_notation)
{
    struct law laws[] = {fit_exact(sorting, 1e5).best, fit_exact(amdahl, 1).best,
                         fit_exact(turning, 1).best, fit_exact(rare, 0.25).best};
    assert_string_equal(law_text(&laws[0], "n").text, "0.12 + 3.1e-9 n log n");
    assert_string_equal(law_text(&laws[1], "p").text, "2 + 31/p");
    assert_string_equal(law_text(&laws[2], "p").text, "100/p + 0.25 p");
    assert_string_equal(law_text(&laws[3], "n").text, "5 n^(2/3)");
}

TEST(the_error_is_that_of_points_left_out)
{
    // Without the last, the constant is 1. Without another, it is (3 + 1/1.01) / (3 + 1/1.01^2).
    const struct scaling_point points[] = {{1, 1}, {2, 1}, {8, 1}, {16, 1}, {4, 1.01}};
    struct scaling scaling;
    assert_true(scaling_fit(points, 5, NAN, &scaling));
    double other = (3 + 1 / 1.01) / (3 + 1 / (1.01 * 1.01)) - 1;
    assert_near(scaling.best.error_share, (4 * other + 0.01 / 1.01) / 5, 1e-9);
    assert_false(scaling_fit(points, 3, NAN, &scaling));
    assert_false(
        scaling_fit((struct scaling_point[]){{0, 1}, {1, 1}, {2, 1}, {3, 1}}, 4, NAN, &scaling));
}

TEST(a_median_interval_is_as_in_the_tables)
{
    static const struct {
        size_t count;
        double low;
        double confidence;
    } cases[] = {{5, 1, 0.9375}, {8, 2, 1 - 18.0 / 256}, {20, 6, 0.95861053}};
    double samples[20];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (double)i + 1;
    }
    double confidence = 0.9;
    assert_true(isnan(median_interval(samples, 4, &confidence).low) && isnan(confidence));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        confidence = 0.9;
        struct interval interval = median_interval(samples, cases[i].count, &confidence);
        assert_near(interval.low, cases[i].low, 0);
        assert_near(interval.high, (double)cases[i].count + 1 - cases[i].low, 0);
        assert_near(confidence, cases[i].confidence, 1e-7);
    }
}

int main(int argc, char **argv)
{
    seeds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : seeds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_law_is_named_under_noise),
        cmocka_unit_test(exact_laws_come_back_in_plain_notation),
        cmocka_unit_test(the_error_is_that_of_points_left_out),
        cmocka_unit_test(a_median_interval_is_as_in_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
