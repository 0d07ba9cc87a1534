// SPDX-License-Identifier: BSD-3-Clause
// The hash map and the scratch space behave like plain arrays.
#include "support/check.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/random.h"
#include "base/spill.h"

TEST(a_map_agrees_with_an_array)
{
    enum { KEYS = 300 };
    uint64_t values[KEYS] = {0};
    struct map map = {0};
    struct random random = random_stream(1, 0);
    for (uint64_t step = 1; step < 50000; step++) {
        uint32_t key = random_below(&random, KEYS);
        const uint64_t *found = map_find(&map, (uint64_t)key << 32);
        assert_true((found ? *found : 0) == values[key]);
        values[key] = random_below(&random, 2) ? step : 0;
        if (values[key]) {
            assert_true(map_put(&map, (uint64_t)key << 32, step));
        } else {
            map_remove(&map, (uint64_t)key << 32);
        }
    }
    map_clear(&map);
}

TEST(scratch_space_larger_than_its_cache_agrees_with_an_array)
{
    enum { BYTES = 24 << 20, MOST = 9000 };
    static char mirror[BYTES];
    char data[MOST];
    struct spill *spill = spill_create();
    uint64_t start = spill_allocate(spill, BYTES);
    struct random random = random_stream(2, 0);
    for (int step = 0; step < 6000; step++) {
        uint32_t at = random_below(&random, BYTES - MOST);
        uint32_t size = random_below(&random, MOST);
        if (step % 2) {
            memset(mirror + at, step, size);
            spill_write(spill, start + at, mirror + at, size);
        } else {
            const void *cached = spill_peek(spill, start + at, size);
            assert_true(!cached || memcmp(cached, mirror + at, size) == 0);
            spill_read(spill, start + at, data, size);
            assert_int_equal(memcmp(data, mirror + at, size), 0);
        }
    }
    spill_read(spill, start, data, 1);
    assert_non_null(spill_peek(spill, start, 1));
    wattif_error err;
    assert_ok(spill_check(spill, &err), &err);
    spill_destroy(spill);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(scratch_space_larger_than_its_cache_agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
