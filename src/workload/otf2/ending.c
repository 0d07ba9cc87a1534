// SPDX-License-Identifier: BSD-3-Clause
// Looks for the mark with which the OTF2 library ends each file.
#include "workload/otf2/ending.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static const char END_MARK[] = {2, 1};

// Frees `path`.
static uint64_t whole_bytes(char *path)
{
    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    if (file < 0) {
        return UINT64_MAX;
    }
    // Some published archives have a line end after the mark.
    char tail[sizeof END_MARK + 2];
    const off_t tail_bytes = sizeof tail;
    struct stat info;
    bool is_whole = fstat(file, &info) == 0 && info.st_size >= tail_bytes &&
                    pread(file, tail, sizeof tail, info.st_size - tail_bytes) == tail_bytes;
    close(file);
    size_t end = sizeof tail;
    while (is_whole && end > sizeof END_MARK && (tail[end - 1] == '\n' || tail[end - 1] == '\r')) {
        end--;
    }
    is_whole = is_whole && memcmp(tail + end - sizeof END_MARK, END_MARK, sizeof END_MARK) == 0;
    return is_whole ? (uint64_t)info.st_size : 0;
}

uint64_t ending_of_definitions(const char *stem)
{
    return whole_bytes(text_format("%s.def", stem));
}

uint64_t ending_of_location(const char *stem, uint64_t location, const char *suffix)
{
    return whole_bytes(text_format("%s/%" PRIu64 ".%s", stem, location, suffix));
}
