// SPDX-License-Identifier: BSD-3-Clause
// Follows a rank's calls, and books the time in and between them.
#include "workload/otf2/translator.h"

#include "workload/otf2/computing.h"
#include "workload/otf2/requests.h"

// A shorter gap between two polls is the loop around them, not work.
static const double SPIN_GAP_S = 250e-9;

void translator_refuse(struct translator *translator, wattif_status status,
                       const wattif_error *cause)
{
    if (translator->status == WATTIF_OK && status != WATTIF_OK) {
        translator->status = status;
        translator->problem = *cause;
        if (status == WATTIF_EINPUT) {
            error_prefix(&translator->problem, "rank %u is inconsistent: ", translator->rank);
        }
    }
}

static void enter(struct translator *translator, struct thread_state *thread,
                  const struct record *record)
{
    double gap_s = (double)translator->unwritten_compute_ticks /
                   (double)translator->definitions->ticks_per_second;
    translator->computed_in = record->computed_in;
    if (record->called.class == CALL_INIT) {
        translator->unwritten_compute_ticks = translator->ended_task_ticks = 0;
        translator->unwritten_ps = 0;
        computing_end_task(translator);
    } else if (record->called.class == CALL_POLL && translator->has_just_polled &&
               gap_s < SPIN_GAP_S) {
        translator->mpi_ticks += translator->unwritten_compute_ticks;
        translator->unwritten_compute_ticks = 0;
    } else {
        translator->has_just_polled = false;
        // Work between a probe and its receive cannot start before the message is there, so it
        // is put after the receive.
        if (thread->call.called.role != CALL_FINDS || record->called.role != CALL_TAKES) {
            computing_end_task(translator);
            computing_write(translator);
        }
    }
    translator->has_ended = record->called.class == CALL_FINALIZE;
    thread->call = *record;
    thread->spent_ticks = 0;
    thread->is_modelled = false;
    thread->sizes.to.count = thread->sizes.from.count = 0;
}

static void leave(struct translator *translator, struct thread_state *thread)
{
    requests_end_call(translator, thread);
    enum call_class class = thread->call.called.class;
    if (class == CALL_INIT) {
        return;
    }
    if (class == CALL_FREE && !thread->is_modelled) {
        translator->unwritten_compute_ticks +=
            translator->ticks_per_work > 0 ? 0 : thread->spent_ticks;
        requests_note_free(translator);
        return;
    }
    translator->mpi_ticks += thread->spent_ticks;
    if (class == CALL_POLL && !thread->is_modelled && !translator->has_just_polled) {
        translator_append(translator, (struct op){.kind = OP_POLL});
    }
    translator->has_just_polled = class == CALL_POLL && !thread->is_modelled;
    if (thread->is_modelled || class == CALL_POLL) {
        return;
    }
    translator->bare_exchanges += class == CALL_EXCHANGE;
    translator->facts[translator->rank].lost_receives |= class == CALL_MATCHED;
    if (class != CALL_MESSAGE && class != CALL_EXCHANGE && thread->spent_ticks > 0) {
        translator->unmodelled_ticks += thread->spent_ticks;
        ps_t duration = translator_time(translator, thread->spent_ticks);
        translator_append(translator, (struct op){.kind = OP_DELAY, .duration = duration});
    }
}

// The time since the last record was computing if this record's thread was outside MPI.
static void pass_time(struct translator *translator, struct thread_state *thread,
                      const struct record *record)
{
    translator->now = translator->has_begun ? translator->now : record->ticks;
    translator->has_begun = true;
    uint64_t ticks = record->ticks > translator->now ? record->ticks - translator->now : 0;
    translator->now += ticks;
    if (translator->ticks_per_work > 0 && thread->call.called.class == CALL_USER) {
        if (record->kind == RECORD_ENTER || record->kind == RECORD_REGION_ENTER ||
            record->kind == RECORD_REGION_LEAVE) {
            computing_add_work(translator, thread, record->work);
        }
    } else if (translator->is_paused || translator->flushing_threads > 0) {
        translator->paused_ticks += ticks;
    } else if (thread->call.called.class == CALL_USER) {
        translator->unwritten_compute_ticks += ticks;
    } else {
        thread->spent_ticks += ticks;
    }
}

void translator_feed(struct translator *translator, size_t thread_index,
                     const struct record *record)
{
    if (translator->has_ended || translator->status == WATTIF_ENOMEM) {
        return;
    }
    struct thread_state *thread = &translator->threads.items[thread_index];
    pass_time(translator, thread, record);
    enum call_class class = thread->call.called.class;
    bool is_opaque = class == CALL_OPAQUE || class == CALL_INIT;
    struct round_message size = {record->peer, record->bytes};
    switch (record->kind) {
    case RECORD_ENTER:
        enter(translator, thread, record);
        break;
    case RECORD_LEAVE:
        leave(translator, thread);
        thread->call.called.class = CALL_USER;
        thread->worked_ticks = translator->worked_ticks;
        break;
    case RECORD_SEND:
    case RECORD_RECEIVE:
    case RECORD_COLLECTIVE:
    case RECORD_ISEND:
    case RECORD_IRECV:
    case RECORD_ICOLLECTIVE:
        if (!is_opaque) {
            requests_start(translator, thread, record);
        }
        break;
    case RECORD_ISEND_DONE:
    case RECORD_IRECV_DONE:
    case RECORD_ICOLLECTIVE_DONE:
    case RECORD_CANCELLED:
        if (!is_opaque) {
            requests_complete(translator, thread, record);
        }
        break;
    case RECORD_BYTES_TO:
        translator_need_memory(translator, ARRAY_PUSH(thread->sizes.to, size));
        break;
    case RECORD_BYTES_FROM:
        translator_need_memory(translator, ARRAY_PUSH(thread->sizes.from, size));
        break;
    case RECORD_PAUSE:
    case RECORD_RESUME:
        translator->is_paused = record->kind == RECORD_PAUSE;
        break;
    case RECORD_FLUSH:
        translator->flushing_threads++;
        break;
    case RECORD_FLUSHED:
        translator->flushing_threads--;
        break;
    case RECORD_REGION_ENTER:
    case RECORD_REGION_LEAVE:
        computing_on_region(translator, record);
        break;
    default:
        break;
    }
}

void translator_begin_rank(struct translator *translator, uint32_t rank, size_t threads)
{
    translator_need_memory(translator, ARRAY_RESERVE(translator->threads, threads));
    translator->rank = rank;
    translator->earlier_mpi_ticks = translator->mpi_ticks;
    translator->has_begun = translator->has_ended = translator->has_entered = false;
    translator->is_paused = translator->has_just_polled = false;
    translator->flushing_threads = translator->loop_depth = 0;
    translator->requests_freed = 0;
    translator->computed_in = 0;
    translator->worked_ticks = 0;
    translator->requests.last = translator->requests.free = POOL_NONE;
    translator->facts[rank].first_op = translator_address(translator);
}

void translator_end_rank(struct translator *translator)
{
    computing_write(translator);
    requests_abandon_all(translator);
    for (size_t i = 0; i < translator->threads.capacity; i++) {
        peer_sizes_clear(&translator->threads.items[i].sizes);
        translator->threads.items[i] = (struct thread_state){0};
    }
    struct rank_facts *facts = &translator->facts[translator->rank];
    facts->request_slots = translator->requests.last;
    facts->mpi_ticks = translator->mpi_ticks - translator->earlier_mpi_ticks;
    facts->end_op = translator_address(translator);
}

void translator_clear(struct translator *translator)
{
    for (size_t i = 0; i < translator->started.capacity; i++) {
        peer_sizes_clear(&translator->started.items[i].sizes);
    }
    free(translator->threads.items);
    free(translator->requests.items);
    free(translator->started.items);
}
