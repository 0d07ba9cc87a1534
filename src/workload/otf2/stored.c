// SPDX-License-Identifier: BSD-3-Clause
// Serves a trace's operations from scratch space.
#include "workload/otf2/stored.h"

static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    struct stored_trace *trace = (struct stored_trace *)workload;
    uint64_t address = trace->facts[rank].first_op + *position * sizeof(struct op);
    if (address >= trace->facts[rank].end_op) {
        return (struct op){.kind = OP_END};
    }
    struct op_buffer *buffer = &trace->buffers[rank];
    uint64_t index = *position % OPS_READ_AHEAD;
    if (buffer->position != *position - index + 1) {
        buffer->position = *position - index + 1;
        spill_read(trace->ops, address - index * sizeof(struct op), buffer->ops,
                   sizeof buffer->ops);
    }
    ++*position;
    return buffer->ops[index];
}

static bool collective(struct workload *workload, const struct op *op, struct collective_part *out)
{
    return collective_store_get(&((struct stored_trace *)workload)->collectives, op, out);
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
    wattif_status status = trace->ops ? spill_check(trace->ops, err) : WATTIF_OK;
    return status == WATTIF_OK ? spill_check(trace->collectives.spill, err) : status;
}

static void destroy(struct workload *workload)
{
    struct stored_trace *trace = (struct stored_trace *)workload;
    collective_store_close(&trace->collectives);
    definitions_clear(&trace->definitions);
    spill_destroy(trace->ops);
    free(trace->facts);
    free(trace->hides_receives);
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
