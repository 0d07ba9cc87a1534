// SPDX-License-Identifier: BSD-3-Clause
// The calibration's traffic as a workload.
#include "campaign/calibrate/rehearsal.h"

#include "replay/replay.h"

enum { STEP_OPS = 4, STEPS = 4 };

struct rehearsal {
    struct workload workload;
    enum traffic traffic;
    uint64_t bytes;
};

static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    enum { SEND, RECEIVE };
    static const struct op one_way[STEP_OPS] = {
        {.kind = OP_SEND, .flags = OP_BLOCKING, .request = SEND},
        {.kind = OP_WAIT, .request = SEND},
        {.kind = OP_RECEIVE, .flags = OP_BLOCKING, .request = RECEIVE},
        {.kind = OP_WAIT, .request = RECEIVE}};
    static const struct op exchange[STEP_OPS] = {
        {.kind = OP_RECEIVE, .request = RECEIVE},
        {.kind = OP_SEND, .flags = OP_BLOCKING, .request = SEND},
        {.kind = OP_WAIT, .request = SEND},
        {.kind = OP_WAIT, .request = RECEIVE}};
    const struct rehearsal *rehearsal = (const struct rehearsal *)workload;
    if (*position == (uint64_t)STEP_OPS * STEPS) {
        return (struct op){.kind = OP_END};
    }
    uint64_t at = (*position)++;
    struct op op = rehearsal->traffic == TRAFFIC_EXCHANGE
                       ? exchange[at % STEP_OPS]
                       : one_way[(at + 2 * (uint64_t)rank) % STEP_OPS];
    op.message.bytes = rehearsal->bytes;
    op.message.peer = 1 - rank;
    return op;
}

static uint32_t request_slots(const struct workload *workload, uint32_t rank)
{
    (void)workload, (void)rank;
    return 2;
}

static const char *name(const struct workload *workload, uint16_t call)
{
    (void)call;
    return workload->name;
}

static wattif_status check(const struct workload *workload, wattif_error *err)
{
    (void)workload, (void)err;
    return WATTIF_OK;
}

wattif_status rehearse(const struct machine *machine, bool within_node, enum traffic traffic,
                       double bytes, double *seconds, wattif_error *err)
{
    static const struct workload_ops ops = {
        .next = next, .request_slots = request_slots, .name = name, .check = check};
    struct rehearsal rehearsal = {
        {.ops = &ops, .name = "calibration", .ranks = 2, .recorded_seconds = NAN},
        traffic,
        (uint64_t)bytes};
    struct machine seated = *machine;
    seated.node.ranks = within_node ? 2 : 1;
    struct workload *job = &rehearsal.workload;
    struct replay_request request = {
        .machine = &seated, .model = &packet_model, .jobs = &job, .job_count = 1};
    struct replay_result result = {0};
    wattif_status status = replay_run(&request, &result, err);
    if (status == WATTIF_OK) {
        *seconds = ps_to_seconds(result.jobs[0].predicted_ps) /
                   (traffic == TRAFFIC_ONE_WAY ? 2 * STEPS : STEPS);
    }
    replay_result_clear(&result);
    return status;
}
