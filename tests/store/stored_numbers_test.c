// SPDX-License-Identifier: BSD-3-Clause
// Stored numbers and names as people see them.
#include "cli/figures.h"
#include "cli/output.h"
#include "support/check.h"

TEST(a_metric_gets_the_unit_in_its_name)
{
    static const struct {
        const char *name;
        double number;
        const char *text;
    } cases[] = {
        {"wall_seconds", 0.0015, "1.5 ms"},
        {"seconds", 2, "2 s"},
        {"energy_joules", 12345.6, "12.35 kJ"},
        {"energy_joules", 999.99, "1 kJ"},
        {"power_watts", 0.25, "250 mW"},
        {"power_watts", 0, "0 W"},
        {"clock_hertz", 2.4e9, "2.4 GHz"},
        {"max_rss_bytes", 3 << 20, "3 MiB"},
        {"mpi_share", 0.125, "12.5%"},
        {"l1_miss_ratio", 0.0123, "1.23%"},
        {"ipc", 1.23456, "1.235"},
        {"cycles", 1234567, "1,234,567"},
        {"drift", -1234, "-1,234"},
        {"cycles", 1e30, "1e+30"},
        {"cycles", NAN, "-"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(format_metric(cases[i].name, cases[i].number).text, cases[i].text);
    }
}

TEST(names_lose_their_control_characters_and_are_cut_between_characters)
{
    assert_string_equal(printable("a\x1b[2J\n\xc2\x9b\xff ß", 99).text, "a?[2J??? ß");
    assert_string_equal(printable("größe", 3).text, "grö...");
    assert_string_equal(printable("größe", 5).text, "größe");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_metric_gets_the_unit_in_its_name),
        cmocka_unit_test(names_lose_their_control_characters_and_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
