// SPDX-License-Identifier: BSD-3-Clause
// Settings as text.
#include "support/check.h"

#include "base/array.h"
#include "base/random.h"
#include "energy/knobs.h"

static void any_value_survives_being_written_and_read(void **state)
{
    (void)state;
    struct random random = random_stream(7, 0);
    for (int i = 0; i < 2000; i++) {
        struct knob_settings first = {0};
        struct knob_settings second = {0};
        char text[KNOB_TEXT_BYTES];
        wattif_error err;
        unsigned kilohertz = 1 + random_below(&random, 6000000);
        unsigned milliwatts = 1000 + random_below(&random, 900000);
        struct label given = label_format("cpu.frequency=%ukHz,gpu.power=%u.%03uW", kilohertz,
                                          milliwatts / 1000, milliwatts % 1000);
        assert_int_equal(knob_settings_parse(&first, given.text, &err), WATTIF_OK);
        knob_settings_format(&first, text);
        assert_int_equal(knob_settings_parse(&second, text, &err), WATTIF_OK);
        assert_true(second.items[0].value == kilohertz * 1e3);
        assert_true(second.items[1].value == milliwatts / 1e3);
    }
}

static void a_later_value_replaces_an_earlier_in_any_case(void **state)
{
    (void)state;
    struct knob_settings settings = {0};
    char text[KNOB_TEXT_BYTES];
    wattif_error err;
    const char *given = "cpu.frequency=1GHz, Wait = PASSIVE,CPU.Frequency=2300 mhz";
    assert_int_equal(knob_settings_parse(&settings, given, &err), WATTIF_OK);
    knob_settings_format(&settings, text);
    assert_string_equal(text, "cpu.frequency=2.3GHz,wait=passive");
}

static void bad_text_is_explained_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"threads=2,cpu.frequncy=2GHz", "did you mean 'cpu.frequency'"},
        {"cpu.frequency=2", "such as 2.4GHz"},
        {"cpu.frequency", "KNOB=VALUE"},
        {"gpu.power=-5W", "out of range"},
        {"threads=1.5", "whole number"},
        {"threads=many", "whole number"},
        {"cpu.turbo=", "off|on"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct knob_settings settings = {0};
        wattif_error err;
        assert_int_equal(knob_settings_parse(&settings, cases[i][0], &err), WATTIF_EINPUT);
        assert_non_null(strstr(err.text, cases[i][1]));
        assert_int_equal(settings.count, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_survives_being_written_and_read),
        cmocka_unit_test(a_later_value_replaces_an_earlier_in_any_case),
        cmocka_unit_test(bad_text_is_explained_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
