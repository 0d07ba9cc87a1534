// SPDX-License-Identifier: BSD-3-Clause
// Noise in a file system: writing a nameless file and reading it back, past the page cache.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <linux/magic.h>

#include "base/files.h"
#include "base/random.h"
#include "base/units.h"
#include "noise/kind.h"

enum { TRANSFER_BYTES = 1 << 20, WRITERS = 2 };

static size_t default_bytes(size_t cache_bytes)
{
    (void)cache_bytes;
    return 64 * NOISE_MIB;
}

static int open_nameless(const char *folder)
{
    int file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file < 0) { // NFS and Lustre lack O_TMPFILE
        struct path name = path_join(folder, ".wattif-noise-XXXXXX");
        if ((file = mkostemp(name.text, O_CLOEXEC)) >= 0) {
            unlink(name.text);
        }
    }
    return file;
}

static wattif_status prepare(struct noise_tool *tool, wattif_error *err)
{
    struct statfs system;
    if ((tool->file = open_nameless(tool->folder)) < 0 || fstatfs(tool->file, &system) != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "cannot write in '%s': %s; choose another with folder=", tool->folder,
                         strerror(errno));
    }
    double room = (double)system.f_bavail * (double)system.f_bsize / 4;
    room = system.f_type == TMPFS_MAGIC && room > 0x1p30 ? 0x1p30 : room;
    if ((double)tool->most_bytes * WRITERS > room) {
        return error_set(err, WATTIF_EINPUT,
                         "each file may take %s in '%s'; give a smaller size, or another folder=",
                         format_bytes(room / WRITERS).text, tool->folder);
    }
    uint64_t *words = tool->buffer = malloc(TRANSFER_BYTES);
    struct random random = {0}; // so that no file system can compress it
    for (size_t i = 0; words && i < TRANSFER_BYTES / sizeof *words; i++) {
        words[i] = random_next(&random);
    }
    return words ? WATTIF_OK : error_no_memory(err);
}

static wattif_status transfer(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                              wattif_error *err)
{
    (void)seconds;
    uint64_t blocks = bytes / TRANSFER_BYTES;
    uint64_t turn = tool->position++ % (2 * blocks);
    off_t offset = (off_t)(turn % blocks * TRANSFER_BYTES);
    ssize_t moved = turn < blocks ? pwrite(tool->file, tool->buffer, TRANSFER_BYTES, offset)
                                  : pread(tool->file, tool->buffer, TRANSFER_BYTES, offset);
    if (moved < 0 || (turn < blocks && fdatasync(tool->file) != 0)) {
        return error_set(err, WATTIF_ESYSTEM, "in '%s': %s", tool->folder, strerror(errno));
    }
    posix_fadvise(tool->file, offset, TRANSFER_BYTES, POSIX_FADV_DONTNEED);
    *done = (uint64_t)moved;
    return WATTIF_OK;
}

const struct noise_kind noise_io = {
    .name = "io",
    .letter = 'I',
    .metric = "noise_io_bytes_per_second",
    .counts_bytes = true,
    .most_workers = WRITERS,
    .least_bytes = TRANSFER_BYTES,
    .most_bytes = 0x1p36,
    .default_bytes = default_bytes,
    .prepare = prepare,
    .work = transfer,
};
