// SPDX-License-Identifier: BSD-3-Clause
// Writes a log of intervals or the bins in base64, and the critical path step by step.
#include "cli/replay/lanes_json.h"

#include <math.h>
#include <stdlib.h>

#include "store/json.h"

static json_t *base64(const uint8_t *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = 4 * CEIL_DIV(count, 3);
    char *text = malloc(length + 1);
    if (!text) {
        return NULL;
    }
    for (size_t i = 0; i < length; i++) {
        size_t at = 6 * i / 8;
        unsigned pair = (at < count ? bytes[at] << 8U : 0) | (at + 1 < count ? bytes[at + 1] : 0);
        text[i] = (char)(at < count ? digits[pair >> (10 - 6 * i % 8) & 63] : '=');
    }
    json_t *string = json_stringn_nocheck(text, length);
    free(text);
    return string;
}

// Null for a state that no rank is ever in.
static json_t *shares_of(const struct lanes *lanes, unsigned state)
{
    size_t cells = (size_t)lanes->rows * lanes->columns;
    uint8_t *shares = malloc(cells);
    if (!shares) {
        return NULL;
    }
    bool occurs = false;
    for (size_t i = 0; i < cells; i++) {
        size_t first_rank = i / lanes->columns * lanes->ranks_per_row;
        size_t ranks = MIN(lanes->ranks_per_row, lanes->ranks - first_rank);
        shares[i] = (uint8_t)lround(UINT8_MAX * lanes->bins[state * cells + i] / (double)ranks);
        occurs |= shares[i] > 0;
    }
    json_t *text = occurs ? base64(shares, cells) : json_null();
    free(shares);
    return text;
}

static json_t *bins_as_json(const struct lanes *lanes)
{
    json_t *shares = json_array();
    for (unsigned state = 0; state < LANE_STATES; state++) {
        shares = json_appended(shares, shares_of(lanes, state));
    }
    return json_pack("{s:s, s:i, s:i, s:o}", "detail", "bins", "ranks_per_row",
                     (int)lanes->ranks_per_row, "columns", (int)lanes->columns, "shares", shares);
}

static json_t *log_as_json(const struct lanes *lanes, enum lane_detail detail,
                           const struct workload *job)
{
    const struct lane_log *log = &lanes->logs[detail];
    json_t *calls = json_array();
    for (unsigned call = 0; detail == LANE_CALLS && call <= UINT16_MAX; call++) {
        if (lanes->has_call[call]) {
            calls = json_appended(calls, json_pack("[i, o]", (int)call,
                                                   json_text(job->ops->name(job, (uint16_t)call))));
        }
    }
    return json_pack("{s:s, s:I, s:o, s:o}", "detail", detail == LANE_CALLS ? "calls" : "states",
                     "tick_picoseconds", (json_int_t)log->tick_ps, "calls", calls, "intervals",
                     base64(log->bytes.items, log->bytes.count));
}

static json_t *path_as_json(const struct trail *trail)
{
    json_t *steps = json_array();
    for (size_t i = 1; i < trail->marks.count; i++) {
        const struct trail_mark *mark = &trail->marks.items[i];
        const struct trail_mark *last = mark - 1;
        json_t *step = json_pack("[I, I, b]", (json_int_t)mark->rank,
                                 (json_int_t)(mark->messages - last->messages), mark->is_merged);
        for (int part = 0; part < PATH_PARTS; part++) {
            step =
                json_appended(step, json_integer(mark->path.parts[part] - last->path.parts[part]));
        }
        steps = json_appended(steps, step);
    }
    return steps;
}

json_t *lanes_as_json(const struct lanes *lanes, const struct workload *job)
{
    enum lane_detail detail = lanes->logs[LANE_CALLS].open ? LANE_CALLS : LANE_STATES_ONLY;
    return json_pack("{s:o, s:I, s:I, s:o, s:o}", "job", json_text(job->name), "ranks",
                     (json_int_t)lanes->ranks, "picoseconds", (json_int_t)lanes->end_ps, "lanes",
                     lanes->logs[detail].open ? log_as_json(lanes, detail, job)
                                              : bins_as_json(lanes),
                     "path", path_as_json(&lanes->trail));
}
