// SPDX-License-Identifier: BSD-3-Clause
// The tuning search, on programs whose best setting is found by trying all.
#include "analyse/search.h"

#include "base/array.h"
#include "base/random.h"
#include "support/check.h"

enum { VALUES = 61, MOST_RUNS = 256 };
static double clocks[VALUES]; // from 0.4 to 1

// Each side follows its clock below its knee. Its power is half fixed and half cubic.
struct program {
    double shares[2];
    double knees[2];
    double fixed_watts;
    double crashes_below;
    double crawls_below;
    double noise;
    struct random random;
};

static double uniform(struct random *random)
{
    return random_below(random, 1 << 20) / (double)(1 << 20);
}

static struct search_run execute(struct program *program, struct search_setting setting)
{
    double seconds = 0;
    double watts = program->fixed_watts;
    for (size_t i = 0; i < 2; i++) {
        double clock = clocks[VALUES - 1 - setting.steps[i]];
        seconds += program->shares[i] * fmax(1, program->knees[i] / clock);
        watts += 50 + 50 * pow(clock, 3);
    }
    seconds *= 1 + program->noise * sqrt(12) * (uniform(&program->random) - 0.5);
    watts *= 1 + program->noise * sqrt(12) * (uniform(&program->random) - 0.5);
    seconds *= clocks[VALUES - 1 - setting.steps[0]] < program->crawls_below ? 12 : 1;
    bool crashes = clocks[VALUES - 1 - setting.steps[0]] < program->crashes_below;
    return (struct search_run){setting, seconds, crashes ? NAN : seconds * watts};
}

static struct search over_clocks(size_t axes)
{
    for (size_t i = 0; i < VALUES; i++) {
        clocks[i] = 0.4 + 0.01 * (double)i;
    }
    return (struct search){{{clocks, VALUES}, {clocks, VALUES}},
                           axes,
                           SEARCH_ENERGY,
                           0.05,
                           search_default_trials(axes)};
}

static struct search_result carry_out(const struct search *search, struct program *program)
{
    struct search_run runs[MOST_RUNS];
    size_t count = 0;
    struct search_setting next;
    while (search_next(search, runs, count, &next) != SEARCH_DONE) {
        assert_true(count < search_most_runs(search));
        assert_true(search_is_baseline(next) || search_is_baseline(runs[count - 1].setting));
        runs[count++] = execute(program, next);
    }
    struct search_result result = search_conclude(search, runs, count);
    assert_in_range(result.trials, 1, search->trials);
    return result;
}

static double best_saving(const struct search *search, struct program *program)
{
    struct search_run baseline = execute(program, (struct search_setting){0});
    double best = 0;
    for (uint32_t i = 0; i < (search->axis_count > 1 ? VALUES * VALUES : VALUES); i++) {
        struct search_run run = execute(program, (struct search_setting){{i % VALUES, i / VALUES}});
        if (run.seconds <= baseline.seconds * (1 + search->max_slowdown)) {
            best = fmax(best, 1 - run.joules / baseline.joules);
        }
    }
    return best;
}

TEST(it_finds_most_of_what_trying_everything_would)
{
    struct random random = random_stream(7, 0);
    for (size_t axes = 1; axes <= 2; axes++) {
        struct search search = over_clocks(axes);
        double found = 0;
        double possible = 0;
        for (int i = 0; i < 8; i++) {
            double share = uniform(&random);
            struct program program = {
                .shares = {share, 1 - share},
                .knees = {0.5 + uniform(&random) / 2, 0.5 + uniform(&random) / 2},
            };
            struct search_result result = carry_out(&search, &program);
            assert_true(result.best.seconds <= 1.05 * result.baseline.seconds);
            assert_near(result.saving.middle, 1 - result.best.joules / result.baseline.joules,
                        1e-9);
            found += result.saving.middle;
            possible += best_saving(&search, &program);
        }
        assert_near(found, possible, 0.07);
    }
}

TEST(it_changes_nothing_where_finishing_early_is_cheapest)
{
    struct search search = over_clocks(1);
    struct program program = {.shares = {1}, .knees = {1}, .fixed_watts = 100};
    struct search_result result = carry_out(&search, &program);
    assert_true(result.changes_nothing);
    assert_true(search_is_baseline(result.best.setting));
    assert_near(result.best.joules, 300, 1e-12);
}

TEST(noise_is_seldom_taken_for_a_saving)
{
    struct search search = over_clocks(1);
    int changes = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct program program = {
            .shares = {1}, .fixed_watts = 1e9, .noise = 0.02, .random = random_stream(seed, 0)};
        changes += !carry_out(&search, &program).changes_nothing;
    }
    assert_in_range(changes, 0, 4);
}

TEST(the_margin_grows_with_the_spread)
{
    struct search search = over_clocks(1);
    double slowdowns[2] = {0};
    for (uint64_t i = 0; i < 60; i++) {
        struct program program = {.shares = {0.15, 0.85},
                                  .knees = {1},
                                  .noise = i % 2 ? 0.03 : 0,
                                  .random = random_stream(i, 0)};
        struct search_setting best = carry_out(&search, &program).best.setting;
        program.noise = 0;
        slowdowns[i % 2] += (execute(&program, best).seconds - 1) / 30;
    }
    assert_true(slowdowns[0] <= 0.05);
    assert_true(slowdowns[1] < slowdowns[0] - 0.005);
}

TEST(a_setting_that_crashes_is_never_chosen)
{
    struct search search = over_clocks(1);
    struct program program = {.shares = {1}, .crashes_below = 0.845};
    struct search_result result = carry_out(&search, &program);
    assert_in_range(result.best.setting.steps[0], 5, 15);

    program.crashes_below = 2;
    result = carry_out(&search, &program);
    assert_true(result.changes_nothing);
    assert_int_equal(result.baseline.runs, 0);
}

TEST(a_cliff_does_not_hide_the_saving_above_it)
{
    struct search search = over_clocks(1);
    struct program program = {.shares = {1}, .crawls_below = 0.845};
    assert_in_range(carry_out(&search, &program).best.setting.steps[0], 10, 15);
}

TEST(choices_without_an_order_are_tried_too)
{
    struct search search = over_clocks(2);
    search.axes[1] = (struct search_axis){NULL, 3};
    struct program program = {.shares = {1}, .knees = {0.8}};
    assert_int_equal(carry_out(&search, &program).best.setting.steps[1], 2);
}

TEST(any_cap_on_trials_holds)
{
    struct search search = over_clocks(2);
    for (search.trials = 1; search.trials < 5; search.trials++) {
        struct program program = {.shares = {0.5, 0.5}};
        assert_int_equal(carry_out(&search, &program).changes_nothing, search.trials == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_most_of_what_trying_everything_would),
        cmocka_unit_test(it_changes_nothing_where_finishing_early_is_cheapest),
        cmocka_unit_test(noise_is_seldom_taken_for_a_saving),
        cmocka_unit_test(the_margin_grows_with_the_spread),
        cmocka_unit_test(a_setting_that_crashes_is_never_chosen),
        cmocka_unit_test(a_cliff_does_not_hide_the_saving_above_it),
        cmocka_unit_test(choices_without_an_order_are_tried_too),
        cmocka_unit_test(any_cap_on_trials_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
