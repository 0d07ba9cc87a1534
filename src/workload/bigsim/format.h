// SPDX-License-Identifier: BSD-3-Clause
// The bytes of BigSim's bgTrace files, as Charm++ writes them.
#ifndef WATTIF_WORKLOAD_BIGSIM_FORMAT_H
#define WATTIF_WORKLOAD_BIGSIM_FORMAT_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

struct bg_file {
    const unsigned char *bytes;
    size_t size;
    size_t at;
    bool has_big_integers;
    bool has_big_floats;
    bool is_short; // a read passed the end, and gave zeros
};

// What the summary file says.
struct bg_shape {
    uint32_t ranks;
    uint32_t workers; // on each node
    uint32_t files;
    uint32_t version;
};

struct bg_message {
    int32_t id;
    int32_t node;
    int32_t worker;
    uint32_t bytes;
};

enum bg_note_kind { BG_PROJECTION = 1, BG_PRINT, BG_MARK };

struct bg_note {
    enum bg_note_kind kind;
    const char *text; // in the open file
};

// The `*_end` fields are indices in the timeline's arrays. A task's items follow those of the
// task before it.
struct bg_task {
    int32_t sender; // of the message that starts it; negative if there is none
    int32_t message_id;
    double seconds;
    double end_seconds;
    bool is_start;
    char name[21];
    uint32_t messages_end;
    uint32_t notes_end;
    uint32_t dependencies_end;
};

struct bg_timeline {
    ARRAY(struct bg_task) tasks;
    ARRAY(struct bg_message) messages;
    ARRAY(struct bg_note) notes;
    ARRAY(uint32_t) dependencies; // earlier tasks
};

// Errors do not name the file. The caller closes it, even after a failure.
wattif_status bg_open(const char *path, struct bg_file *out, wattif_error *err);
void bg_close(struct bg_file *file);

wattif_status bg_read_shape(struct bg_file *file, struct bg_shape *out, wattif_error *err);

// Checks that a data file has `count` timelines, and goes to the first.
wattif_status bg_read_index(struct bg_file *file, uint32_t count, wattif_error *err);

// Reads the next timeline, which is number `index` of the file, into arrays that are reused.
// Every rank, node, worker and task that it names exists.
wattif_status bg_read_timeline(struct bg_file *file, const struct bg_shape *shape, uint32_t index,
                               struct bg_timeline *out, wattif_error *err);
void bg_timeline_clear(struct bg_timeline *timeline);

#endif
