// SPDX-License-Identifier: BSD-3-Clause
// A workload held in arrays.
#include "support/program.h"

#include "support/check.h"

static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    const struct program_rank *own = &((struct program *)workload)->ranks[rank];
    return *position < own->ops.count ? own->ops.items[(*position)++] : (struct op){.kind = OP_END};
}

static bool collective(struct workload *workload, const struct op *op, struct collective_part *out)
{
    out->members = NULL;
    out->is_listed = false;
    out->instance = (uint32_t)(op->collective.detail[1] >> 8);
    out->call = (struct collective_call){
        .kind = op->collective.detail[1] & 0xff,
        .nonblocking = !(op->flags & OP_BLOCKING),
        .size = workload->ranks,
        .rank = op->collective.member,
        .block_bytes = op->collective.detail[0],
    };
    return true;
}

static uint32_t request_slots(const struct workload *workload, uint32_t rank)
{
    return ((const struct program *)workload)->ranks[rank].requests;
}

static const char *name(const struct workload *workload, uint16_t call)
{
    (void)workload, (void)call;
    return "MPI_Wait";
}

static wattif_status check(const struct workload *workload, wattif_error *err)
{
    (void)workload, (void)err;
    return WATTIF_OK;
}

struct program *program_create(uint32_t ranks)
{
    static const struct workload_ops ops = {next, collective, request_slots, name, check, NULL};
    struct program *program = test_calloc(1, sizeof *program);
    program->workload = (struct workload){.ops = &ops, .ranks = ranks};
    program->ranks = test_calloc(ranks, sizeof *program->ranks);
    return program;
}

void program_destroy(struct program *program)
{
    for (uint32_t rank = 0; rank < program->workload.ranks; rank++) {
        free(program->ranks[rank].ops.items);
    }
    test_free(program->ranks);
    test_free(program);
}

static void add(struct program *program, uint32_t rank, struct op op)
{
    assert_true(ARRAY_PUSH(program->ranks[rank].ops, op));
}

void program_compute(struct program *program, uint32_t rank, double seconds)
{
    add(program, rank, (struct op){.kind = OP_COMPUTE, .duration = ps_from_seconds(seconds)});
}

uint32_t program_post(struct program *program, uint32_t rank, enum op_kind kind, uint32_t peer,
                      uint64_t bytes, uint32_t tag, unsigned flags)
{
    uint32_t request = program->ranks[rank].requests++;
    add(program, rank, (struct op){kind, flags, 0, request, .message = {bytes, peer, tag, 0}});
    return request;
}

uint32_t program_collective(struct program *program, uint32_t rank, enum collective_kind kind,
                            uint64_t bytes, unsigned flags)
{
    uint32_t request = program->ranks[rank].requests++;
    uint64_t instance = program->ranks[rank].collectives++;
    add(program, rank,
        (struct op){OP_COLLECTIVE, flags, 0, request,
                    .collective = {{bytes, instance << 8 | kind}, 0, rank}});
    return request;
}

void program_wait(struct program *program, uint32_t rank, uint32_t request)
{
    add(program, rank, (struct op){.kind = OP_WAIT, .request = request});
}

void program_message(struct program *program, uint32_t from, uint32_t to, uint64_t bytes)
{
    program_wait(program, from, program_post(program, from, OP_SEND, to, bytes, 0, OP_BLOCKING));
    program_wait(program, to, program_post(program, to, OP_RECEIVE, from, bytes, 0, OP_BLOCKING));
}

wattif_status program_replay(struct program *program, const struct machine *machine,
                             const struct network_model *model, struct replay_result *out,
                             wattif_error *err)
{
    struct workload *job = &program->workload;
    struct replay_request request = {
        .machine = machine, .model = model, .jobs = &job, .job_count = 1};
    return replay_run(&request, out, err);
}
