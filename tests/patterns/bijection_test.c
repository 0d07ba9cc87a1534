// SPDX-License-Identifier: BSD-3-Clause
// The computed shuffle is a bijection, and a fair one.
#include "base/bijection.h"
#include "support/check.h"

TEST(undo_reverses_apply_within_the_count)
{
    for (uint64_t count = 1; count < 300; count++) {
        struct bijection order = bijection_make(count, count);
        for (uint64_t x = 0; x < count; x++) {
            assert_true(bijection_apply(&order, x) < count);
            assert_int_equal(bijection_undo(&order, bijection_apply(&order, x)), x);
        }
    }
}

TEST(a_number_lands_everywhere_equally_often)
{
    enum { COUNT = 10, SEEDS = 100000 };
    double hits[COUNT] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct bijection order = bijection_make(COUNT, seed);
        hits[bijection_apply(&order, 3)]++;
    }
    for (int i = 0; i < COUNT; i++) {
        assert_near(hits[i], (double)SEEDS / COUNT, 0.05);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_reverses_apply_within_the_count),
        cmocka_unit_test(a_number_lands_everywhere_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
