// SPDX-License-Identifier: BSD-3-Clause
// A packed record is its kind, a byte with a bit for each 32-bit word that has changed, and those
// words. Each block starts afresh.
#include "record/packing.h"

#include <string.h>

enum { WORDS = sizeof(struct spool_record) / sizeof(uint32_t) };

static uint32_t word_of(const struct spool_record *record, unsigned index)
{
    uint32_t word;
    memcpy(&word, (const char *)record + index * sizeof word, sizeof word);
    return word;
}

size_t records_pack(const struct spool_record *records, size_t count,
                    uint8_t packed[PACKED_BLOCK_BYTES])
{
    static const struct spool_record blank;
    const struct spool_record *last[RECORD_KINDS];
    for (size_t kind = 0; kind < RECORD_KINDS; kind++) {
        last[kind] = &blank;
    }
    uint8_t *out = packed;
    for (const struct spool_record *record = records; record < records + count; record++) {
        const struct spool_record *before = last[record->kind];
        last[record->kind] = record;
        uint8_t *head = out;
        unsigned changes = 0;
        out += 2;

#pragma GCC unroll 8
        for (unsigned i = 0; i < WORDS; i++) {
            uint32_t word = word_of(record, i);
            if (word != word_of(before, i)) {
                memcpy(out, &word, sizeof word);
                out += sizeof word;
                changes |= 1U << i;
            }
        }
        head[0] = record->kind;
        head[1] = (uint8_t)changes;
    }
    return (size_t)(out - packed);
}

bool records_unpack(const uint8_t *packed, size_t bytes,
                    struct spool_record records[SPOOL_BLOCK_RECORDS], size_t *count)
{
    static const struct spool_record blank;
    const struct spool_record *last[RECORD_KINDS] = {0};
    const uint8_t *end = packed + bytes;
    struct spool_record *record = records;
    for (; packed < end; record++) {
        if (end - packed < 2 || packed[0] >= RECORD_KINDS ||
            record == records + SPOOL_BLOCK_RECORDS) {
            return false;
        }
        *record = last[packed[0]] ? *last[packed[0]] : blank;
        last[packed[0]] = record;
        unsigned changes = packed[1];
        for (packed += 2; changes; changes &= changes - 1, packed += sizeof(uint32_t)) {
            if ((size_t)(end - packed) < sizeof(uint32_t)) {
                return false;
            }
            memcpy((char *)record + (size_t)__builtin_ctz(changes) * sizeof(uint32_t), packed,
                   sizeof(uint32_t));
        }
    }
    *count = (size_t)(record - records);
    return true;
}
