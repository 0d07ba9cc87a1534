// SPDX-License-Identifier: BSD-3-Clause
// The power fit on seeded made-up machines, and on recorded curves with clocks held out.
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "analyse/power_fit.h"
#include "base/files.h"
#include "base/random.h"
#include "base/statistics.h"

enum { CLOCKS = 13, CURVES = 264, TRAINING_STEP = 4, HELD_OUT = CURVES * 9 };

TEST(exact_samples_give_the_figures_back)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct random random = random_stream(seed, 0);
        double node = 30 + random_below(&random, 100);
        double core = 2 + random_below(&random, 8);
        double waiting = core * (3 + random_below(&random, 8)) / 10;
        double exponent = 1.5 + 0.2 * random_below(&random, 8);
        double share = random_below(&random, 101) / 100.0;
        struct power_sample samples[12];
        for (size_t i = 0; i < 12; i++) {
            size_t work = i / 4;
            double x = 1 - 0.15 * (double)(i % 4);
            double cores = 4 << work;
            double computing = 10 * (1 - share + share / x);
            double idle = work == 1 ? 8 : 1;
            double joules = node * (computing + idle) +
                            cores * (core * computing + waiting * idle) * pow(x, exponent);
            samples[i] = (struct power_sample){joules,       computing + idle, cores * computing,
                                               cores * idle, 3e9 * x,          work};
        }
        struct power_fit fit = power_fit(samples, 12, NAN);
        assert_near(fit.nominal_hertz, 3e9, 0);
        assert_near(fit.node_watts, node, 0.02);
        assert_near(fit.core_watts, core, 0.02);
        assert_near(fit.waiting_watts, waiting, 0.02);
        assert_near(fit.exponent, exponent, 0.02);
        assert_near(fit.clocked_share, share, 1e-9);
        assert_true(fit.worst_error < 0.005);
    }
}

TEST(repeats_determine_only_the_mean_power)
{
    const struct power_sample samples[] = {
        {1000, 10, 40, 0, NAN, 0}, {1030, 10.1, 40, 0, NAN, 0}, {980, 10, 39.5, 0, NAN, 0}};
    struct power_fit fit = power_fit(samples, 3, NAN);
    assert_near(fit.node_watts, 100, 0.002);
    assert_near(fit.worst_error, 0.02, 0.05);
    assert_true(isnan(fit.core_watts) && isnan(fit.waiting_watts) && isnan(fit.exponent));
    assert_true(isnan(fit.clocked_share) && isnan(fit.nominal_hertz));
    assert_true(isnan(power_fit(samples, 1, NAN).rms_error));
}

TEST(two_clocks_leave_the_exponent_open)
{
    const struct power_sample samples[] = {{900, 10, 40, 0, 2e9, 0}, {900, 15, 60, 0, 1e9, 0}};
    struct power_fit fit = power_fit(samples, 2, NAN);
    assert_near(fit.node_watts, 50, 1e-9);
    assert_near(fit.core_watts, 10, 1e-9);
    assert_near(fit.clocked_share, 0.5, 1e-9);
    assert_true(isnan(fit.exponent));
}

TEST(no_power_is_negative)
{
    const struct power_sample samples[] = {{1000, 10, 10, 0, NAN, 0}, {800, 10, 80, 0, NAN, 1}};
    struct power_fit fit = power_fit(samples, 2, NAN);
    assert_true(isnan(fit.core_watts) && fit.node_watts > 80 && fit.node_watts < 100);
}

// The columns are workload, threads=N, device, knob, MHz, seconds and joules.
static struct power_sample read_sample(FILE *file)
{
    char line[256];
    assert_non_null(fgets(line, sizeof line, file));
    double threads = strtod(strchr(line, '=') + 1, NULL);
    char *at = strstr(line, "cpu_mhz,") + strlen("cpu_mhz,");
    double hertz = 1e6 * strtod(at, &at);
    double seconds = strtod(at + 1, &at);
    return (struct power_sample){strtod(at + 1, NULL), seconds, threads * seconds, 0, hertz, 0};
}

// As a replay does, each prediction starts from the time at the top clock.
TEST(four_clocks_of_a_recorded_curve_predict_the_other_nine)
{
    const char *shared = getenv("SHARED");
    FILE *file = fopen(
        path_join(shared ? shared : "", "energy/data/cpu-freq-parsec-ivybridge.csv").text, "re");
    if (!file) {
        print_message("the public test files are absent\n");
        skip();
        return;
    }
    char heading[256];
    assert_non_null(fgets(heading, sizeof heading, file));
    static double errors[2][HELD_OUT];
    size_t count = 0;
    for (size_t curve = 0; curve < CURVES; curve++) {
        struct power_sample all[CLOCKS];
        struct power_sample training[CLOCKS];
        size_t trained = 0;
        for (size_t i = 0; i < CLOCKS; i++) {
            training[trained] = all[i] = read_sample(file);
            trained += i % TRAINING_STEP == 0;
        }
        struct power_fit fit = power_fit(training, trained, NAN);
        for (size_t i = 0; i < CLOCKS; i++) {
            struct power_sample guess = all[CLOCKS - 1];
            double stretch = 1 + fit.clocked_share * (guess.hertz / all[i].hertz - 1);
            guess.hertz = all[i].hertz;
            guess.host_seconds *= stretch;
            guess.computing_seconds *= stretch;
            if (i % TRAINING_STEP != 0) {
                errors[0][count] = fabs(guess.host_seconds / all[i].host_seconds - 1);
                errors[1][count++] = fabs(power_fit_joules(&fit, &guess) / all[i].joules - 1);
            }
        }
    }
    fclose(file);
    for (size_t i = 0; i < 2; i++) {
        double median = median_of(errors[i], count);
        double high = quantile_of(errors[i], count, 0.9);
        print_message("%s: median error %.2f%%, 90th percentile %.2f%%, worst %.1f%%\n",
                      i ? "energy" : "time", 100 * median, 100 * high,
                      100 * quantile_of(errors[i], count, 1));
        assert_true(median < 0.015 && high < 0.06);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_samples_give_the_figures_back),
        cmocka_unit_test(repeats_determine_only_the_mean_power),
        cmocka_unit_test(two_clocks_leave_the_exponent_open),
        cmocka_unit_test(no_power_is_negative),
        cmocka_unit_test(four_clocks_of_a_recorded_curve_predict_the_other_nine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
