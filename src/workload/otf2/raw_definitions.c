// SPDX-License-Identifier: BSD-3-Clause
// Collects global definitions from the OTF2 library. They may come in any order, so no reference
// is followed here.
#include "workload/otf2/raw_definitions.h"

#include <stdlib.h>
#include <string.h>

#include "workload/otf2/ending.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/framing.h"

// The library fixes the callbacks' parameters.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static OTF2_CallbackCode kept(bool had_memory)
{
    return had_memory ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date)
{
    struct raw_definitions *raw = data;
    raw->ticks_per_second = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    struct raw_definitions *raw = data;
    char *copy = strdup(text);
    if (!copy || !ARRAY_PUSH(raw->strings, copy)) {
        free(copy);
        return kept(false);
    }
    return kept(map_put(&raw->string_at, id, raw->strings.count - 1));
}

static OTF2_CallbackCode on_tree_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                      OTF2_StringRef class, OTF2_SystemTreeNodeRef parent)
{
    struct raw_definitions *raw = data;
    return kept(map_put(&raw->tree_nodes, id, (uint64_t) class << 32 | parent));
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef parent,
                                    OTF2_LocationGroupRef creator)
{
    struct raw_definitions *raw = data;
    return kept(map_put(&raw->processes, id, parent));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef process)
{
    struct raw_definitions *raw = data;
    return kept(ARRAY_PUSH(raw->locations, (struct raw_location){id, events, process, type}));
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    struct raw_definitions *raw = data;
    return kept(ARRAY_PUSH(raw->regions, (struct raw_named){id, name}));
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t size, const uint64_t *members)
{
    struct raw_definitions *raw = data;
    if (paradigm != OTF2_PARADIGM_MPI) {
        return OTF2_CALLBACK_SUCCESS;
    }
    uint64_t *copy = calloc((size_t)size + 1, sizeof *copy);
    if (!copy || !ARRAY_PUSH(raw->groups, (struct raw_group){id, type, flags, size, copy})) {
        free(copy);
        return kept(false);
    }
    for (uint32_t i = 0; i < size; i++) {
        copy[i] = members[i];
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    struct raw_definitions *raw = data;
    struct raw_communicator communicator = {id, group, OTF2_UNDEFINED_GROUP};
    return kept(ARRAY_PUSH(raw->communicators, communicator));
}

static OTF2_CallbackCode on_intercommunicator(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                              OTF2_GroupRef a, OTF2_GroupRef b, OTF2_CommRef bridge,
                                              OTF2_CommFlag flags)
{
    struct raw_definitions *raw = data;
    return kept(ARRAY_PUSH(raw->communicators, (struct raw_communicator){id, a, b}));
}

static OTF2_CallbackCode on_parameter(void *data, OTF2_ParameterRef id, OTF2_StringRef name,
                                      OTF2_ParameterType type)
{
    struct raw_definitions *raw = data;
    return kept(ARRAY_PUSH(raw->parameters, (struct raw_named){id, name}));
}

static OTF2_CallbackCode on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type)
{
    struct raw_definitions *raw = data;
    return kept(ARRAY_PUSH(raw->attributes, (struct raw_named){id, name}));
}

// NOLINTEND(misc-unused-parameters)

static OTF2_GlobalDefReaderCallbacks *make_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    if (callbacks) {
        OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
        OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
        OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_tree_node);
        OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
        OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
        OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
        OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
        OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_communicator);
        OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercommunicator);
        OTF2_GlobalDefReaderCallbacks_SetParameterCallback(callbacks, on_parameter);
        OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
    }
    return callbacks;
}

static wattif_status damaged(const char *cause, wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT,
                     "its definitions (the .def file beside the anchor) are missing, truncated "
                     "or damaged (%s); copy or record the trace again",
                     cause);
}

wattif_status raw_definitions_read(const struct archive *archive, struct raw_definitions *out,
                                   wattif_error *err)
{
    OTF2_Reader *reader = archive->reader;
    uint64_t too_many = ending_of_definitions(archive->stem);
    if (too_many == 0) {
        return damaged("it has no end", err);
    }
    if (!framing_of_definitions(reader, archive->stem)) {
        return damaged(FRAMING_FAULT, err);
    }
    OTF2_GlobalDefReaderCallbacks *callbacks = make_callbacks();
    if (!callbacks) {
        return error_no_memory(err);
    }
    OTF2_GlobalDefReader *file = OTF2_Reader_GetGlobalDefReader(reader);
    OTF2_ErrorCode code = file
                              ? OTF2_Reader_RegisterGlobalDefCallbacks(reader, file, callbacks, out)
                              : OTF2_ERROR_ENOENT;
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    uint64_t expected = 0;
    uint64_t count = 0;
    OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &expected);
    if (code == OTF2_SUCCESS) {
        code = OTF2_Reader_ReadGlobalDefinitions(reader, file, too_many, &count);
        OTF2_Reader_CloseGlobalDefReader(reader, file);
    }
    if (code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK) {
        return error_no_memory(err);
    }
    if (code != OTF2_SUCCESS || count < expected || count == too_many) {
        return damaged(code != OTF2_SUCCESS ? otf2_cause(code) : "wrong number of records", err);
    }
    return WATTIF_OK;
}

void raw_definitions_clear(struct raw_definitions *raw)
{
    for (size_t i = 0; i < raw->strings.count; i++) {
        free(raw->strings.items[i]);
    }
    for (size_t i = 0; i < raw->groups.count; i++) {
        free(raw->groups.items[i].members);
    }
    free(raw->strings.items);
    free(raw->locations.items);
    free(raw->groups.items);
    free(raw->communicators.items);
    free(raw->regions.items);
    free(raw->parameters.items);
    free(raw->attributes.items);
    map_clear(&raw->string_at);
    map_clear(&raw->tree_nodes);
    map_clear(&raw->processes);
}

const char *raw_string(const struct raw_definitions *raw, OTF2_StringRef id)
{
    const uint64_t *index = map_find(&raw->string_at, id);
    return index ? raw->strings.items[*index] : "";
}
