// SPDX-License-Identifier: BSD-3-Clause
// Reading single files out of a zip archive.
#include "store/cubex/zip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// The fixed sizes of the records.
enum { END_BYTES = 22, LOCATOR_BYTES = 20, END64_BYTES = 56, ENTRY_BYTES = 46, LOCAL_BYTES = 30 };
enum { MOST_COMMENT_BYTES = 65535, FIELD_ZIP64 = 1, STORED = 0, DEFLATED = 8 };

static uint64_t field(const unsigned char *record, size_t offset, size_t width)
{
    return bytes_number(record + offset, width, false);
}

static bool read_at(const struct zip *zip, uint64_t offset, void *to, size_t size)
{
    return offset <= INT64_MAX && fseeko(zip->file, (off_t)offset, SEEK_SET) == 0 &&
           fread(to, 1, size, zip->file) == size;
}

static bool find_directory(const struct zip *zip, uint64_t *offset, uint64_t *size)
{
    unsigned char tail[LOCATOR_BYTES + END_BYTES + MOST_COMMENT_BYTES];
    off_t file_size = fseeko(zip->file, 0, SEEK_END) == 0 ? ftello(zip->file) : 0;
    size_t length = MIN((size_t)file_size, sizeof tail);
    if (file_size < END_BYTES || !read_at(zip, (uint64_t)file_size - length, tail, length)) {
        return false;
    }
    size_t at = length - END_BYTES;
    while (memcmp(tail + at, "PK\5\6", 4) != 0) {
        if (at-- == 0) {
            return false;
        }
    }
    *size = field(tail, at + 12, 4);
    *offset = field(tail, at + 16, 4);
    if (at >= LOCATOR_BYTES && memcmp(tail + at - LOCATOR_BYTES, "PK\6\7", 4) == 0) {
        unsigned char end[END64_BYTES];
        if (!read_at(zip, field(tail, at - LOCATOR_BYTES + 8, 8), end, sizeof end)) {
            return false;
        }
        *size = field(end, 40, 8);
        *offset = field(end, 48, 8);
    }
    return *size <= (uint64_t)file_size;
}

// Numbers too large for their place follow in an extra field, in this order.
static void widen(struct zip_entry *entry, const unsigned char *extra, size_t length)
{
    uint64_t *numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t at = 0; at + 4 <= length; at += 4 + field(extra, at + 2, 2)) {
        size_t next = at + 4;
        for (size_t i = 0; field(extra, at, 2) == FIELD_ZIP64 && i < COUNT_OF(numbers); i++) {
            if (*numbers[i] == UINT32_MAX && next + 8 <= length) {
                *numbers[i] = field(extra, next, 8);
                next += 8;
            }
        }
    }
}

static wattif_status damaged(wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT, "the zip archive is damaged");
}

static wattif_status list_entries(struct zip *zip, struct bytes directory, wattif_error *err)
{
    for (size_t at = 0; at + ENTRY_BYTES <= directory.size;) {
        const unsigned char *record = directory.data + at;
        size_t name_length = field(record, 28, 2);
        size_t extra_length = field(record, 30, 2);
        at += ENTRY_BYTES + name_length + extra_length + field(record, 32, 2);
        if (memcmp(record, "PK\1\2", 4) != 0 || at > directory.size) {
            return damaged(err);
        }
        struct zip_entry entry = {.name = strndup((const char *)record + ENTRY_BYTES, name_length),
                                  .is_encrypted = field(record, 8, 2) & 1,
                                  .method = (uint16_t)field(record, 10, 2),
                                  .checksum = (uint32_t)field(record, 16, 4),
                                  .packed_size = field(record, 20, 4),
                                  .size = field(record, 24, 4),
                                  .offset = field(record, 42, 4)};
        widen(&entry, record + ENTRY_BYTES + name_length, extra_length);
        if (!entry.name || !ARRAY_PUSH(zip->entries, entry)) {
            free(entry.name);
            return error_no_memory(err);
        }
    }
    return WATTIF_OK;
}

static wattif_status read_part(const struct zip *zip, uint64_t offset, uint64_t size,
                               struct bytes *out, wattif_error *err)
{
    wattif_status status = bytes_allocate(size, out, err);
    return status != WATTIF_OK || read_at(zip, offset, out->data, size) ? status : damaged(err);
}

wattif_status zip_open(const char *path, struct zip *zip, wattif_error *err)
{
    zip->file = fopen(path, "re");
    if (!zip->file) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
    }
    uint64_t offset = 0;
    uint64_t size = 0;
    if (!find_directory(zip, &offset, &size)) {
        return error_set(err, WATTIF_EINPUT,
                         "it is neither a folder nor a whole zip archive; unpack other archives");
    }
    struct bytes directory = {0};
    wattif_status status = read_part(zip, offset, size, &directory, err);
    if (status == WATTIF_OK) {
        status = list_entries(zip, directory, err);
    }
    free(directory.data);
    return status;
}

wattif_status zip_read(const struct zip *zip, const struct zip_entry *entry, struct bytes *out,
                       wattif_error *err)
{
    if (entry->is_encrypted || (entry->method != STORED && entry->method != DEFLATED)) {
        return error_set(err, WATTIF_EINPUT, "it is encrypted or not deflated; unzip it first");
    }
    unsigned char local[LOCAL_BYTES];
    if (!read_at(zip, entry->offset, local, sizeof local) || memcmp(local, "PK\3\4", 4) != 0) {
        return damaged(err);
    }
    uint64_t start = entry->offset + LOCAL_BYTES + field(local, 26, 2) + field(local, 28, 2);
    struct bytes packed = {0};
    bool is_stored = entry->method == STORED;
    wattif_status status = is_stored ? WATTIF_OK : bytes_allocate(entry->size, out, err);
    if (status == WATTIF_OK) {
        status = read_part(zip, start, entry->packed_size, is_stored ? out : &packed, err);
    }
    if (status == WATTIF_OK && !((is_stored || bytes_inflate(packed, WRAPPED_BARE, *out)) &&
                                 crc32(0, out->data, (uInt)out->size) == entry->checksum)) {
        status = damaged(err);
    }
    free(packed.data);
    return status;
}

void zip_close(struct zip *zip)
{
    if (zip->file) {
        fclose(zip->file);
    }
    for (size_t i = 0; i < zip->entries.count; i++) {
        free(zip->entries.items[i].name);
    }
    free(zip->entries.items);
    *zip = (struct zip){0};
}
