// SPDX-License-Identifier: BSD-3-Clause
// Verdicts and NORC's scores, against published figures and simulation.
#include "analyse/noise_verdict.h"

#include <stdio.h>
#include <stdlib.h>

#include "analyse/noise_scores.h"
#include "base/files.h"
#include "base/random.h"
#include "support/check.h"

static double uniform(struct random *random)
{
    return ((double)(random_next(random) >> 11) + 0.5) / 0x1p53;
}

static struct noise_totals log_normal(struct random *random, int runs, double median, double sigma)
{
    struct noise_totals totals = {0};
    for (int i = 0; i < runs; i++) {
        double radius = sqrt(-2 * log(uniform(random)));
        noise_totals_add(&totals, median * exp(sigma * radius * cos(2 * M_PI * uniform(random))));
    }
    return totals;
}

TEST(measured_wall_times_give_the_known_interval)
{
    const char *shared = getenv("SHARED");
    FILE *file = shared ? fopen(path_join(shared, "noise/data/matmul_noise.csv").text, "r") : NULL;
    if (!file) {
        print_message("the public test files are absent\n");
        skip();
        return;
    }
    struct noise_totals sides[NOISE_SIDES] = {0};
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (!strstr(line, "wall_ms")) {
            const char *wall = strchr(strchr(line, ',') + 1, ',') + 1;
            noise_totals_add(&sides[!strstr(line, "quiet")], strtod(wall, NULL));
        }
    }
    fclose(file);
    struct noise_judgement judgement = noise_judge(sides[0], sides[1], 0.01, 1);
    assert_near(judgement.shift.middle, 1.3305, 5e-5);
    assert_near(judgement.shift.low, 1.1530, 5e-5);
    assert_near(judgement.shift.high, 1.5353, 5e-5);
    assert_int_equal(judgement.verdict, NOISE_SENSITIVE);
}

TEST(the_interval_covers_the_truth_and_the_scatter_has_no_bias)
{
    enum { TRIALS = 3000 };
    for (int runs = 5; runs <= 10; runs += 5) {
        struct random random = random_stream(1, (uint64_t)runs);
        double covered = 0;
        double scatter = 0;
        for (int i = 0; i < TRIALS; i++) {
            struct noise_totals quiet = log_normal(&random, runs, 100, 0.15);
            struct noise_judgement judgement =
                noise_judge(quiet, log_normal(&random, runs, 200, 0.15), 0.01, 1);
            covered += judgement.shift.low <= 2 && 2 <= judgement.shift.high;
            scatter += judgement.quiet_scatter;
        }
        print_message("%d runs: %.1f%% covered\n", runs, 100 * covered / TRIALS);
        assert_near(covered / TRIALS, 0.95, 0.02);
        assert_near(scatter / TRIALS, 0.15, 0.02);
    }
}

TEST(further_runs_follow_the_textbook_sample_size)
{
    // n = 2 (1.96 sigma / margin)^2 = 194 a side, and one more for Student's t.
    struct noise_totals totals = {{5, 100, 100}, {5, 4.6, 4 * 0.05 * 0.05}};
    struct noise_judgement judgement = noise_judge(totals, totals, 0.01, 1);
    assert_int_equal(judgement.verdict, NOISE_UNDECIDED);
    assert_in_range(judgement.further_runs + 5, 194, 197);
}

TEST(a_count_that_only_noise_brings_about_is_sensitive)
{
    struct random random = random_stream(2, 0);
    struct noise_totals zeros = log_normal(&random, 5, 0, 0);
    assert_int_equal(noise_judge(zeros, log_normal(&random, 5, 40, 0.1), 0.01, 1).verdict,
                     NOISE_SENSITIVE);
    assert_int_equal(noise_judge(zeros, zeros, 0.01, 1).verdict, NOISE_CONSTANT);
}

TEST(resilience_has_norcs_weight)
{
    struct noise_score scores[] = {{.deviation = 2, .susceptibility = 0.02},
                                   {.deviation = 4, .susceptibility = 0.8},
                                   {.deviation = 5, .susceptibility = 0.1},
                                   {.deviation = 10, .susceptibility = 0.4},
                                   {.deviation = INFINITY, .susceptibility = INFINITY}};
    noise_scores_compare(
        (struct noise_score *[]){scores + 4, scores, scores + 1, scores + 2, scores + 3}, 5);
    const double expected[] = {0.830737, 0.634921, 0.656410, 0.470588};
    for (size_t i = 0; i < 4; i++) {
        assert_near(scores[i].resilience, expected[i], 2e-6);
    }
    assert_int_equal(scores[2].rank, 2);
    assert_int_equal(scores[4].rank, 5);
}

TEST(the_cutoff_is_at_the_knee)
{
    const double resiliences[] = {1, 0.9, 0.6, 0.2, 0.1, 0};
    struct noise_score scores[6];
    struct noise_score *sorted[6];
    for (size_t i = 0; i < 6; i++) {
        scores[i].resilience = resiliences[i];
        sorted[i] = &scores[i];
    }
    assert_int_equal(noise_cutoff(sorted, 6), 2);
    assert_int_equal(noise_cutoff(sorted + 2, 4), 2);
    assert_int_equal(noise_cutoff(sorted, 2), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measured_wall_times_give_the_known_interval),
        cmocka_unit_test(the_interval_covers_the_truth_and_the_scatter_has_no_bias),
        cmocka_unit_test(further_runs_follow_the_textbook_sample_size),
        cmocka_unit_test(a_count_that_only_noise_brings_about_is_sensitive),
        cmocka_unit_test(resilience_has_norcs_weight),
        cmocka_unit_test(the_cutoff_is_at_the_knee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
