// SPDX-License-Identifier: BSD-3-Clause
// A .cubex profile; or its anchor and the index and data of two metrics, which are packed here.
#include <stdio.h>
#include <string.h>

#include "fuzz/harness.h"
#include "fuzz/runs.h"

enum { TAR_BLOCK = 512, TAR_SIZE_AT = 124 };

static const char *save_as_tar(struct input input)
{
    static const char *const members[] = {"anchor.xml", "0.index", "0.data", "1.index", "1.data"};
    char *tar = calloc(input.size + 2 * TAR_BLOCK * COUNT_OF(members), 1);
    require(tar, "out of memory");
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(members) && input.size > 0; i++) {
        struct input part = input_part(&input);
        snprintf(tar + size, TAR_SIZE_AT, "%s", members[i]);
        snprintf(tar + size + TAR_SIZE_AT, TAR_BLOCK - TAR_SIZE_AT, "%011zo", part.size);
        memcpy(tar + size + TAR_BLOCK, part.data, part.size);
        size += TAR_BLOCK + CEIL_DIV(part.size, TAR_BLOCK) * TAR_BLOCK;
    }
    const char *path = input_save((struct input){(uint8_t *)tar, size}, "profile.cubex");
    free(tar);
    return path;
}

wattif_status fuzz_cubex(struct input input, wattif_error *err)
{
    bool is_unpacked = input.size > 0 && *input.data == '<';
    const char *path = is_unpacked ? save_as_tar(input) : input_save(input, "profile.cubex");
    struct cubex profile = {0};
    wattif_status status = cubex_open_file(path, &profile, err);
    status = status == WATTIF_OK ? read_metrics(&profile, err) : status;
    cubex_clear(&profile);
    struct run run = {0};
    status = status == WATTIF_OK ? cubex_as_run(path, &run, err) : status;
    run_clear(&run);
    return status;
}
