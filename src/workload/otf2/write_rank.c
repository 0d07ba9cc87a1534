// SPDX-License-Identifier: BSD-3-Clause
// Walks one rank's spool file: once for its definitions, then once for each thread's records.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/packing.h"
#include "workload/otf2/write_private.h"

struct rank_file {
    struct writer *writer;
    uint32_t rank;
    int descriptor;
    uint64_t bytes;
    ARRAY(uint8_t) block;
    struct spool_record *records;         // of the block
    ARRAY(struct spool_interval) threads; // the stretch of the file that holds each one's blocks
    struct rank_names names;
};

static wattif_status damaged(const struct rank_file *file, wattif_error *err)
{
    return error_set(err, WATTIF_ESYSTEM,
                     "the spool file of rank %u is damaged; point WATTIF_SPOOL at another disk",
                     file->rank);
}

// False at the end of the file, or at a block that a crash or a full disk has cut short.
static bool peek_block(const struct rank_file *file, uint64_t offset, struct spool_block *block)
{
    return offset + sizeof *block <= file->bytes &&
           pread(file->descriptor, block, sizeof *block, (off_t)offset) == sizeof *block &&
           offset + sizeof *block + block->bytes <= file->bytes;
}

static wattif_status read_block(struct rank_file *file, uint64_t offset,
                                const struct spool_block *block, wattif_error *err)
{
    if (!ARRAY_RESERVE(file->block, (size_t)block->bytes + 1)) {
        return error_no_memory(err);
    }
    ssize_t length =
        pread(file->descriptor, file->block.items, block->bytes, (off_t)(offset + sizeof *block));
    file->block.count = block->bytes;
    return length == (ssize_t)block->bytes ? WATTIF_OK : damaged(file, err);
}

// The take_ functions use the block just read, and return false if it makes no sense.

static bool take_functions(struct rank_file *file)
{
    struct rank_names *names = &file->names;
    struct spool_function *functions = (void *)file->block.items;
    for (size_t i = 0; i < file->block.count / sizeof *functions; i++) {
        functions[i].name[sizeof functions->name - 1] = '\0';
        if (functions[i].role >= ROLE_COUNT) {
            return false;
        }
        file->writer->is_out_of_memory |= !ARRAY_PUSH(names->regions, OTF2_UNDEFINED_REGION) ||
                                          !ARRAY_PUSH(names->functions, functions[i]);
    }
    return true;
}

static bool take_group(struct rank_file *file, uint64_t hash)
{
    struct writer *writer = file->writer;
    struct written_group group = {.size = (uint32_t)(file->block.count / sizeof *group.members)};
    if (group.size == 0 || group.size > writer->job->size) {
        return false;
    }
    group.members = malloc(file->block.count);
    if (!group.members || !ARRAY_PUSH(writer->groups, group)) {
        free(group.members);
        writer->is_out_of_memory = true;
        return true;
    }
    memcpy(group.members, file->block.items, file->block.count);
    writer->is_out_of_memory |= !map_put(&writer->group_by_hash, hash, writer->groups.count);
    return true;
}

static bool take_region(struct rank_file *file, uint64_t key)
{
    writer_define_user_region(file->writer, key, (const char *)file->block.items,
                              file->block.count);
    return file->block.count > 0;
}

static uint32_t reference(const struct map *map, uint64_t key, uint32_t otherwise)
{
    const uint64_t *found = map_find(map, key);
    return found ? (uint32_t)*found : otherwise;
}

static bool take_communicator(struct rank_file *file)
{
    struct writer *writer = file->writer;
    const struct spool_communicator *identity = (const void *)file->block.items;
    if (file->block.count != sizeof *identity) {
        return false;
    }
    OTF2_CommRef fresh = (OTF2_CommRef)writer->communicators.count;
    OTF2_CommRef comm = reference(&writer->communicator_by_key, identity->key, fresh);
    if (comm == fresh) {
        struct written_communicator communicator = {
            .group = reference(&writer->group_by_hash, identity->group, NO_GROUP),
            .remote_group = reference(&writer->group_by_hash, identity->remote_group, NO_GROUP),
            .parent =
                reference(&writer->communicator_by_key, identity->parent, OTF2_UNDEFINED_COMM),
        };
        if (communicator.group == NO_GROUP) {
            return false;
        }
        writer->is_out_of_memory |= !ARRAY_PUSH(writer->communicators, communicator) ||
                                    !map_put(&writer->communicator_by_key, identity->key, comm);
    }
    writer->is_out_of_memory |= !ARRAY_PUSH(file->names.communicators, comm);
    return true;
}

static wattif_status take_definition(struct rank_file *file, uint64_t offset,
                                     const struct spool_block *block, wattif_error *err)
{
    if (block->kind == SPOOL_GROUP && map_find(&file->writer->group_by_hash, block->subject)) {
        return WATTIF_OK;
    }
    wattif_status status = read_block(file, offset, block, err);
    if (status != WATTIF_OK) {
        return status;
    }
    bool is_sound = (block->kind == SPOOL_FUNCTIONS && take_functions(file)) ||
                    (block->kind == SPOOL_GROUP && take_group(file, block->subject)) ||
                    (block->kind == SPOOL_REGION && take_region(file, block->subject)) ||
                    (block->kind == SPOOL_COMMUNICATOR && take_communicator(file));
    return is_sound ? writer_status(file->writer, err) : damaged(file, err);
}

static wattif_status note_records(struct rank_file *file, uint64_t offset, uint64_t thread,
                                  wattif_error *err)
{
    if (thread >= SPOOL_MOST_THREADS) {
        return damaged(file, err);
    }
    if (!ARRAY_RESERVE(file->threads, thread + 1)) {
        return error_no_memory(err);
    }
    file->threads.count = MAX(file->threads.count, thread + 1);
    struct spool_interval *stretch = &file->threads.items[thread];
    *stretch = (struct spool_interval){stretch->from ? stretch->from : offset, offset + 1};
    return WATTIF_OK;
}

static wattif_status survey(struct rank_file *file, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    uint64_t offset = sizeof(struct spool_header);
    for (struct spool_block block; status == WATTIF_OK && peek_block(file, offset, &block);
         offset += sizeof block + block.bytes) {
        status = block.kind == SPOOL_RECORDS ? note_records(file, offset, block.subject, err)
                                             : take_definition(file, offset, &block, err);
    }
    bool is_final = file->writer->job->ranks[file->rank].header.state == SPOOL_FINALIZED;
    return status == WATTIF_OK && is_final && offset != file->bytes ? damaged(file, err) : status;
}

static wattif_status copy_records(struct rank_file *file, uint32_t thread,
                                  struct event_stream *stream, wattif_error *err)
{
    struct writer *writer = file->writer;
    struct spool_interval stretch = file->threads.items[thread];
    struct spool_block block;
    for (uint64_t offset = stretch.from; offset < stretch.until;
         offset += sizeof block + block.bytes) {
        if (!peek_block(file, offset, &block)) {
            return damaged(file, err);
        }
        if (block.kind != SPOOL_RECORDS || block.subject != thread) {
            continue;
        }
        wattif_status status = read_block(file, offset, &block, err);
        if (status != WATTIF_OK) {
            return status;
        }
        size_t count = 0;
        if (!records_unpack(file->block.items, block.bytes, file->records, &count) ||
            !stream_write(stream, file->records, count)) {
            return damaged(file, err);
        }
        if (writer->failure || writer->is_out_of_memory) {
            return writer_status(writer, err);
        }
        if (!writer->progress.advance(writer->progress.context, block.bytes)) {
            return error_set(err, WATTIF_ESYSTEM, "interrupted");
        }
    }
    stream_finish(stream);
    return WATTIF_OK;
}

static wattif_status write_thread(struct rank_file *file, uint32_t thread, wattif_error *err)
{
    struct writer *writer = file->writer;
    const struct timeline *timeline = &writer->timeline;
    struct event_stream stream = {
        .writer = writer,
        .names = &file->names,
        .clock = &timeline->clocks.items[timeline->clock_of_rank[file->rank]],
        .events = OTF2_Archive_GetEvtWriter(writer->archive, writer->locations.count),
        .is_main = thread == 0,
    };
    if (!stream.events) {
        return error_no_memory(err);
    }
    wattif_status status =
        thread < file->threads.count ? copy_records(file, thread, &stream, err) : WATTIF_OK;
    if (status != WATTIF_OK) {
        return status;
    }
    struct written_location location = {.rank = file->rank, .thread = thread};
    writer_check(writer, OTF2_EvtWriter_GetNumberOfEvents(stream.events, &location.event_count));
    writer_check(writer, OTF2_Archive_CloseEvtWriter(writer->archive, stream.events));
    writer->is_out_of_memory |= !ARRAY_PUSH(writer->locations, location);
    return writer_status(writer, err);
}

wattif_status write_rank(struct writer *writer, uint32_t rank, wattif_error *err)
{
    const struct spool_rank *source = &writer->job->ranks[rank];
    struct rank_file file = {.writer = writer, .rank = rank, .bytes = source->file_bytes};
    if (!source->path) {
        return write_thread(&file, 0, err); // an empty one
    }
    file.descriptor = open(source->path, O_RDONLY | O_CLOEXEC);
    if (file.descriptor < 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", source->path, strerror(errno));
    }
    file.records = malloc(SPOOL_BLOCK_RECORDS * sizeof *file.records);
    wattif_status status = file.records ? survey(&file, err) : error_no_memory(err);
    for (uint32_t thread = 0; status == WATTIF_OK && thread < MAX(file.threads.count, 1);
         thread++) {
        if (thread == 0 || file.threads.items[thread].from) {
            status = write_thread(&file, thread, err);
        }
    }
    close(file.descriptor);
    unlink(source->path);
    free(file.block.items);
    free(file.records);
    free(file.threads.items);
    free(file.names.functions.items);
    free(file.names.regions.items);
    free(file.names.communicators.items);
    return status;
}
