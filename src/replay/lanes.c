// SPDX-License-Identifier: BSD-3-Clause
// Turns the ranks' operations into intervals, which it logs and bins.
#include "replay/lanes.h"

#include <stdlib.h>

enum {
    MOST_LOG_BYTES = 1500000,
    MOST_LOGGED_RANKS = 1 << 17,
    COARSE_TICKS = 1 << 15,
    MOST_ROWS = 256,
    MOST_COLUMNS = 8192,
    MOST_CELLS = 300 << 10,
    MOST_STEPS = 3000,
    ENDED = LANE_STATES,
};

static void give_up(struct lane_log *log)
{
    free(log->open);
    free(log->bytes.items);
    *log = (struct lane_log){0};
}

static bool put(struct lane_log *log, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        if (!ARRAY_PUSH(log->bytes, (uint8_t)(number | 0x80))) {
            return false;
        }
    }
    return ARRAY_PUSH(log->bytes, (uint8_t)number);
}

// Ends the rank's open interval where `next` starts.
static void log_turn(struct lanes *lanes, enum lane_detail detail, uint32_t rank,
                     const struct lane_interval *next)
{
    struct lane_log *log = &lanes->logs[detail];
    struct lane_interval last = log->open[rank];
    log->open[rank] = *next;
    uint64_t ticks = (uint64_t)(next->start_ps / log->tick_ps - last.start_ps / log->tick_ps);
    if (ticks == 0) {
        return;
    }
    bool fits = put(log, rank) && put(log, ticks << LANE_STATE_BITS | last.state);
    if (detail == LANE_CALLS && last.state != LANE_COMPUTING) {
        lanes->has_call[last.call] = true;
        fits = fits && put(log, last.call) && put(log, last.peer) && put(log, last.bytes);
    }
    if (!fits || log->bytes.count > MOST_LOG_BYTES) {
        give_up(log);
    }
}

static void bin(struct lanes *lanes, uint32_t rank, const struct lane_interval *interval, ps_t end)
{
    double *cells =
        &lanes->bins[((size_t)interval->state * lanes->rows + rank / lanes->ranks_per_row) *
                     lanes->columns];
    double per_ps = lanes->columns / (double)lanes->end_ps;
    double from = (double)interval->start_ps * per_ps;
    double to = MIN((double)end * per_ps, lanes->columns);
    uint32_t last = MIN((uint32_t)to, lanes->columns - 1);
    for (uint32_t column = (uint32_t)from; column <= last; column++) {
        cells[column] += MIN(to, column + 1) - MAX(from, column);
    }
}

// `is_new_call` sets it apart from an interval just like it.
static void turn(struct lanes *lanes, uint32_t rank, struct lane_interval next, bool is_new_call)
{
    struct lane_interval *current = &lanes->current[rank];
    if (!is_new_call && next.state == current->state && next.call == current->call) {
        return;
    }
    if (next.start_ps > current->start_ps) {
        bin(lanes, rank, current, next.start_ps);
    }
    if (lanes->logs[LANE_CALLS].open) {
        log_turn(lanes, LANE_CALLS, rank, &next);
    }
    if (lanes->logs[LANE_STATES_ONLY].open && next.state != current->state) {
        log_turn(lanes, LANE_STATES_ONLY, rank, &next);
    }
    *current = next;
}

void lanes_on_op(struct lanes *lanes, uint32_t rank, const struct op *op, ps_t time)
{
    struct lane_interval next = {time, .call = op->call, .state = LANE_IN_MPI};
    switch (op->kind) {
    case OP_NOTHING:
    case OP_MARKER:
    case OP_STRETCH:
        return;
    case OP_END:
        lanes->last_rank = time == lanes->end_ps ? MIN(lanes->last_rank, rank) : lanes->last_rank;
        next.state = ENDED;
        break;
    case OP_COMPUTE:
        next = (struct lane_interval){time, .state = LANE_COMPUTING};
        break;
    case OP_SEND:
    case OP_RECEIVE:
        next.peer = op->message.peer + 1;
        next.bytes = op->message.bytes;
        break;
    default:
        break;
    }
    turn(lanes, rank, next, op->kind != OP_WAIT && op->kind != OP_COMPUTE);
}

void lanes_on_wait(struct lanes *lanes, uint32_t rank, enum wait_cause cause, uint32_t late_rank,
                   ps_t start, ps_t end)
{
    struct lane_interval call = lanes->current[rank];
    turn(lanes, rank,
         (struct lane_interval){start, 0, late_rank + 1, call.call, LANE_WAITING + cause}, true);
    call.start_ps = end;
    turn(lanes, rank, call, true);
}

void lanes_destroy(struct lanes *lanes)
{
    if (lanes) {
        for (int detail = 0; detail < LANE_LOGS; detail++) {
            give_up(&lanes->logs[detail]);
        }
        free(lanes->current);
        free(lanes->bins);
        free(lanes->trail.marks.items);
        free(lanes);
    }
}

static bool lay_out(struct lanes *lanes)
{
    lanes->ranks_per_row = 1;
    while ((lanes->rows = CEIL_DIV(lanes->ranks, lanes->ranks_per_row)) > MOST_ROWS) {
        lanes->ranks_per_row *= 2;
    }
    lanes->columns = MIN(MOST_CELLS / lanes->rows, MOST_COLUMNS);
    lanes->logs[LANE_CALLS].tick_ps = 1;
    lanes->logs[LANE_STATES_ONLY].tick_ps = lanes->end_ps / COARSE_TICKS + 1;
    for (int detail = 0; lanes->ranks <= MOST_LOGGED_RANKS && detail < LANE_LOGS; detail++) {
        lanes->logs[detail].open = calloc(lanes->ranks, sizeof(struct lane_interval));
    }
    lanes->current = calloc(lanes->ranks, sizeof *lanes->current);
    lanes->bins = calloc((size_t)LANE_STATES * lanes->rows * lanes->columns, sizeof *lanes->bins);
    return lanes->current && lanes->bins;
}

wattif_status lanes_record(const struct replay_request *request, size_t job, ps_t end_ps,
                           struct lanes **out, wattif_error *err)
{
    struct lanes *lanes = *out = calloc(1, sizeof *lanes);
    if (!lanes) {
        return error_no_memory(err);
    }
    lanes->job = job;
    lanes->ranks = request->jobs[job]->ranks;
    lanes->last_rank = lanes->ranks - 1;
    lanes->end_ps = lanes->trail.end_ps = end_ps;
    if (!lay_out(lanes)) {
        return error_no_memory(err);
    }
    struct account account = {.job = job};
    struct replay_request again = *request;
    again.account = &account;
    again.lanes = lanes;
    again.counts_nodes = again.counts_ranks = false;
    struct replay_result result;
    wattif_status status = replay_run(&again, &result, err);
    if (status == WATTIF_OK &&
        !trail_finish(&lanes->trail, &account.critical, lanes->last_rank, MOST_STEPS)) {
        status = error_no_memory(err);
    }
    replay_result_clear(&result);
    account_clear(&account);
    return status;
}
