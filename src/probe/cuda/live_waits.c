// SPDX-License-Identifier: BSD-3-Clause
// Posts each synchronising call on the pilot's board, since CUPTI's records come far too late.
#include "probe/cuda/live_waits.h"

#include <errno.h>
#include <string.h>

#include "base/array.h"
#include "energy/pilot_waits.h"
#include "record/orders.h"

static struct board *board;

static void notice_call(void *context, uint32_t domain, uint32_t function, const void *details)
{
    static _Thread_local struct board_seat *seat;
    static _Thread_local bool has_asked;
    static _Thread_local unsigned depth; // the runtime waits by calling the driver
    (void)context, (void)domain, (void)function;
    if (!has_asked) {
        int saved = errno;
        seat = board_take_seat(board);
        has_asked = true;
        errno = saved;
    }
    if (!seat) {
        return;
    }
    if (((const struct call_details *)details)->site == SITE_ENTER) {
        if (depth++ == 0) {
            board_begin_wait(seat);
        }
    } else if (depth > 0 && --depth == 0) {
        board_end_wait(seat);
    }
}

void live_waits_start(const struct cupti *cupti, const char *spool)
{
#define ROW(interface, number, name, variant) {DOMAIN_##interface, number, #name},
    static const struct {
        uint32_t domain;
        uint32_t function;
        const char *name;
    } calls[] = {WAITING_CALLS(ROW) WAITING_CALLS_SINCE_CUDA_13(ROW)};
#undef ROW
    static struct orders orders; // too large for a stack that is not ours
    void *subscriber = NULL;
    if (!cupti->subscribe || !cupti->enable_notice || !orders_read(spool, &orders) ||
        !*orders.energy.policy.text || !(board = board_open(spool)) ||
        cupti->subscribe(&subscriber, notice_call, NULL) != STATUS_OK) {
        return;
    }
    // A copy waits too, but the CPU may be doing the copying.
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (strstr(calls[i].name, "Synchronize")) {
            cupti->enable_notice(true, subscriber, calls[i].domain, calls[i].function);
        }
    }
}
