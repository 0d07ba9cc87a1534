// SPDX-License-Identifier: BSD-3-Clause
// Checks the two files of a location, and has the library read them.
#include "workload/otf2/events.h"

#include <inttypes.h>

#include "workload/otf2/ending.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/framing.h"
#include "workload/otf2/listener.h"

enum { EVENTS_PER_BATCH = 1 << 18, EMPTY_FILE_BYTES = 20 };

static const char NO_END[] = "it has no end";

static wattif_status damaged(const struct location *location, const char *suffix, const char *cause,
                             wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT,
                     "its file %" PRIu64 ".%s is missing, truncated or damaged (%s); copy or "
                     "record the trace again",
                     location->id, suffix, cause);
}

// They hold the id mappings and clock offsets, without which events read wrongly.
static wattif_status read_local_definitions(const struct event_reading *reading,
                                            const struct location *location, OTF2_EvtReader *events,
                                            wattif_error *err)
{
    uint64_t too_many = ending_of_location(reading->stem, location->id, "def");
    if (too_many == 0) {
        return damaged(location, "def", NO_END, err);
    }
    // The library would clear a whole chunk to open it, and consult it at each event, for nothing.
    if (too_many == EMPTY_FILE_BYTES) {
        OTF2_EvtReader_ApplyMappingTables(events, false);
        OTF2_EvtReader_ApplyClockOffsets(events, false);
        return WATTIF_OK;
    }
    if (!framing_of_local_definitions(reading->reader, reading->stem, location->id)) {
        return damaged(location, "def", FRAMING_FAULT, err);
    }
    OTF2_DefReader *file = OTF2_Reader_GetDefReader(reading->reader, location->id);
    if (!file) {
        const char *cause = otf2_cause(OTF2_ERROR_ENOENT);
        return reading->needs_local_definitions ? damaged(location, "def", cause, err) : WATTIF_OK;
    }
    uint64_t count = 0;
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalDefinitions(reading->reader, file, too_many, &count);
    OTF2_Reader_CloseDefReader(reading->reader, file);
    if (code != OTF2_SUCCESS) {
        return damaged(location, "def", otf2_cause(code), err);
    }
    return count < too_many ? WATTIF_OK : damaged(location, "def", NO_END, err);
}

static wattif_status read_batches(struct listener *listener, const struct location *location,
                                  OTF2_EvtReader *file, uint64_t too_many, wattif_error *err)
{
    struct event_reading *reading = listener->reading;
    uint64_t total = 0;
    for (uint64_t count = EVENTS_PER_BATCH; count == EVENTS_PER_BATCH;) {
        OTF2_ErrorCode code =
            OTF2_Reader_ReadLocalEvents(reading->reader, file, EVENTS_PER_BATCH, &count);
        if (code != OTF2_SUCCESS) {
            return damaged(location, "evt", otf2_cause(code), err);
        }
        total += count;
        if (total >= too_many) {
            return damaged(location, "evt", NO_END, err);
        }
        reading->summary->events += count;
        reading->progress(reading->context, reading->summary->events);
        if (reading->trusts_event_counts && total > location->events) {
            break;
        }
    }
    if (reading->trusts_event_counts && total != location->events) {
        return damaged(location, "evt", "it does not have the number of events announced", err);
    }
    return WATTIF_OK;
}

wattif_status events_read(struct event_reading *reading, const struct location *location,
                          record_sink *sink, void *context, wattif_error *err)
{
    uint64_t too_many = ending_of_location(reading->stem, location->id, "evt");
    if (too_many == 0) {
        return damaged(location, "evt", NO_END, err);
    }
    if (!framing_of_events(reading->reader, reading->stem, location->id)) {
        return damaged(location, "evt", FRAMING_FAULT, err);
    }
    OTF2_EvtReader *file = OTF2_Reader_GetEvtReader(reading->reader, location->id);
    if (!file) {
        const char *cause = otf2_cause(OTF2_ERROR_ENOENT);
        return location->events == 0 && !location->is_main ? WATTIF_OK
                                                           : damaged(location, "evt", cause, err);
    }
    struct listener listener = {.reading = reading,
                                .sink = sink,
                                .context = context,
                                .is_main = location->is_main,
                                .names_regions =
                                    sink && reading->definitions->name_of_region.count > 0};
    OTF2_EvtReaderCallbacks *callbacks = listener_callbacks();
    wattif_status status =
        callbacks ? read_local_definitions(reading, location, file, err) : error_no_memory(err);
    if (status == WATTIF_OK) {
        OTF2_Reader_RegisterEvtCallbacks(reading->reader, file, callbacks, &listener);
        status = read_batches(&listener, location, file, too_many, err);
    }
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    OTF2_Reader_CloseEvtReader(reading->reader, file);

    bool had_memory = listener_end(&listener);
    return status == WATTIF_OK && !had_memory ? error_no_memory(err) : status;
}
