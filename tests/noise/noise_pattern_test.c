// SPDX-License-Identifier: BSD-3-Clause
// The language of noise patterns, and the steps that they make.
#include "base/array.h"
#include "base/random.h"
#include "base/text.h"
#include "noise/pattern.h"
#include "support/check.h"

struct recording {
    size_t left;
    struct label start; // as "M2 S0.5 "
    double counts[NOISE_KINDS];
    size_t last_bytes;
};

static bool record(void *context, struct noise_step step)
{
    struct recording *recording = context;
    if (strlen(recording->start.text) < 100) {
        label_append(&recording->start, "%c%g ", noise_kinds[step.kind]->letter, step.seconds);
    }
    recording->counts[step.kind]++;
    recording->last_bytes = step.bytes;
    return --recording->left > 0;
}

static struct recording play(const char *text, size_t steps)
{
    struct noise_pattern pattern;
    wattif_error err;
    assert_ok(noise_pattern_parse(text, &pattern, &err), &err);
    struct recording recording = {.left = steps};
    noise_pattern_play(&pattern, record, &recording);
    return recording;
}

TEST(steps_follow_each_other_and_repeat)
{
    assert_string_equal(play("M2S2", 4).start.text, "M2 S2 M2 S2 ");
    assert_string_equal(play("N2S2", 3).start.text, "N2 S2 N2 ");
    assert_string_equal(play("m2n2s0.5", 4).start.text, "M2 N2 S0.5 M2 ");
    assert_string_equal(play(" CPU\t2*(cache:5ms 2*io:3s)\r\n", 8).start.text,
                        "C1 L0.005 I3 I3 L0.005 I3 I3 C1 ");
    assert_int_equal(play("memory:64MiB:2s", 1).last_bytes, 64 << 20);
    assert_string_equal(play("None", 1).start.text, "");
}

TEST(a_mix_follows_its_shares_and_its_seed)
{
    struct recording mix = play("random(cpu:10% (io):50% memory cache)", 100000);
    assert_near(mix.counts[NOISE_CPU], 10000, 0.04);
    assert_near(mix.counts[NOISE_IO], 50000, 0.02);
    assert_near(mix.counts[NOISE_MEMORY], 20000, 0.03);
    assert_near(mix.counts[NOISE_CACHE], 20000, 0.03);
    struct recording seven = play("random(cpu io) seed=7", 30);
    assert_string_equal(seven.start.text, play("seed=7 random(C1 I1)", 30).start.text);
    assert_string_not_equal(seven.start.text, play("random(cpu io) seed=8", 30).start.text);
}

TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"", "a step is missing"},
        {"memroy", "did you mean 'memory'"},
        {"M2X2", "letters of"},
        {"cpu:2", "not a time, size or share"},
        {"cpu:0s", "between 1ms"},
        {"cpu:1MiB", "takes no size"},
        {"network:1GiB", "takes a size"},
        {"cpu:1s:2s", "one time"},
        {"(cpu", "')' is missing"},
        {"cpu)", "'(' is missing"},
        {"0*cpu", "repeat"},
        {"cpu:5%", "only the members"},
        {"random(cpu:5% io:5%)", "100%"},
        {"random(cpu:100% io)", "100%"},
        {"cpu cpus=3-1", "cpus= takes"},
        {"(cpu seed=1)", "outside the brackets"},
        {"cpu speed=1", "none of"},
        {"mix(cpu)", "should be"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct noise_pattern pattern;
        wattif_error err;
        assert_int_equal(noise_pattern_parse(cases[i][0], &pattern, &err), WATTIF_EINPUT);
        assert_contains(err.text, cases[i][1]);
    }
}

TEST(whatever_is_accepted_can_be_played)
{
    static const char *const pieces[] = {"cpu", " ", " ",    "(",    ")",    "random(", "3*",
                                         ":",   "=", ":50%", ":2ms", "M1S2", " io "};
    struct random random = random_stream(1, 0);
    size_t accepted = 0;
    for (int i = 0; i < 20000; i++) {
        struct label text = {""};
        for (uint32_t count = random_below(&random, 8); count > 0; count--) {
            label_append(&text, "%s", pieces[random_below(&random, COUNT_OF(pieces))]);
        }
        struct noise_pattern pattern;
        if (noise_pattern_parse(text.text, &pattern, &(wattif_error){0}) == WATTIF_OK) {
            assert_int_equal(play(pattern.text, 20).left, 0);
            accepted++;
        }
    }
    assert_true(accepted > 500);
}

TEST(deep_and_long_patterns_are_refused)
{
    char text[NOISE_MOST_TEXT_BYTES + 2] = {0};
    struct noise_pattern pattern;
    wattif_error err;
    memset(text, '(', NOISE_MOST_TEXT_BYTES);
    assert_int_equal(noise_pattern_parse(text, &pattern, &err), WATTIF_EINPUT);
    assert_contains(err.text, "too many");
    text[NOISE_MOST_TEXT_BYTES] = '(';
    assert_int_equal(noise_pattern_parse(text, &pattern, &err), WATTIF_EINPUT);
    assert_contains(err.text, "at most 1000 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_follow_each_other_and_repeat),
        cmocka_unit_test(a_mix_follows_its_shares_and_its_seed),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(whatever_is_accepted_can_be_played),
        cmocka_unit_test(deep_and_long_patterns_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
