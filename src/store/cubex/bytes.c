// SPDX-License-Identifier: BSD-3-Clause
// Whole files in memory, unpacked within a limit.
#include "store/cubex/bytes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { GZIP_LEAST_BYTES = 18, DEFLATE_BEST_RATIO = 1032 };

wattif_status bytes_allocate(uint64_t size, struct bytes *out, wattif_error *err)
{
    if (size > BYTES_MOST) {
        return error_set(err, WATTIF_EINPUT, "it is larger than the limit of 1 GiB");
    }
    *out = (struct bytes){malloc(size + 1), size};
    return out->data ? WATTIF_OK : error_no_memory(err);
}

wattif_status bytes_read_file(const char *path, struct bytes *out, wattif_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
    }
    if (!S_ISREG(about.st_mode)) {
        return error_set(err, WATTIF_EINPUT, "it is not a plain file");
    }
    FILE *file = fopen(path, "re");
    if (!file) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
    }
    wattif_status status = bytes_allocate((uint64_t)about.st_size, out, err);
    if (status == WATTIF_OK && fread(out->data, 1, out->size, file) != out->size) {
        status = error_set(err, WATTIF_EINPUT, "it cannot be read to its end");
    }
    fclose(file);
    return status;
}

bool bytes_are_gzip(struct bytes bytes)
{
    return bytes.size >= GZIP_LEAST_BYTES && bytes.data[0] == 0x1f && bytes.data[1] == 0x8b;
}

// The stream ends with its unpacked size, so a huge one is refused before any work.
wattif_status bytes_gunzip(struct bytes packed, struct bytes *out, wattif_error *err)
{
    uint64_t size = bytes_number(packed.data + packed.size - 4, 4, false);
    if (size / DEFLATE_BEST_RATIO <= packed.size) {
        if (size > BYTES_MOST) {
            return error_set(err, WATTIF_EINPUT,
                             "it is cut short, or unpacks to more than the limit of 1 GiB");
        }
        wattif_status status = bytes_allocate(size, out, err);
        if (status != WATTIF_OK || bytes_inflate(packed, WRAPPED_GZIP, *out)) {
            return status;
        }
    }
    return error_set(err, WATTIF_EINPUT, "its gzip stream is damaged or cut short");
}

bool bytes_inflate(struct bytes packed, enum wrapping wrapping, struct bytes out)
{
    static const int window_bits[] = {
        [WRAPPED_BARE] = -MAX_WBITS, [WRAPPED_ZLIB] = MAX_WBITS, [WRAPPED_GZIP] = MAX_WBITS + 16};
    z_stream stream = {.next_in = packed.data,
                       .avail_in = (uInt)packed.size,
                       .next_out = out.data,
                       .avail_out = (uInt)out.size};
    if (inflateInit2(&stream, window_bits[wrapping]) != Z_OK) {
        return false;
    }
    bool is_sound = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return is_sound;
}
