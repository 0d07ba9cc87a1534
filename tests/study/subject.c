// SPDX-License-Identifier: BSD-3-Clause
// subject SIZE: touches 4,000 pages in one region, and computes in proportion to SIZE in another.
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wattif/wattif.h>

enum { PAGES = 4000, STEPS_PER_SIZE = 1000000 };

int main(int argc, char **argv)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    char *memory =
        mmap(NULL, PAGES * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (argc != 2 || memory == MAP_FAILED) {
        return EXIT_FAILURE;
    }
    madvise(memory, PAGES * page_bytes, MADV_NOHUGEPAGE);
    wattif_region_begin("touch");
    for (size_t i = 0; i < PAGES; i++) {
        memory[i * page_bytes] = 1;
    }
    wattif_region_end("touch");

    long steps = strtol(argv[1], NULL, 10) * STEPS_PER_SIZE;
    wattif_region_begin("solve");
    wattif_region_begin("step");
    for (volatile long i = 0; i < steps; i++) {
    }
    wattif_region_end("step");
    wattif_region_end("solve");
    return EXIT_SUCCESS;
}
