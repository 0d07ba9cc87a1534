// SPDX-License-Identifier: BSD-3-Clause
// Puts timed operations back together into MPI calls, and writes their events and definitions.
#include "workload/otf2/predicted.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/map.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/write_archive.h"

// The workload's calls follow these.
enum { REGION_INIT, REGION_FINALIZE, REGION_COMPUTATION, OWN_REGIONS };
enum { GROUP_OF_LOCATIONS, GROUP_OF_RANKS };

struct timeline_writer {
    const struct workload *workload;
    const struct timed_rank *ranks;
    OTF2_Archive *archive;
    OTF2_ErrorCode failure;
    struct map communicators; // from the workload's to the archive's
    uint32_t calls;           // one more than the highest that was met
    uint32_t strings;
    bool has_collectives;
    uint64_t *numbers; // for each rank: how many events it has, and later its own number

    // The rank under way.
    OTF2_EvtWriter *events;
    const struct timed_op **started; // by request slot
    OTF2_RegionRef open_call;
    uint32_t blocking; // requests that the open call has yet to wait for
};

static void check(struct timeline_writer *out, OTF2_ErrorCode code)
{
    out->failure = out->failure ? out->failure : code;
}

static OTF2_CommRef communicator_of(struct timeline_writer *out, const struct op *op)
{
    const uint64_t *known = map_find(&out->communicators, op->message.communicator);
    uint64_t id = known ? *known : out->communicators.count;
    if (!known && !map_put(&out->communicators, op->message.communicator, id)) {
        check(out, OTF2_ERROR_MEM_ALLOC_FAILED);
    }
    return (OTF2_CommRef)id;
}

static void write_start(struct timeline_writer *out, const struct timed_op *step, uint64_t id)
{
    const struct op *op = &step->op;
    OTF2_TimeStamp time = (OTF2_TimeStamp)step->start_ps;
    if (op->kind == OP_SEND && op->flags & (OP_BLOCKING | OP_FORGOTTEN)) {
        check(out,
              OTF2_EvtWriter_MpiSend(out->events, NULL, time, op->message.peer,
                                     communicator_of(out, op), op->message.tag, op->message.bytes));
    } else if (op->kind == OP_SEND) {
        check(out, OTF2_EvtWriter_MpiIsend(out->events, NULL, time, op->message.peer,
                                           communicator_of(out, op), op->message.tag,
                                           op->message.bytes, id));
    } else if (op->kind == OP_RECEIVE && !(op->flags & OP_BLOCKING)) {
        check(out, OTF2_EvtWriter_MpiIrecvRequest(out->events, NULL, time, id));
    }
    out->has_collectives |= op->kind == OP_COLLECTIVE;
    if (!(op->flags & OP_FORGOTTEN)) {
        out->started[op->request] = step;
        out->blocking += (op->flags & OP_BLOCKING) != 0;
    }
}

static void write_finish(struct timeline_writer *out, const struct op *op, uint64_t id,
                         OTF2_TimeStamp time)
{
    bool is_blocking = op->flags & OP_BLOCKING;
    out->blocking -= is_blocking;
    out->started[op->request] = NULL;
    if (op->kind == OP_RECEIVE && is_blocking) {
        check(out,
              OTF2_EvtWriter_MpiRecv(out->events, NULL, time, op->message.peer,
                                     communicator_of(out, op), op->message.tag, op->message.bytes));
    } else if (op->kind == OP_RECEIVE) {
        check(out, OTF2_EvtWriter_MpiIrecv(out->events, NULL, time, op->message.peer,
                                           communicator_of(out, op), op->message.tag,
                                           op->message.bytes, id));
    } else if (op->kind == OP_SEND && !is_blocking) {
        check(out, OTF2_EvtWriter_MpiIsendComplete(out->events, NULL, time, id));
    }
}

static void enter(struct timeline_writer *out, OTF2_RegionRef region, ps_t time)
{
    if (out->open_call == OTF2_UNDEFINED_REGION) {
        out->open_call = region;
        check(out, OTF2_EvtWriter_Enter(out->events, NULL, (OTF2_TimeStamp)time, region));
    }
}

static void leave(struct timeline_writer *out, ps_t time)
{
    if (out->open_call != OTF2_UNDEFINED_REGION) {
        check(out, OTF2_EvtWriter_Leave(out->events, NULL, (OTF2_TimeStamp)time, out->open_call));
        out->open_call = OTF2_UNDEFINED_REGION;
    }
}

// A request's id is the index of the operation that started it.
static void write_step(struct timeline_writer *out, const struct timed_op *first,
                       const struct timed_op *step)
{
    const struct op *op = &step->op;
    const struct timed_op *next = step + 1;
    if (op->kind == OP_COMPUTE) {
        enter(out, REGION_COMPUTATION, step->start_ps);
    } else if (op->kind != OP_NOTHING && op->kind != OP_MARKER && op->kind != OP_STRETCH) {
        out->calls = MAX(out->calls, op->call + 1U);
        enter(out, OWN_REGIONS + op->call, step->start_ps);
    }
    if (op->kind == OP_SEND || op->kind == OP_RECEIVE || op->kind == OP_COLLECTIVE) {
        write_start(out, step, (uint64_t)(step - first));
    } else if (op->kind == OP_WAIT && out->started[op->request]) {
        const struct timed_op *started = out->started[op->request];
        write_finish(out, &started->op, (uint64_t)(started - first),
                     (OTF2_TimeStamp)next->start_ps);
    }
    bool waits_on = op->kind == OP_WAIT && next->op.kind == OP_WAIT && next->op.call == op->call;
    if (out->blocking == 0 && !waits_on) {
        leave(out, next->start_ps);
    }
}

static void write_rank(struct timeline_writer *out, uint32_t rank)
{
    uint32_t slots = out->workload->ops->request_slots(out->workload, rank);
    out->started = calloc((size_t)slots + 1, sizeof(const struct timed_op *));
    out->events = OTF2_Archive_GetEvtWriter(out->archive, rank);
    OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(out->archive, rank); // readers expect it
    check(out, out->started && out->events && local ? OTF2_SUCCESS : OTF2_ERROR_MEM_ALLOC_FAILED);
    if (!out->failure) {
        const struct timed_op *first = out->ranks[rank].ops.items;
        const struct timed_op *last = first + out->ranks[rank].ops.count - 1;
        out->blocking = 0;
        enter(out, REGION_INIT, 0);
        leave(out, 0);
        for (const struct timed_op *step = first; step < last && !out->failure; step++) {
            write_step(out, first, step);
        }
        leave(out, last->start_ps);
        enter(out, REGION_FINALIZE, last->start_ps);
        leave(out, last->start_ps);
    }
    if (!out->failure) {
        check(out, OTF2_EvtWriter_GetNumberOfEvents(out->events, &out->numbers[rank]));
        check(out, OTF2_Archive_CloseEvtWriter(out->archive, out->events));
        check(out, OTF2_Archive_CloseDefWriter(out->archive, local));
    }
    free((void *)out->started);
}

static OTF2_StringRef string(struct timeline_writer *out, OTF2_GlobalDefWriter *to,
                             const char *text)
{
    check(out, OTF2_GlobalDefWriter_WriteString(to, out->strings, text));
    return out->strings++;
}

static void define_ranks(struct timeline_writer *out, OTF2_GlobalDefWriter *to)
{
    OTF2_StringRef machine = string(out, to, "predicted machine");
    OTF2_StringRef class = string(out, to, "node");
    OTF2_StringRef thread = string(out, to, "Master thread");
    check(out, OTF2_GlobalDefWriter_WriteSystemTreeNode(to, 0, machine, machine,
                                                        OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    struct map hosts = {0};
    for (uint32_t rank = 0; rank < out->workload->ranks; rank++) {
        uint32_t node = out->ranks[rank].node;
        const uint64_t *known = map_find(&hosts, node);
        uint32_t host = (uint32_t)(known ? *known : hosts.count + 1);
        if (!known) {
            check(out, map_put(&hosts, node, host) ? OTF2_SUCCESS : OTF2_ERROR_MEM_ALLOC_FAILED);
            OTF2_StringRef name = string(out, to, label_format("node %u", node).text);
            check(out, OTF2_GlobalDefWriter_WriteSystemTreeNode(to, host, name, class, 0));
        }
        OTF2_StringRef name = string(out, to, label_format("MPI Rank %u", rank).text);
        check(out, OTF2_GlobalDefWriter_WriteLocationGroup(to, rank, name,
                                                           OTF2_LOCATION_GROUP_TYPE_PROCESS, host,
                                                           OTF2_UNDEFINED_LOCATION_GROUP));
        check(out, OTF2_GlobalDefWriter_WriteLocation(
                       to, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD, out->numbers[rank], rank));
        out->numbers[rank] = rank;
    }
    map_clear(&hosts);
}

static void define_all(struct timeline_writer *out, OTF2_GlobalDefWriter *to)
{
    static const char *const own[OWN_REGIONS] = {"MPI_Init", "MPI_Finalize", "computation"};
    const struct workload *workload = out->workload;
    ps_t end_ps = 0;
    for (const struct timed_rank *rank = out->ranks; rank < out->ranks + workload->ranks; rank++) {
        end_ps = MAX(end_ps, rank->ops.items[rank->ops.count - 1].start_ps);
    }
    check(out, OTF2_GlobalDefWriter_WriteClockProperties(
                   to, (uint64_t)PS_PER_S, 0, (uint64_t)end_ps, OTF2_UNDEFINED_TIMESTAMP));
    OTF2_StringRef empty = string(out, to, "");
    for (uint32_t i = 0; i < OWN_REGIONS + out->calls; i++) {
        OTF2_StringRef name = string(
            out, to,
            i < OWN_REGIONS ? own[i] : workload->ops->name(workload, (uint16_t)(i - OWN_REGIONS)));
        check(out, OTF2_GlobalDefWriter_WriteRegion(
                       to, i, name, name, empty, OTF2_REGION_ROLE_FUNCTION,
                       i == REGION_COMPUTATION ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI,
                       OTF2_REGION_FLAG_NONE, empty, 0, 0));
    }
    define_ranks(out, to);
    for (OTF2_GroupRef group = GROUP_OF_LOCATIONS; group <= GROUP_OF_RANKS; group++) {
        OTF2_GroupType type =
            group == GROUP_OF_RANKS ? OTF2_GROUP_TYPE_COMM_GROUP : OTF2_GROUP_TYPE_COMM_LOCATIONS;
        check(out,
              OTF2_GlobalDefWriter_WriteGroup(to, group, empty, type, OTF2_PARADIGM_MPI,
                                              OTF2_GROUP_FLAG_NONE, workload->ranks, out->numbers));
    }
    // Peers are ranks of the workload, so every communicator holds them all.
    for (OTF2_CommRef id = 0; id < MAX(out->communicators.count, 1); id++) {
        check(out, OTF2_GlobalDefWriter_WriteComm(to, id, empty, GROUP_OF_RANKS,
                                                  OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    }
}

static OTF2_FlushType flush_always(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final)
{
    (void)data, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

static void write_all(struct timeline_writer *out)
{
    static const OTF2_FlushCallbacks flush = {flush_always, NULL};
    check(out, OTF2_Archive_SetFlushCallbacks(out->archive, &flush, NULL));
    check(out, OTF2_Archive_SetSerialCollectiveCallbacks(out->archive));
    check(out, OTF2_Archive_SetCreator(out->archive, "wattif replay, as a prediction"));
    check(out, OTF2_Archive_OpenEvtFiles(out->archive));
    check(out, OTF2_Archive_OpenDefFiles(out->archive));
    for (uint32_t rank = 0; rank < out->workload->ranks && !out->failure; rank++) {
        write_rank(out, rank);
        check(out, otf2_complaint());
    }
    if (out->failure) {
        return; // after a failed write, OTF2 3.0 cannot close an archive safely
    }
    if (out->has_collectives) {
        check(out, OTF2_Archive_SetProperty(out->archive, DIALECT_BARE_COLLECTIVES, "true", true));
    }
    check(out, OTF2_Archive_CloseEvtFiles(out->archive));
    check(out, OTF2_Archive_CloseDefFiles(out->archive));
    OTF2_GlobalDefWriter *to = OTF2_Archive_GetGlobalDefWriter(out->archive);
    check(out, to ? OTF2_SUCCESS : OTF2_ERROR_MEM_ALLOC_FAILED);
    if (to) {
        define_all(out, to);
    }
    check(out, out->failure ? OTF2_SUCCESS : OTF2_Archive_Close(out->archive));
    check(out, otf2_complaint());
}

wattif_status predicted_prepare(const char *folder, wattif_error *err)
{
    bool exists = files_make_folders(folder);
    int handle = exists && access(folder, W_OK) == 0 ? open(folder, O_DIRECTORY | O_CLOEXEC) : -1;
    if (handle < 0) {
        return error_set(err, WATTIF_EINPUT, "cannot write a timeline in %s: %s", folder,
                         strerror(errno));
    }
    static const char *const parts[] = {ARCHIVE_NAME, ARCHIVE_NAME ".otf2", ARCHIVE_NAME ".def"};
    bool is_taken = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        is_taken |= faccessat(handle, parts[i], F_OK, 0) == 0;
    }
    close(handle);
    return is_taken
               ? error_set(err, WATTIF_EINPUT,
                           "%s already holds a trace; remove it or name another folder", folder)
               : WATTIF_OK;
}

wattif_status predicted_write(const char *folder, const struct workload *workload,
                              const struct timed_rank *ranks, wattif_error *err)
{
    otf2_capture_errors();
    // The group of all ranks must fit in one chunk of definitions.
    uint64_t chunk_bytes =
        MIN(OTF2_CHUNK_SIZE_MIN + workload->ranks * sizeof(uint64_t), OTF2_CHUNK_SIZE_MAX);
    struct timeline_writer out = {
        .workload = workload,
        .ranks = ranks,
        .archive = OTF2_Archive_Open(folder, ARCHIVE_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                     chunk_bytes, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE),
        .numbers = calloc(workload->ranks, sizeof *out.numbers),
        .open_call = OTF2_UNDEFINED_REGION,
    };
    check(&out, out.archive && out.numbers ? OTF2_SUCCESS : OTF2_ERROR_MEM_ALLOC_FAILED);
    if (out.archive && out.numbers) {
        write_all(&out);
    }
    free(out.numbers);
    map_clear(&out.communicators);
    return out.failure ? error_set(err, WATTIF_ESYSTEM, "cannot write a timeline in %s: %s", folder,
                                   otf2_cause(out.failure))
                       : WATTIF_OK;
}
