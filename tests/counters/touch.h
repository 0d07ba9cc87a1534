// SPDX-License-Identifier: BSD-3-Clause
// Work whose page faults are known.
#ifndef WATTIF_TESTS_COUNTERS_TOUCH_H
#define WATTIF_TESTS_COUNTERS_TOUCH_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// One fault for each page, once this code has run before.
__attribute__((no_sanitize_address, noinline)) static void touch_pages(size_t pages)
{
    size_t page_bytes = (size_t)getpagesize();
    size_t bytes = (pages + 1) * page_bytes;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        abort();
    }
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++) {
        ((volatile char *)memory)[i * page_bytes] = 1;
    }
    munmap(memory, bytes);
}

#endif
