// SPDX-License-Identifier: BSD-3-Clause
// Writes the archive's global definitions, each before its first use.
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/write_private.h"

struct definitions {
    struct writer *writer;
    OTF2_GlobalDefWriter *to;
    OTF2_StringRef string_count;
    OTF2_StringRef empty;
};

static OTF2_StringRef string(struct definitions *out, const char *text)
{
    writer_check(out->writer, OTF2_GlobalDefWriter_WriteString(out->to, out->string_count, text));
    return out->string_count++;
}

static void write_dialect(struct definitions *out)
{
    static const struct {
        const char *name;
        OTF2_Type type;
    } attributes[] = {
        [ATTRIBUTE_PEER] = {DIALECT_PEER, OTF2_TYPE_UINT32},
        [ATTRIBUTE_IN_PLACE] = {DIALECT_IN_PLACE, OTF2_TYPE_UINT8},
        [ATTRIBUTE_WILDCARD] = {DIALECT_WILDCARD, OTF2_TYPE_UINT8},
        [ATTRIBUTE_POLLS] = {DIALECT_POLLS, OTF2_TYPE_UINT64},
        [ATTRIBUTE_SEND_MODE] = {DIALECT_SEND_MODE, OTF2_TYPE_UINT8},
        [ATTRIBUTE_WORK] = {DIALECT_WORK, OTF2_TYPE_UINT64},
        [ATTRIBUTE_OFF_CPU] = {DIALECT_OFF_CPU, OTF2_TYPE_UINT64},
    };
    static const char *const parameters[] = {
        [PARAMETER_BYTES_TO] = DIALECT_BYTES_TO,
        [PARAMETER_BYTES_FROM] = DIALECT_BYTES_FROM,
    };
    for (uint32_t i = 0; i < COUNT_OF(attributes); i++) {
        writer_check(out->writer, OTF2_GlobalDefWriter_WriteAttribute(
                                      out->to, i, string(out, attributes[i].name), out->empty,
                                      attributes[i].type));
    }
    for (uint32_t i = 0; i < COUNT_OF(parameters); i++) {
        writer_check(out->writer,
                     OTF2_GlobalDefWriter_WriteParameter(out->to, i, string(out, parameters[i]),
                                                         OTF2_PARAMETER_TYPE_UINT64));
    }
}

static void write_regions(struct definitions *out)
{
    static const OTF2_RegionRole roles[ROLE_COUNT] = {
        [ROLE_STARTUP] = OTF2_REGION_ROLE_FUNCTION,
        [ROLE_SHUTDOWN] = OTF2_REGION_ROLE_FUNCTION,
        [ROLE_POINT_TO_POINT] = OTF2_REGION_ROLE_POINT2POINT,
        [ROLE_COLLECTIVE] = OTF2_REGION_ROLE_COLL_OTHER,
        [ROLE_COMMUNICATOR] = OTF2_REGION_ROLE_FUNCTION,
        [ROLE_ONE_SIDED] = OTF2_REGION_ROLE_RMA,
        [ROLE_FILE] = OTF2_REGION_ROLE_FILE_IO,
        [ROLE_OTHER] = OTF2_REGION_ROLE_FUNCTION,
    };
    struct writer *writer = out->writer;
    for (uint32_t i = 0; i < writer->regions.count; i++) {
        const struct written_region *region = &writer->regions.items[i];
        OTF2_StringRef name = string(out, region->name);
        writer_check(writer, OTF2_GlobalDefWriter_WriteRegion(
                                 out->to, i, name, name, out->empty,
                                 region->is_user ? OTF2_REGION_ROLE_CODE : roles[region->role],
                                 region->is_user ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI,
                                 OTF2_REGION_FLAG_NONE, out->empty, 0, 0));
    }
}

static const char *host_of(const struct spool_job *job, uint32_t rank)
{
    return job->ranks[rank].path ? job->ranks[rank].header.host : "unknown";
}

// Node 0 is the machine, and the hosts follow in the order of their first ranks.
static void write_hosts_and_ranks(struct definitions *out, uint64_t *node_of_rank)
{
    struct writer *writer = out->writer;
    OTF2_StringRef machine = string(out, "machine");
    OTF2_StringRef node_class = string(out, "node");
    writer_check(writer, OTF2_GlobalDefWriter_WriteSystemTreeNode(out->to, 0, machine, machine,
                                                                  OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    struct map node_by_name = {0};
    for (uint32_t rank = 0; rank < writer->job->size; rank++) {
        const char *host = host_of(writer->job, rank);
        const uint64_t *known = map_find(&node_by_name, hash_text(1, host));
        node_of_rank[rank] = known ? *known : node_by_name.count + 1;
        if (!known) {
            writer->is_out_of_memory |=
                !map_put(&node_by_name, hash_text(1, host), node_of_rank[rank]);
            writer->summary->hosts += writer->job->ranks[rank].path != NULL;
            writer_check(writer, OTF2_GlobalDefWriter_WriteSystemTreeNode(
                                     out->to, (uint32_t)node_of_rank[rank], string(out, host),
                                     node_class, 0));
        }
    }
    map_clear(&node_by_name);
    for (uint32_t rank = 0; rank < writer->job->size; rank++) {
        OTF2_StringRef name = string(out, label_format("MPI Rank %u", rank).text);
        writer_check(writer, OTF2_GlobalDefWriter_WriteLocationGroup(
                                 out->to, rank, name, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                 (uint32_t)node_of_rank[rank], OTF2_UNDEFINED_LOCATION_GROUP));
    }
}

static void write_group(struct definitions *out, OTF2_GroupRef group, OTF2_GroupType type,
                        uint32_t size, const uint64_t *members)
{
    writer_check(out->writer, OTF2_GlobalDefWriter_WriteGroup(out->to, group, out->empty, type,
                                                              OTF2_PARADIGM_MPI,
                                                              OTF2_GROUP_FLAG_NONE, size, members));
}

static void write_locations_and_groups(struct definitions *out, uint64_t *members)
{
    struct writer *writer = out->writer;
    OTF2_StringRef main_name = string(out, "Master thread");
    for (size_t i = 0; i < writer->locations.count; i++) {
        const struct written_location *location = &writer->locations.items[i];
        OTF2_StringRef name = main_name;
        if (location->thread == 0) {
            members[location->rank] = i;
        } else {
            name = string(out, label_format("Thread %u", location->thread).text);
        }
        writer_check(writer, OTF2_GlobalDefWriter_WriteLocation(
                                 out->to, i, name, OTF2_LOCATION_TYPE_CPU_THREAD,
                                 location->event_count, location->rank));
    }
    write_group(out, LOCATIONS_GROUP, OTF2_GROUP_TYPE_COMM_LOCATIONS, writer->job->size, members);
    for (uint32_t i = 0; i < writer->groups.count; i++) {
        const struct written_group *group = &writer->groups.items[i];
        for (uint32_t member = 0; member < group->size; member++) {
            members[member] = group->members[member];
        }
        write_group(out, i + 1, OTF2_GROUP_TYPE_COMM_GROUP, group->size, members);
    }
}

static bool is_intra(const struct writer *writer, OTF2_CommRef comm)
{
    return comm < writer->communicators.count &&
           writer->communicators.items[comm].remote_group == NO_GROUP;
}

static void write_communicators(struct definitions *out)
{
    struct writer *writer = out->writer;
    for (uint32_t i = 0; i < writer->communicators.count; i++) {
        const struct written_communicator *comm = &writer->communicators.items[i];
        OTF2_StringRef name = i == 0 ? string(out, "MPI_COMM_WORLD") : out->empty;
        // OTF2's own tools expect a parent to be an intracommunicator.
        OTF2_CommRef parent = is_intra(writer, comm->parent) ? comm->parent : OTF2_UNDEFINED_COMM;
        writer_check(writer, is_intra(writer, i)
                                 ? OTF2_GlobalDefWriter_WriteComm(out->to, i, name, comm->group,
                                                                  parent, OTF2_COMM_FLAG_NONE)
                                 : OTF2_GlobalDefWriter_WriteInterComm(
                                       out->to, i, name, comm->group, comm->remote_group, parent,
                                       OTF2_COMM_FLAG_NONE));
    }
}

void write_definitions(struct writer *writer)
{
    struct definitions out = {.writer = writer,
                              .to = OTF2_Archive_GetGlobalDefWriter(writer->archive)};
    uint64_t *per_rank = calloc(writer->job->size, sizeof *per_rank);
    if (!out.to || !per_rank) {
        free(per_rank);
        writer->is_out_of_memory = true;
        return;
    }
    writer_check(writer,
                 OTF2_GlobalDefWriter_WriteClockProperties(out.to, 1000000000, 0, writer->end_ns,
                                                           writer->timeline.start_wall_ns));
    out.empty = string(&out, "");
    writer_check(writer,
                 OTF2_GlobalDefWriter_WriteParadigm(out.to, OTF2_PARADIGM_MPI, string(&out, "MPI"),
                                                    OTF2_PARADIGM_CLASS_PROCESS));
    write_dialect(&out);
    write_regions(&out);
    write_hosts_and_ranks(&out, per_rank);
    write_locations_and_groups(&out, per_rank);
    write_communicators(&out);
    free(per_rank);
}
