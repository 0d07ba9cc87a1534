// SPDX-License-Identifier: BSD-3-Clause
// Serves a trace's operations from scratch space.
#include "workload/otf2/stored.h"

enum { OPS_PREFETCHED = 4 };

// The bytes of operations that iterations after the first add.
static uint64_t repeated_bytes(const struct stored_trace *trace, const struct rank_facts *facts)
{
    uint32_t iterations = trace->edits->iterations;
    return iterations > 1 ? (iterations - 1) * (facts->loop_end_op - facts->loop_first_op) : 0;
}

uint64_t stored_trace_operations(const struct stored_trace *trace, uint32_t rank)
{
    const struct rank_facts *facts = &trace->facts[rank];
    return (facts->end_op - facts->first_op + repeated_bytes(trace, facts)) / sizeof(struct op);
}

// A position counts as if the loop were written out.
static uint64_t address_of(const struct stored_trace *trace, uint32_t rank, uint64_t position)
{
    const struct rank_facts *facts = &trace->facts[rank];
    uint64_t address = facts->first_op + position * sizeof(struct op);
    if (address < facts->loop_end_op) {
        return address;
    }
    uint64_t repeated = repeated_bytes(trace, facts);
    uint64_t past = address - facts->loop_end_op;
    return past >= repeated
               ? address - repeated
               : facts->loop_first_op + past % (facts->loop_end_op - facts->loop_first_op);
}

static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    struct stored_trace *trace = (struct stored_trace *)workload;
    uint64_t address = address_of(trace, rank, *position);
    if (address >= trace->facts[rank].end_op) {
        return (struct op){.kind = OP_END};
    }
    ++*position;
    const struct op *cached = spill_peek(trace->ops, address, sizeof *cached);
    if (cached) {
        __builtin_prefetch(cached + OPS_PREFETCHED);
        return *cached;
    }
    // Ranks may evict each other's pages, so each keeps some operations to itself.
    struct op_buffer *buffer = &trace->buffers[rank];
    if (buffer->address == 0 || address - buffer->address >= sizeof buffer->ops) {
        buffer->address = address;
        spill_read(trace->ops, address, buffer->ops, sizeof buffer->ops);
    }
    return buffer->ops[(address - buffer->address) / sizeof(struct op)];
}

static void edit_messages(const struct job_edits *edits, struct round_message *messages,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        messages[i].bytes = edits_size(edits, messages[i].bytes);
    }
}

// Directives change a collective's blocks, not the messages that its algorithm makes of them.
static void edit_blocks(const struct job_edits *edits, struct collective_part *part)
{
    if (part->is_listed) {
        edit_messages(edits, part->sends.items, part->sends.count);
        edit_messages(edits, part->receives.items, part->receives.count);
        return;
    }
    struct collective_call *call = &part->call;
    uint64_t *sizes = part->sizes.items;
    call->block_bytes = edits_size(edits, call->block_bytes);
    for (size_t i = 0; call->bytes_to && i < 2 * (size_t)call->size; i++) {
        sizes[i] = edits_size(edits, sizes[i]);
    }
    for (uint64_t i = 0, start = 0; call->offsets && i < call->size; i++) {
        uint64_t end = sizes[i + 1];
        sizes[i + 1] = sizes[i] + edits_size(edits, end - start);
        start = end;
    }
}

static bool collective(struct workload *workload, const struct op *op, struct collective_part *out)
{
    const struct stored_trace *trace = (struct stored_trace *)workload;
    bool ok = collective_store_get(&trace->collectives, op, out);
    if (ok && (trace->edits->caps_sizes || trace->edits->size_swaps.count > 0)) {
        edit_blocks(trace->edits, out);
    }
    return ok;
}

static uint32_t request_slots(const struct workload *workload, uint32_t rank)
{
    return ((const struct stored_trace *)workload)->facts[rank].request_slots;
}

static const char *name(const struct workload *workload, uint16_t call)
{
    return ((const struct stored_trace *)workload)->definitions.call_names.items[call];
}

static wattif_status check(const struct workload *workload, wattif_error *err)
{
    const struct stored_trace *trace = (const struct stored_trace *)workload;
    wattif_status status = spill_check(trace->ops, err);
    return status == WATTIF_OK ? spill_check(trace->collectives.spill, err) : status;
}

static void destroy(struct workload *workload)
{
    struct stored_trace *trace = (struct stored_trace *)workload;
    collective_store_close(&trace->collectives);
    definitions_clear(&trace->definitions);
    spill_destroy(trace->ops);
    free(trace->facts);
    free(trace->recorded);
    free(trace->hides_receives);
    free(trace->held);
    free(trace->buffers);
    free(workload->name);
    free(trace);
}

struct stored_trace *stored_trace_create(const char *trace_name)
{
    static const struct workload_ops ops = {next, collective, request_slots, name, check, destroy};
    struct stored_trace *trace = calloc(1, sizeof *trace);
    if (!trace || !(trace->workload.name = strdup(trace_name))) {
        free(trace);
        return NULL;
    }
    trace->workload.ops = &ops;
    trace->collectives.definitions = &trace->definitions;
    return trace;
}
