// SPDX-License-Identifier: BSD-3-Clause
// Walks the records of a file. It is a row of chunks, each with a header and then records of a
// type, a length and fields. Most numbers are a byte for their width and then that many bytes.
#include "workload/otf2/framing.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

enum { HEADER_BYTES = 18, LITTLE_ENDIAN_MARK = 0x42, WIDE = 0xff };
enum { END_OF_CHUNK = 0, END_OF_FILE = 2 };
enum { MAPPING_TABLE = 5, STRING = 10, GROUP = 18 };
enum { TIMESTAMP = 5, PROGRAM_BEGIN = 83 };

// These events are one number and have no length: Enter, Leave, four of MPI's requests, OmpFork,
// and three of OpenMP's tasks.
static const bool is_one_number[UINT8_MAX + 1] = {
    [12] = true, [13] = true, [16] = true, [17] = true, [20] = true,
    [21] = true, [24] = true, [28] = true, [29] = true, [30] = true};

struct cursor {
    const unsigned char *at;
    uint64_t left;
    bool is_short; // a read passed the end, and gave zeros
};

static struct cursor take(struct cursor *from, uint64_t bytes)
{
    from->is_short |= bytes > from->left;
    struct cursor taken = {from->at, from->is_short ? 0 : bytes, from->is_short};
    from->at += taken.left;
    from->left -= taken.left;
    return taken;
}

static uint64_t take_fixed(struct cursor *from, uint64_t bytes)
{
    struct cursor taken = take(from, bytes);
    uint64_t number = 0;
    while (taken.left > 0) {
        number = number << 8 | taken.at[--taken.left];
    }
    return number;
}

static uint64_t take_number(struct cursor *from)
{
    uint64_t width = take_fixed(from, 1);
    return width == WIDE ? UINT64_MAX : take_fixed(from, width);
}

static uint64_t take_length(struct cursor *from)
{
    uint64_t length = take_fixed(from, 1);
    return length == WIDE ? take_fixed(from, sizeof length) : length;
}

// A count, of items that take at least a byte each.
static bool list_fits(struct cursor *fields)
{
    uint64_t count = take_number(fields);
    return !fields->is_short && count <= fields->left;
}

static bool definition_fits(uint64_t type, struct cursor fields, bool is_local)
{
    if (type == STRING) {
        take_number(&fields);
        return memchr(fields.at, '\0', fields.left);
    }
    if (type == GROUP) {
        take_number(&fields); // its id
        take_number(&fields); // its name
        take(&fields, 1);
        return list_fits(&fields);
    }
    if (type == MAPPING_TABLE && is_local) {
        take(&fields, 1);
        return list_fits(&fields);
    }
    return !fields.is_short;
}

static bool definitions_fit(struct cursor chunk, bool is_local)
{
    for (uint64_t type; (type = take_fixed(&chunk, 1)) != END_OF_CHUNK && type != END_OF_FILE;) {
        if (!definition_fits(type, take(&chunk, take_length(&chunk)), is_local)) {
            return false;
        }
    }
    return !chunk.is_short;
}

// Only ProgramBegin has a wide count. The library itself finds an event that passes the chunk's
// end.
static bool events_fit(struct cursor chunk)
{
    for (uint64_t type; (type = take_fixed(&chunk, 1)) != END_OF_CHUNK && type != END_OF_FILE;) {
        if (type == TIMESTAMP) {
            take(&chunk, sizeof(OTF2_TimeStamp));
        } else if (is_one_number[type]) {
            uint64_t width = take_fixed(&chunk, 1);
            take(&chunk, width == WIDE ? 0 : width);
        } else {
            struct cursor fields = take(&chunk, take_length(&chunk));
            if (type == PROGRAM_BEGIN) {
                take_number(&fields); // the program's name
                if (!list_fits(&fields)) {
                    return false;
                }
            }
        }
    }
    return true;
}

// The records among the next `bytes` of the file; `at` is NULL if there are none that can be read.
static struct cursor read_chunk(int file, unsigned char *buffer, size_t bytes)
{
    ssize_t length = buffer ? read(file, buffer, bytes) : 0;
    if (length <= HEADER_BYTES || buffer[1] != LITTLE_ENDIAN_MARK) {
        return (struct cursor){0};
    }
    return (struct cursor){buffer + HEADER_BYTES, (uint64_t)length - HEADER_BYTES, false};
}

enum content { GLOBAL_DEFINITIONS, LOCAL_DEFINITIONS, EVENTS };

// Frees `path`.
static bool file_fits(OTF2_Reader *reader, char *path, enum content content)
{
    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    if (file < 0) {
        return true;
    }
    uint64_t event_chunk_bytes = 0;
    uint64_t definition_chunk_bytes = 0;
    OTF2_Reader_GetChunkSize(reader, &event_chunk_bytes, &definition_chunk_bytes);
    uint64_t bytes = content == EVENTS ? event_chunk_bytes : definition_chunk_bytes;
    struct stat info;
    bytes = fstat(file, &info) == 0 ? MIN(bytes, (uint64_t)info.st_size) : 0;
    unsigned char *buffer = malloc(bytes + 1);
    bool fits = true;
    for (struct cursor chunk; fits && (chunk = read_chunk(file, buffer, bytes)).at;) {
        fits = content == EVENTS ? events_fit(chunk)
                                 : definitions_fit(chunk, content == LOCAL_DEFINITIONS);
    }
    free(buffer);
    close(file);
    return fits;
}

bool framing_of_definitions(OTF2_Reader *reader, const char *stem)
{
    return file_fits(reader, text_format("%s.def", stem), GLOBAL_DEFINITIONS);
}

bool framing_of_local_definitions(OTF2_Reader *reader, const char *stem, uint64_t location)
{
    return file_fits(reader, text_format("%s/%" PRIu64 ".def", stem, location), LOCAL_DEFINITIONS);
}

bool framing_of_events(OTF2_Reader *reader, const char *stem, uint64_t location)
{
    return file_fits(reader, text_format("%s/%" PRIu64 ".evt", stem, location), EVENTS);
}
