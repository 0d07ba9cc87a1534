// SPDX-License-Identifier: BSD-3-Clause
// Packed records come back as they were, and damage is noticed.
#include "support/check.h"

#include "base/random.h"
#include "record/packing.h"

static struct spool_record records[SPOOL_BLOCK_RECORDS];
static struct spool_record unpacked[SPOOL_BLOCK_RECORDS];
static uint8_t packed[PACKED_BLOCK_BYTES];

TEST(random_records_come_back)
{
    struct random random = random_stream(1, 0);
    // From bytes that mostly repeat to bytes that never do.
    for (uint32_t variety = 1; variety <= 256; variety *= 2) {
        for (size_t i = 0; i < sizeof records; i++) {
            ((uint8_t *)records)[i] = (uint8_t)random_below(&random, variety);
        }
        for (size_t i = 0; i < SPOOL_BLOCK_RECORDS; i++) {
            records[i].kind %= RECORD_KINDS;
        }
        size_t count = 0;
        assert_true(records_unpack(packed, records_pack(records, SPOOL_BLOCK_RECORDS, packed),
                                   unpacked, &count));
        assert_int_equal(count, SPOOL_BLOCK_RECORDS);
        assert_memory_equal(records, unpacked, sizeof records);
    }
}

TEST(a_repeated_record_takes_two_bytes)
{
    records[0] = records[1] = (struct spool_record){.kind = RECORD_SEND, .peer = 3, .bytes = 8};
    assert_int_equal(records_pack(records, 2, packed), records_pack(records, 1, packed) + 2);
}

TEST(damage_is_refused)
{
    size_t count = 0;
    records[0] = (struct spool_record){.kind = RECORD_SEND};
    size_t bytes = records_pack(records, 1, packed);
    assert_false(records_unpack(packed, bytes - 1, unpacked, &count));
    packed[0] = RECORD_KINDS;
    assert_false(records_unpack(packed, bytes, unpacked, &count));
    memset(packed, 0, sizeof packed);
    assert_false(records_unpack(packed, sizeof packed, unpacked, &count));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_records_come_back),
        cmocka_unit_test(a_repeated_record_takes_two_bytes),
        cmocka_unit_test(damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
