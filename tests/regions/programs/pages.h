// SPDX-License-Identifier: BSD-3-Clause
// A known number of page faults.
#ifndef WATTIF_TESTS_REGIONS_PAGES_H
#define WATTIF_TESTS_REGIONS_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Call it once beforehand, so that its own code is in memory.
__attribute__((noinline, unused)) static void touch_pages(size_t count)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = count * page_bytes;
    char *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        abort();
    }
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < bytes; at += page_bytes) {
        ((volatile char *)pages)[at] = 1;
    }
    munmap(pages, bytes);
}

#endif
