// SPDX-License-Identifier: BSD-3-Clause
// The choice of spans, and the cleaning of names.
#include "support/check.h"

#include "base/random.h"
#include "probe/regions/names.h"
#include "probe/regions/selection.h"

TEST(one_group_keeps_long_visits)
{
    enum { VISITS = 10007 }; // a prime, so that any stride meets each length once
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct random random = random_stream(seed, 0);
        uint64_t stride = 1 + random_next(&random) % (VISITS - 1);
        struct selection selection = {.capacity = 20};
        struct group group = {0};
        for (uint64_t i = 0; i < VISITS; i++) {
            int64_t length = (int64_t)(i * stride % VISITS);
            selection_offer(&selection, (struct visit){&group, 0, length});
        }
        assert_int_equal(group.seats, 20);
        for (uint32_t i = 0; i < selection.count; i++) {
            // To get in, a visit must be worth a 21st seat.
            assert_true(selection.visits[i].length >= (VISITS - 20) * 20 * 20 / (21 * 21));
        }
    }
}

TEST(seats_go_by_the_root_of_the_length)
{
    struct selection selection = {.capacity = 110};
    struct group long_ones = {0};
    struct group short_ones = {0};
    for (int i = 0; i < 1000; i++) {
        selection_offer(&selection, (struct visit){&short_ones, i, 100});
    }
    for (int i = 0; i < 1000; i++) {
        selection_offer(&selection, (struct visit){&long_ones, i, 10000});
    }
    assert_int_equal(long_ones.seats, 100);
    assert_int_equal(short_ones.seats, 10);
}

TEST(names_are_cut_between_characters)
{
    static const char *const cases[][2] = {
        {"abcdefgh", "abcde"},          {"abcd\xc3\xa9", "abcd"},
        {"abc\xc3\xa9", "abc\xc3\xa9"}, {"a/b\t", "a_b_"},
        {"\xed\xa0\x80", "___"},        {"\xe2\x82", "__"},
        {"\xc0\xafz", "__z"},           {"", "unnam"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char copy[6];
        name_copy(copy, sizeof copy, cases[i][0]);
        assert_string_equal(copy, cases[i][1]);
    }
}

TEST(long_names_lose_their_template_arguments)
{
    char brief[] = "void step<double>(double)";
    name_abridge(brief);
    assert_string_equal(brief, "void step<double>(double)");
    char name[] = "out& operator<< <char, traits<char> >(out&, std::vector<std::pair<int, int> >&)";
    name_abridge(name);
    assert_string_equal(name, "out& operator<< <>(out&, std::vector<>&)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_group_keeps_long_visits),
        cmocka_unit_test(seats_go_by_the_root_of_the_length),
        cmocka_unit_test(names_are_cut_between_characters),
        cmocka_unit_test(long_names_lose_their_template_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
