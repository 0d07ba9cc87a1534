// SPDX-License-Identifier: BSD-3-Clause
// Reading single files out of a zip archive, which may be in the ZIP64 form.
#ifndef WATTIF_STORE_CUBEX_ZIP_H
#define WATTIF_STORE_CUBEX_ZIP_H

#include <stdio.h>

#include "base/array.h"
#include "store/cubex/bytes.h"

struct zip_entry {
    char *name;
    uint64_t offset;
    uint64_t size;
    uint64_t packed_size;
    uint32_t checksum;
    uint16_t method;
    bool is_encrypted;
};

// Zeroed, it is closed.
struct zip {
    FILE *file;
    ARRAY(struct zip_entry) entries;
};

// Errors do not name the file, and the caller frees the outputs even after one.
wattif_status zip_open(const char *path, struct zip *zip, wattif_error *err);
wattif_status zip_read(const struct zip *zip, const struct zip_entry *entry, struct bytes *out,
                       wattif_error *err);
void zip_close(struct zip *zip);

#endif
