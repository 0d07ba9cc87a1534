// SPDX-License-Identifier: BSD-3-Clause
// Quantities read as people write them, and unclear ones are refused.
#include "support/check.h"

#include "base/array.h"
#include "base/units.h"

struct example {
    const char *text;
    enum unit unit;
    double value;
};

TEST(quantities_have_their_values)
{
    static const struct example examples[] = {
        {"100Gbit/s", UNIT_BYTES_PER_S, 12.5e9},
        {"12.5 GB/s", UNIT_BYTES_PER_S, 12.5e9},
        {"100gbps", UNIT_BYTES_PER_S, 12.5e9},
        {"100Gb/s", UNIT_BYTES_PER_S, 12.5e9},
        {"10GBps", UNIT_BYTES_PER_S, 1e10},
        {"1GiB/s", UNIT_BYTES_PER_S, 0x1p30},
        {"100mbit/s", UNIT_BYTES_PER_S, 12.5e6},
        {"Unlimited", UNIT_BYTES_PER_S, INFINITY},
        {"64KiB", UNIT_BYTES, 65536},
        {"64kib", UNIT_BYTES, 65536},
        {"1MB", UNIT_BYTES, 1e6},
        {"512", UNIT_BYTES, 512},
        {"1.5us", UNIT_SECONDS, 1.5e-6},
        {"2 µs", UNIT_SECONDS, 2e-6},
        {"1e2NS", UNIT_SECONDS, 1e-7},
        {"0", UNIT_SECONDS, 0},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        double value = 0;
        wattif_error err;
        assert_ok(units_parse(examples[i].text, examples[i].unit, &value, &err), &err);
        assert_near(value, examples[i].value, 1e-12);
    }
}

TEST(unclear_quantities_are_refused)
{
    static const struct example examples[] = {
        {"100", UNIT_BYTES_PER_S, 0},
        {"10gb/s", UNIT_BYTES_PER_S, 0},
        {"10GB", UNIT_BYTES_PER_S, 0},
        {"64kb", UNIT_BYTES, 0},
        {"64K", UNIT_BYTES, 0},
        {"0x10", UNIT_BYTES, 0},
        {"100", UNIT_SECONDS, 0},
        {"1,5us", UNIT_SECONDS, 0},
        {"nan", UNIT_NONE, 0},
        {"1e999", UNIT_NONE, 0},
        {"", UNIT_NONE, 0},
        {"2x", UNIT_NONE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        double value = 0;
        wattif_error err;
        assert_int_equal(units_parse(examples[i].text, examples[i].unit, &value, &err),
                         WATTIF_EINPUT);
        assert_contains(err.text, "such as");
    }
}

TEST(quantities_print_in_a_fitting_unit)
{
    assert_string_equal(format_seconds(0.00123456).text, "1.235 ms");
    assert_string_equal(format_seconds(0.99999).text, "1 s");
    assert_string_equal(format_seconds(86400).text, "86400 s");
    assert_string_equal(format_bytes(65536).text, "64 KiB");
    assert_string_equal(format_rate(12.5e9).text, "100 Gbit/s");
    assert_string_equal(format_count(1002003).text, "1,002,003");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_have_their_values),
        cmocka_unit_test(unclear_quantities_are_refused),
        cmocka_unit_test(quantities_print_in_a_fitting_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
