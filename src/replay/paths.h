// SPDX-License-Identifier: BSD-3-Clause
// What the engine tells of its steps when a request keeps an account.
#ifndef WATTIF_REPLAY_PATHS_H
#define WATTIF_REPLAY_PATHS_H

// Every actor, and each end of a transfer, carries the path that led to its clock. Where the engine
// takes the later of two times, the later one's path is taken with it, so no event is logged.
// Time that passes on an actor's clock untold is MPI's overhead.

#include "replay/account.h"
#include "replay/engine.h"

// Sets engine->paths. All but these two may be called only if it is set.
wattif_status paths_open(struct engine *engine, wattif_error *err);
void paths_close(struct engine *engine);
void paths_finish(struct engine *engine);

// These two give false when memory runs out.
bool paths_add_transfer(struct engine *engine, uint32_t index);
bool paths_add_collective(struct engine *engine, uint32_t index);

void paths_prefetch(const struct engine *engine, uint32_t index); // of a transfer that was added

// Whatever is not `work` between `start` and `end` is noise.
void paths_on_work(struct engine *engine, handle actor, enum path_part part, ps_t start, ps_t work,
                   ps_t end);
void paths_on_compute(struct engine *engine, uint32_t rank, const struct op *op); // before its work

// Noise kept a call from `called_at` until `start`. The end's ready_at is set.
void paths_on_post(struct engine *engine, handle request, handle poster, ps_t called_at,
                   ps_t start);
void paths_on_ask(struct engine *engine, handle request);
void paths_on_parcel(struct engine *engine, const struct parcel *parcel, ps_t time);
// It could act at `time`, had the core at `start`, and its parcel leaves at `leaves_at`.
void paths_on_act(struct engine *engine, handle request, ps_t time, ps_t start, ps_t leaves_at);

struct ended_wait {
    ps_t start;
    ps_t usable_at; // when the request let it go on
    ps_t quiet_end; // without noise
    ps_t end;
};

void paths_on_wait(struct engine *engine, handle request, handle waiter, struct ended_wait wait);

// The rank has posted its collective's first round; has let it go on late; or has waited for it.
void paths_on_first_round(struct engine *engine, uint32_t index);
void paths_on_late_round(struct engine *engine, uint32_t index, ps_t time);
void paths_on_collective_wait(struct engine *engine, uint32_t index, ps_t start);

#endif
