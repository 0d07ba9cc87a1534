// SPDX-License-Identifier: BSD-3-Clause
// Merges a rank's threads. Each open event reader holds a whole chunk, so they are read in turn
// into scratch space and merged from there.
#include "workload/otf2/threads.h"

struct stream {
    uint64_t address;
    uint64_t end;
    struct record head;
};

static void translate(void *translator, const struct record *record)
{
    translator_feed(translator, 0, record);
}

static void keep(void *spill, const struct record *record)
{
    spill_append(spill, record, sizeof *record);
}

// MPI_Finalize ends the rank, so whatever another thread did in the same tick comes first.
static bool precedes(const struct record *a, const struct record *b)
{
    return a->ticks < b->ticks || (a->ticks == b->ticks && b->called.class == CALL_FINALIZE);
}

static void merge(struct spill *spill, struct stream *streams, size_t count,
                  struct translator *translator)
{
    for (size_t i = 0; i < count; i++) {
        spill_read(spill, streams[i].address, &streams[i].head, sizeof(struct record));
    }
    for (;;) {
        struct stream *first = NULL;
        for (struct stream *stream = streams; stream < streams + count; stream++) {
            if (stream->address < stream->end &&
                (!first || precedes(&stream->head, &first->head))) {
                first = stream;
            }
        }
        if (!first) {
            return;
        }
        translator_feed(translator, (size_t)(first - streams), &first->head);
        first->address += sizeof(struct record);
        spill_read(spill, first->address, &first->head, sizeof(struct record));
    }
}

static wattif_status read_merged(struct event_reading *reading, struct translator *translator,
                                 const struct location *locations, size_t count, wattif_error *err)
{
    struct spill *spill = spill_create();
    struct stream *streams = calloc(count, sizeof *streams);
    wattif_status status = spill && streams ? WATTIF_OK : error_no_memory(err);
    size_t used = 0;
    for (size_t i = 0; status == WATTIF_OK && i < count; i++) {
        streams[used].address = spill_allocate(spill, 0);
        status =
            events_read(reading, &locations[i], locations[i].is_thread ? keep : NULL, spill, err);
        streams[used].end = spill_allocate(spill, 0);
        used += streams[used].end > streams[used].address;
    }
    if (status == WATTIF_OK) {
        merge(spill, streams, used, translator);
        status = spill_check(spill, err);
    }
    free(streams);
    spill_destroy(spill);
    return status;
}

wattif_status threads_read(struct event_reading *reading, struct translator *translator,
                           const struct location *locations, size_t count, wattif_error *err)
{
    translator_begin_rank(translator, locations->rank, count);
    wattif_status status = count == 1 ? events_read(reading, locations, translate, translator, err)
                                      : read_merged(reading, translator, locations, count, err);
    translator_end_rank(translator);
    return status;
}
