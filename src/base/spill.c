// SPDX-License-Identifier: BSD-3-Clause
// Scratch space behind a direct-mapped page cache.
#include "base/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/array.h"
#include "base/host.h"
#include "base/text.h"

enum { PAGE_BYTES = 4096, CACHED_PAGES = 2048, FIRST_ADDRESS = 64 };

struct spill {
    uint64_t end;
    uint64_t file_pages;
    int file;
    int failure; // an errno
    // Frame f holds page f + lap[f] * CACHED_PAGES.
    uint64_t lap[CACHED_PAGES];
    bool dirty[CACHED_PAGES];
    _Alignas(uint64_t) char frames[CACHED_PAGES][PAGE_BYTES];
};

// They spare most page faults. The first frames do without, so that a small spill stays small.
static void ask_for_huge_pages(struct spill *spill)
{
    enum { SMALL_FRAMES = 64, HUGE_PAGE_BYTES = 2 << 20 };
    char *start = spill->frames[SMALL_FRAMES];
    size_t skipped = -(uintptr_t)start % HUGE_PAGE_BYTES;
    size_t bytes = sizeof spill->frames - SMALL_FRAMES * sizeof spill->frames[0] - skipped;
    madvise(start + skipped, bytes - bytes % HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

struct spill *spill_create(void)
{
    // Frames that are never touched cost no memory.
    struct spill *spill = calloc(1, sizeof *spill);
    if (spill) {
        spill->file = -1;
        spill->end = FIRST_ADDRESS;
        ask_for_huge_pages(spill);
    }
    return spill;
}

void spill_destroy(struct spill *spill)
{
    if (spill && spill->file >= 0) {
        close(spill->file);
    }
    free(spill);
}

uint64_t spill_allocate(struct spill *spill, uint64_t size)
{
    uint64_t address = spill->end;
    spill->end += size;
    return address;
}

static bool open_file(struct spill *spill)
{
    char *path = text_format("%s/wattif-XXXXXX", host_temporary_folder());
    spill->file = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (spill->file >= 0) {
        unlink(path);
    } else {
        spill->failure = errno;
    }
    free(path);
    return spill->file >= 0;
}

static void write_back(struct spill *spill, size_t frame)
{
    if (spill->failure || (spill->file < 0 && !open_file(spill))) {
        return;
    }
    uint64_t page = frame + spill->lap[frame] * CACHED_PAGES;
    ssize_t done = pwrite(spill->file, spill->frames[frame], PAGE_BYTES, (off_t)page * PAGE_BYTES);
    if (done != PAGE_BYTES) {
        spill->failure = done < 0 ? errno : ENOSPC;
    }
    spill->file_pages = MAX(spill->file_pages, page + 1);
}

static void load(struct spill *spill, size_t frame, uint64_t page)
{
    if (spill->dirty[frame]) {
        write_back(spill, frame);
    }
    spill->lap[frame] = page / CACHED_PAGES;
    spill->dirty[frame] = false;
    if (page < spill->file_pages && !spill->failure) {
        ssize_t done =
            pread(spill->file, spill->frames[frame], PAGE_BYTES, (off_t)page * PAGE_BYTES);
        if (done == PAGE_BYTES) {
            return;
        }
        spill->failure = done < 0 ? errno : EIO;
    }
    memset(spill->frames[frame], 0, PAGE_BYTES);
}

static size_t frame_of(struct spill *spill, uint64_t page)
{
    size_t frame = page % CACHED_PAGES;
    if (spill->lap[frame] != page / CACHED_PAGES) {
        load(spill, frame, page);
    }
    return frame;
}

// Here and in spill_read, GCC would turn memcpy into a string instruction that is slow to start.
void spill_write(struct spill *spill, uint64_t address, const void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        size_t offset = (address + done) % PAGE_BYTES;
        size_t frame = frame_of(spill, (address + done) / PAGE_BYTES);
        part = MIN(size - done, PAGE_BYTES - offset);
        memmove(spill->frames[frame] + offset, (const char *)data + done, part);
        spill->dirty[frame] = true;
    }
}

void spill_read(struct spill *spill, uint64_t address, void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        size_t offset = (address + done) % PAGE_BYTES;
        size_t frame = frame_of(spill, (address + done) / PAGE_BYTES);
        part = MIN(size - done, PAGE_BYTES - offset);
        memmove((char *)data + done, spill->frames[frame] + offset, part);
    }
    if (spill->failure) {
        memset(data, 0, size);
    }
}

const void *spill_peek(const struct spill *spill, uint64_t address, size_t size)
{
    uint64_t page = address / PAGE_BYTES;
    size_t offset = address % PAGE_BYTES;
    size_t frame = page % CACHED_PAGES;
    bool is_cached = spill->lap[frame] == page / CACHED_PAGES && size <= PAGE_BYTES - offset;
    return is_cached && !spill->failure ? spill->frames[frame] + offset : NULL;
}

wattif_status spill_check(const struct spill *spill, wattif_error *err)
{
    if (!spill->failure) {
        return WATTIF_OK;
    }
    return error_set(err, WATTIF_ESYSTEM,
                     "cannot keep a scratch file in %s: %s; set TMPDIR to a folder with room",
                     host_temporary_folder(), strerror(spill->failure));
}
