// SPDX-License-Identifier: BSD-3-Clause
// What workers call for each task: no lock, and no write to another worker's cache lines.
#include <float.h>

#include "share/futex.h"
#include "share/hypervisor.h"

#define PEEK(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define PUBLISH(object, value) atomic_store_explicit(&(object), value, memory_order_release)

static bool is_work(double work)
{
    return work >= 0 && work <= DBL_MAX;
}

static wattif_status refuse_task(const wattif_share *share, int context, double work,
                                 wattif_error *err)
{
    return share_has_context(share, context)
               ? share_refuse(err, "a task's work must be a number from 0, not %g", work)
               : share_no_context(context, err);
}

static struct inbox *own_inbox(wattif_share *share)
{
    static _Atomic unsigned threads;
    static _Thread_local unsigned number;
    if (number == 0) {
        number = ++threads;
    }
    unsigned inbox = number % SHARE_INBOXES;
    if (!(share->used_inboxes >> inbox & 1)) {
        share->used_inboxes |= 1U << inbox;
    }
    return &share->inboxes[inbox];
}

wattif_status wattif_share_pushed(wattif_share *share, int context, double work, wattif_error *err)
{
    if (!share_has_context(share, context) || !is_work(work)) {
        return refuse_task(share, context, work, err);
    }
    context_set bit = context_bit(context);
    if (!(PEEK(share->begun) & bit)) {
        share->first_push_seconds[context] = share_seconds(share);
        share->begun |= bit;
    }
    struct tally *pushed = &own_inbox(share)->pushed[context];
    double sum = PEEK(pushed->work);
    while (!atomic_compare_exchange_weak(&pushed->work, &sum, sum + work)) {
    }
    pushed->tasks++;
    if (share->watched & bit) {
        share_ring(share);
    }
    return WATTIF_OK;
}

static void end_idleness(const wattif_share *share, struct desk *desk)
{
    PUBLISH(desk->idle_mark, fmax(0, PEEK(desk->idle_mark) + 1 + share_seconds(share)));
}

wattif_status wattif_share_completed(wattif_share *share, int worker, int context, double work,
                                     wattif_error *err)
{
    if (!share_has_worker(share, worker)) {
        return share_no_worker(worker, err);
    }
    if (!share_has_context(share, context) || !is_work(work)) {
        return refuse_task(share, context, work, err);
    }
    struct desk *desk = &share->desks[worker];
    int last = PEEK(desk->context);
    if (last != context) {
        desk->left |= context_bit(last);
        PUBLISH(desk->context, context);
    }
    struct tally *done = &desk->done[context];
    PUBLISH(done->work, PEEK(done->work) + work);
    PUBLISH(done->tasks, PEEK(done->tasks) + 1);
    uint32_t seat = PEEK(desk->seat);
    if (seat_owner(seat) == context) {
        PUBLISH(desk->acknowledged, seat);
    }
    if (PEEK(desk->idle_mark) < 0) {
        end_idleness(share, desk);
    }
    if (PEEK(share->is_dozing)) {
        share_ring(share);
    }
    return WATTIF_OK;
}

wattif_status wattif_share_idle(wattif_share *share, int worker, bool is_idle, wattif_error *err)
{
    if (!share_has_worker(share, worker)) {
        return share_no_worker(worker, err);
    }
    struct desk *desk = &share->desks[worker];
    double mark = PEEK(desk->idle_mark);
    if (!is_idle && mark < 0) {
        end_idleness(share, desk);
    } else if (is_idle && mark >= 0) {
        double now = share_seconds(share);
        PUBLISH(desk->idle_since, now);
        desk->idle_mark = mark - now - 1;
        if (share->wanting & ~context_bit(seat_owner(PEEK(desk->seat)))) {
            share_ring(share);
        }
    }
    return WATTIF_OK;
}

wattif_status wattif_share_acknowledge(wattif_share *share, int worker, wattif_error *err)
{
    if (!share_has_worker(share, worker)) {
        return share_no_worker(worker, err);
    }
    struct desk *desk = &share->desks[worker];
    PUBLISH(desk->acknowledged, PEEK(desk->seat));
    return WATTIF_OK;
}

int wattif_share_owner(const wattif_share *share, int worker)
{
    return share_has_worker(share, worker) ? seat_owner(share->desks[worker].seat) : WATTIF_PARKED;
}

int wattif_share_wait(wattif_share *share, int worker, double seconds)
{
    if (share_has_worker(share, worker)) {
        uint32_t seat = share->desks[worker].seat;
        if (seat_owner(seat) == WATTIF_PARKED) {
            share->desks[worker].sleepers++;
            futex_sleep(&share->desks[worker].seat, seat, seconds);
            share->desks[worker].sleepers--;
        }
    }
    return wattif_share_owner(share, worker);
}
