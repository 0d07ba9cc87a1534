// SPDX-License-Identifier: BSD-3-Clause
// Opens and closes the archive, and holds the OTF2 library to one chunk of memory for each file.
#include "workload/otf2/write_archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wattif/version.h>

#include "base/text.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/write_private.h"

enum { EVENT_CHUNK_BYTES = 1 << 20, BYTES_PER_MEMBER = 10 };

// Refusing a second chunk makes the library write out the first.
static void *lend_chunk(void *unused, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
                        uint64_t bytes)
{
    (void)unused, (void)type, (void)location;
    if (*chunk) {
        return NULL;
    }
    *chunk = malloc(bytes);
    return *chunk;
}

static void take_chunk_back(void *unused, OTF2_FileType type, OTF2_LocationRef location,
                            void **chunk, bool final)
{
    (void)unused, (void)type, (void)location, (void) final;
    free(*chunk);
    *chunk = NULL;
}

static OTF2_FlushType flush_unless_failed(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                          void *caller, bool final)
{
    (void)type, (void)location, (void)caller, (void) final;
    const struct writer *writer = data;
    return writer->failure ? OTF2_NO_FLUSH : OTF2_FLUSH;
}

wattif_status writer_status(const struct writer *writer, wattif_error *err)
{
    if (writer->is_out_of_memory) {
        return error_no_memory(err);
    }
    if (writer->failure != OTF2_SUCCESS || otf2_complaint() != OTF2_SUCCESS) {
        return error_set(err, WATTIF_ESYSTEM, "%s", otf2_cause(writer->failure));
    }
    return WATTIF_OK;
}

static wattif_status open_archive(struct writer *writer, const char *folder, wattif_error *err)
{
    static const OTF2_MemoryCallbacks memory = {lend_chunk, take_chunk_back};
    static const OTF2_FlushCallbacks flush = {flush_unless_failed, NULL};
    // The group of all ranks must fit in one chunk.
    uint64_t definition_chunk_bytes = OTF2_CHUNK_SIZE_MIN;
    while (definition_chunk_bytes <
           MIN((uint64_t)writer->job->size * BYTES_PER_MEMBER, OTF2_CHUNK_SIZE_MAX)) {
        definition_chunk_bytes *= 2;
    }
    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, ARCHIVE_NAME, OTF2_FILEMODE_WRITE, EVENT_CHUNK_BYTES,
                          definition_chunk_bytes, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    writer->archive = archive;
    writer->attributes = OTF2_AttributeList_New();
    if (!archive || !writer->attributes || !timeline_build(writer->job, &writer->timeline)) {
        return error_no_memory(err);
    }
    writer_check(writer, OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL));
    writer_check(writer, OTF2_Archive_SetFlushCallbacks(archive, &flush, writer));
    writer_check(writer, OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    writer_check(writer, OTF2_Archive_SetCreator(archive, DIALECT_CREATOR " " WATTIF_VERSION));

    const struct archive_summary *summary = writer->summary;
    if (!summary->is_complete) {
        writer_set_property(writer, DIALECT_INCOMPLETE, summary->why_incomplete.text);
    }
    writer_set_property(writer, DIALECT_UNSEEN, summary->unseen);
    writer_check(writer, OTF2_Archive_OpenEvtFiles(archive));
    return writer_status(writer, err);
}

// They are empty, since the events use global references, but readers expect them.
static void write_local_definitions(struct writer *writer)
{
    writer_check(writer, OTF2_Archive_OpenDefFiles(writer->archive));
    for (size_t location = 0; location < writer->locations.count && !writer->failure; location++) {
        OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(writer->archive, location);
        writer_check(writer, definitions ? OTF2_Archive_CloseDefWriter(writer->archive, definitions)
                                         : OTF2_ERROR_MEM_ALLOC_FAILED);
    }
    writer_check(writer, OTF2_Archive_CloseDefFiles(writer->archive));
}

static void close_archive(struct writer *writer)
{
    // After a failed write, OTF2 3.0 would use a buffer that it has freed.
    static OTF2_Archive *volatile abandoned __attribute__((unused));
    if (writer->failure) {
        abandoned = writer->archive;
    } else if (writer->archive) {
        writer_check(writer, OTF2_Archive_Close(writer->archive));
    }
}

static void release(struct writer *writer)
{
    for (size_t i = 0; i < writer->groups.count; i++) {
        free(writer->groups.items[i].members);
    }
    free(writer->groups.items);
    free(writer->regions.items);
    free(writer->communicators.items);
    free(writer->locations.items);
    map_clear(&writer->region_by_name);
    map_clear(&writer->user_region_by_key);
    map_clear(&writer->group_by_hash);
    map_clear(&writer->communicator_by_key);
    timeline_clear(&writer->timeline);
    if (writer->attributes) {
        OTF2_AttributeList_Delete(writer->attributes);
    }
}

wattif_status archive_write(const struct spool_job *job, const struct work_clock *clock,
                            const char *folder, struct archive_progress progress,
                            struct archive_summary *summary, wattif_error *err)
{
    *summary = (struct archive_summary){.ranks = job->size};
    summary->is_complete = spool_job_complete(job, &summary->why_incomplete);
    for (uint32_t rank = 0; rank < job->size && !*summary->unseen; rank++) {
        snprintf(summary->unseen, sizeof summary->unseen, "%s", job->ranks[rank].header.unseen);
    }

    otf2_capture_errors();
    struct writer writer = {.job = job, .progress = progress, .summary = summary, .clock = clock};
    wattif_status status = open_archive(&writer, folder, err);
    for (uint32_t rank = 0; status == WATTIF_OK && rank < job->size; rank++) {
        status = write_rank(&writer, rank, err);
    }
    if (status == WATTIF_OK) {
        writer_check(&writer, OTF2_Archive_CloseEvtFiles(writer.archive));
        write_local_definitions(&writer);
        write_definitions(&writer);
        write_clock(&writer);
    }
    close_archive(&writer);
    status = status == WATTIF_OK ? writer_status(&writer, err) : status;
    release(&writer);
    return status;
}

// The library leaks when it is given anything else.
static bool looks_like_anchor(const char *path)
{
    char start[8] = {0};
    FILE *file = fopen(path, "re");
    bool has_magic =
        file && fread(start, sizeof start, 1, file) == 1 && memcmp(start + 2, "OTF2", 4) == 0;
    if (file) {
        fclose(file);
    }
    return has_magic;
}

bool archive_is_ours(const char *folder)
{
    otf2_capture_errors();
    char *anchor = text_format("%s/" ARCHIVE_NAME ".otf2", folder);
    OTF2_Reader *reader = anchor && looks_like_anchor(anchor) ? OTF2_Reader_Open(anchor) : NULL;
    free(anchor);
    if (!reader) {
        return false;
    }
    char *creator = NULL;
    bool is_ours = OTF2_Reader_GetCreator(reader, &creator) == OTF2_SUCCESS && creator &&
                   text_starts_with(creator, DIALECT_CREATOR " ");
    free(creator);
    OTF2_Reader_Close(reader);
    return is_ours;
}
