// SPDX-License-Identifier: BSD-3-Clause
// A matrix that is halved afterwards equals one that was coarse from the start.
#include "support/check.h"

#include <stdlib.h>

#include "base/random.h"
#include "replay/traffic_matrix.h"

TEST(halving_equals_counting_in_larger_blocks)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct random random = random_stream(seed, 0);
        uint32_t ranks = 1 + random_below(&random, 1000);
        struct traffic_matrix fine;
        struct traffic_matrix coarse;
        assert_true(traffic_matrix_open(&fine, ranks, 1));
        assert_true(traffic_matrix_open(&coarse, ranks, 64));
        assert_true(fine.blocks <= 128 && coarse.blocks <= 16);
        for (uint64_t bytes = 0; bytes < 500; bytes++) {
            uint32_t from = random_below(&random, ranks);
            uint32_t to = random_below(&random, ranks);
            traffic_matrix_add(&fine, from, to, bytes);
            traffic_matrix_add(&coarse, from, to, bytes);
        }
        while (fine.block_bits < coarse.block_bits) {
            traffic_matrix_halve(&fine);
        }
        assert_int_equal(fine.blocks, coarse.blocks);
        assert_memory_equal(fine.bytes, coarse.bytes,
                            sizeof *fine.bytes * fine.blocks * fine.blocks);
        free(fine.bytes);
        free(coarse.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(halving_equals_counting_in_larger_blocks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
