// SPDX-License-Identifier: BSD-3-Clause
// Decodes bgTrace files, believing no count or index in them.
#include "workload/bigsim/format.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/units.h"
#include "workload/task_graph.h"

enum { HEADER_BYTES = 16, NAME_BYTES = 20, NEWEST_VERSION = 6 };

#define damaged(err, ...) error_set(err, WATTIF_EINPUT, __VA_ARGS__)

// NULL past the end.
static const unsigned char *take(struct bg_file *file, size_t count)
{
    file->is_short |= count > file->size - file->at;
    if (file->is_short) {
        return NULL;
    }
    file->at += count;
    return file->bytes + file->at - count;
}

static inline uint64_t take_bits(struct bg_file *file, size_t count, bool is_big)
{
    const unsigned char *bytes = take(file, count);
    uint64_t bits = 0;
    for (size_t i = 0; bytes && i < count; i++) {
        bits = bits << 8 | bytes[is_big ? i : count - 1 - i];
    }
    return bits;
}

static int32_t take_int(struct bg_file *file)
{
    return (int32_t)take_bits(file, 4, file->has_big_integers);
}

static double take_double(struct bg_file *file)
{
    uint64_t bits = take_bits(file, 8, file->has_big_floats);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Of items that take at least 4 bytes each.
static uint32_t take_count(struct bg_file *file)
{
    uint32_t count = (uint32_t)take_int(file);
    file->is_short |= count > (file->size - file->at) / 4;
    return file->is_short ? 0 : count;
}

static wattif_status read_header(struct bg_file *file, wattif_error *err)
{
    const unsigned char *header = take(file, HEADER_BYTES);
    if (!header || memcmp(header, "\x10\xea\xbd\xf9", 4) != 0) {
        return damaged(err, "it does not start as a BigSim file does");
    }
    // Newer headers have the size of a 128-bit integer before these four bytes.
    const unsigned char *orders = header + (header[9] > 1 ? 10 : 9);
    if (header[6] != 2 || header[7] != 4 || orders[0] > 1 || orders[2] != 8 || orders[3] > 1) {
        return damaged(err, "its header describes numbers of an unknown size or byte order");
    }
    file->has_big_integers = orders[0] == 0;
    file->has_big_floats = orders[3] == 0;
    return WATTIF_OK;
}

wattif_status bg_open(const char *path, struct bg_file *out, wattif_error *err)
{
    *out = (struct bg_file){0};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return damaged(err, "%s", strerror(errno));
    }
    struct stat info;
    wattif_status status = WATTIF_OK;
    if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes == MAP_FAILED) {
            status = error_set(err, WATTIF_ESYSTEM, "%s", strerror(errno));
        } else {
            *out = (struct bg_file){.bytes = bytes, .size = (size_t)info.st_size};
        }
    }
    close(descriptor);
    return status == WATTIF_OK ? read_header(out, err) : status;
}

void bg_close(struct bg_file *file)
{
    if (file->bytes) {
        munmap((void *)file->bytes, file->size);
    }
}

wattif_status bg_read_shape(struct bg_file *file, struct bg_shape *out, wattif_error *err)
{
    out->ranks = (uint32_t)take_int(file);
    take(file, 4 * sizeof(int32_t)); // the grid of nodes, and their communication threads
    out->workers = (uint32_t)take_int(file);
    take(file, 2 * sizeof(int32_t)); // the stack size and the timing method
    out->files = (uint32_t)take_int(file);
    out->version = file->at < file->size ? (uint32_t)take_int(file) : 0;
    if (file->is_short) {
        return damaged(err, "it ends early");
    }
    if (out->ranks == 0 || out->ranks > WORKLOAD_MOST_RANKS) {
        return damaged(err, "it claims %d ranks, and there can be 1 to %s", (int32_t)out->ranks,
                       format_count(WORKLOAD_MOST_RANKS).text);
    }
    if (out->workers == 0 || out->ranks % out->workers != 0 || (int32_t)out->files < 1) {
        return damaged(err, "it claims %u ranks, %d on a node, in %d files", out->ranks,
                       (int32_t)out->workers, (int32_t)out->files);
    }
    if (out->version > NEWEST_VERSION) {
        return damaged(err, "it claims version %d, and the newest known is %d",
                       (int32_t)out->version, NEWEST_VERSION);
    }
    return WATTIF_OK;
}

wattif_status bg_read_index(struct bg_file *file, uint32_t count, wattif_error *err)
{
    int32_t found = take_int(file);
    if (!file->is_short && (uint32_t)found != count) {
        return damaged(err, "it has %d ranks, but by bgTrace it should have %u", found, count);
    }
    return take(file, count * sizeof(int32_t)) ? WATTIF_OK : damaged(err, "it ends early");
}

static bool has_receiver(const struct bg_message *message, const struct bg_shape *shape)
{
    int64_t node =
        message->node <= TO_ALL_BUT ? TO_ALL_BUT - (int64_t)message->node : message->node;
    return node >= TO_ALL && node < shape->ranks / shape->workers &&
           (shape->workers == 1 || message->worker < (int32_t)shape->workers);
}

static wattif_status read_messages(struct bg_file *file, const struct bg_shape *shape,
                                   struct bg_timeline *out, wattif_error *err)
{
    for (uint32_t left = take_count(file); left > 0 && !file->is_short; left--) {
        struct bg_message message;
        message.id = take_int(file);
        message.node = take_int(file);
        take(file, 2 * sizeof(double)); // when it was sent and received
        message.worker = (int16_t)take_bits(file, 2, file->has_big_integers);
        message.bytes = (uint32_t)take_int(file);
        take(file, shape->version > 0 ? sizeof(int32_t) : 0); // its group
        if (message.bytes > INT32_MAX || !has_receiver(&message, shape)) {
            return damaged(err, "it sends %d bytes to worker %d of node %d, which cannot be",
                           (int32_t)message.bytes, message.worker, message.node);
        }
        if (!ARRAY_PUSH(out->messages, message)) {
            return error_no_memory(err);
        }
    }
    return WATTIF_OK;
}

static wattif_status read_notes(struct bg_file *file, struct bg_timeline *out, wattif_error *err)
{
    for (uint32_t left = take_count(file); left > 0 && !file->is_short; left--) {
        struct bg_note note = {.kind = (enum bg_note_kind)take_bits(file, 1, false)};
        take(file, sizeof(double));
        uint32_t length = (uint32_t)take_int(file);
        if (note.kind == BG_PROJECTION) {
            continue;
        }
        note.text = (const char *)take(file, length);
        if ((note.kind != BG_PRINT && note.kind != BG_MARK) || !note.text ||
            !memchr(note.text, '\0', length)) {
            return damaged(err, "it has an annotation that cannot be read");
        }
        if (!ARRAY_PUSH(out->notes, note)) {
            return error_no_memory(err);
        }
    }
    return WATTIF_OK;
}

static wattif_status read_dependencies(struct bg_file *file, struct bg_timeline *out,
                                       wattif_error *err)
{
    for (uint32_t left = take_count(file); left > 0; left--) {
        uint32_t earlier = (uint32_t)take_int(file);
        if (earlier >= out->tasks.count) {
            return damaged(err, "it depends on task %d, which is not an earlier one",
                           (int32_t)earlier);
        }
        if (!ARRAY_PUSH(out->dependencies, earlier)) {
            return error_no_memory(err);
        }
    }
    take(file, take_count(file) * sizeof(int32_t)); // the same links, seen from the other end
    return WATTIF_OK;
}

static struct bg_task take_fixed_part(struct bg_file *file, uint32_t version)
{
    struct bg_task task = {0};
    take(file, 2 * sizeof(int32_t)); // the handler, and the task's own index
    task.sender = take_int(file);
    task.message_id = take_int(file);
    take(file, (version >= 6 ? 6 : 0) + (version >= 4 ? 2 : 0)); // the MPI call and entry method
    take(file, 3 * sizeof(double));                              // when it arrived and started
    task.seconds = take_double(file);
    task.end_seconds = take_double(file);
    task.is_start = take_bits(file, 1, false) & 1;
    const unsigned char *name = take(file, NAME_BYTES);
    if (name) {
        memcpy(task.name, name, NAME_BYTES);
    }
    take(file, (version >= 3 ? 4 : version == 2 ? 3 : 0) * sizeof(int32_t)); // the object
    return task;
}

static wattif_status read_task(struct bg_file *file, const struct bg_shape *shape,
                               struct bg_timeline *out, wattif_error *err)
{
    struct bg_task task = take_fixed_part(file, shape->version);
    wattif_status status = read_messages(file, shape, out, err);
    status = status == WATTIF_OK ? read_notes(file, out, err) : status;
    status = status == WATTIF_OK ? read_dependencies(file, out, err) : status;
    if (file->is_short) {
        return damaged(err, "the file ends within it");
    }
    if (status != WATTIF_OK) {
        return status;
    }
    if (task.sender >= (int32_t)shape->ranks) {
        return damaged(err, "it waits for rank %d of %u", task.sender, shape->ranks);
    }
    if (!(fabs(task.seconds) < ps_to_seconds(PS_LIMIT)) || !isfinite(task.end_seconds)) {
        return damaged(err, "it lasts %g s and ends at %g s", task.seconds, task.end_seconds);
    }
    task.messages_end = (uint32_t)out->messages.count;
    task.notes_end = (uint32_t)out->notes.count;
    task.dependencies_end = (uint32_t)out->dependencies.count;
    return ARRAY_PUSH(out->tasks, task) ? WATTIF_OK : error_no_memory(err);
}

wattif_status bg_read_timeline(struct bg_file *file, const struct bg_shape *shape, uint32_t index,
                               struct bg_timeline *out, wattif_error *err)
{
    struct bg_file offsets = *file;
    offsets.at = HEADER_BYTES + (index + 1) * sizeof(int32_t);
    if ((uint32_t)take_int(&offsets) != file->at) {
        return damaged(err, "its tasks do not start where the file's index says");
    }
    out->tasks.count = out->messages.count = out->notes.count = out->dependencies.count = 0;
    uint32_t count = take_count(file);
    for (uint32_t i = 0; i < count; i++) {
        wattif_status status = read_task(file, shape, out, err);
        if (status != WATTIF_OK) {
            error_prefix(err, "task %u: ", i);
            return status;
        }
    }
    return file->is_short ? damaged(err, "the file ends before its tasks do") : WATTIF_OK;
}

void bg_timeline_clear(struct bg_timeline *timeline)
{
    free(timeline->tasks.items);
    free(timeline->messages.items);
    free(timeline->notes.items);
    free(timeline->dependencies.items);
}
