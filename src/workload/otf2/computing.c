// SPDX-License-Identifier: BSD-3-Clause
// Turns the time between MPI calls into operations, as the job's edits change it.
#include "workload/otf2/computing.h"

static const double PS_PER_NS = 1000;

static const ps_t *fixed_time(const struct job_edits *edits)
{
    return edits->speedup > 0 ? NULL : edits_time_of(edits, "user_code");
}

bool computing_needs_tasks(const struct job_edits *edits)
{
    return edits->caps_times || fixed_time(edits);
}

static ps_t edited(const struct job_edits *edits, ps_t duration)
{
    if (edits->caps_times && (double)duration >= edits->time_limit * PS_PER_NS) {
        duration = edits->capped_ps;
    }
    const ps_t *fixed = fixed_time(edits);
    return fixed                ? *fixed
           : edits->speedup > 0 ? ps_round((double)duration / edits->speedup)
                                : duration;
}

void computing_end_task(struct translator *translator)
{
    uint64_t ticks = translator->unwritten_compute_ticks;
    if (translator->has_entered || ticks > 0) {
        ps_t duration = edited(translator->edits, translator_time(translator, ticks));
        translator->unwritten_ps = ps_add(translator->unwritten_ps, duration);
    }
    translator->has_entered = true;
    translator->ended_task_ticks += ticks;
    translator->unwritten_compute_ticks = 0;
}

void computing_write(struct translator *translator)
{
    if (translator->unwritten_compute_ticks > 0) {
        computing_end_task(translator);
    }
    if (translator->unwritten_ps > 0) {
        translator_append(translator, (struct op){.kind = OP_COMPUTE,
                                                  .call = translator->computed_in,
                                                  .duration = translator->unwritten_ps});
    }
    translator->compute_ticks += translator->ended_task_ticks;
    translator->facts[translator->rank].compute_ticks += translator->ended_task_ticks;
    translator->ended_task_ticks = 0;
    translator->unwritten_ps = 0;
}

// Threads work side by side, so only what takes this one beyond the others adds to the rank's.
void computing_add_work(struct translator *translator, struct thread_state *thread, uint64_t work)
{
    static const double most_ticks = 0x1p62;
    double ticks = thread->worked_ticks + (double)work * translator->ticks_per_work;
    double reached = MIN(ticks, most_ticks);
    thread->worked_ticks = reached;
    if (reached > translator->worked_ticks) {
        translator->unwritten_compute_ticks +=
            (uint64_t)reached - (uint64_t)translator->worked_ticks;
        translator->worked_ticks = reached;
    }
}

// Only a rank's first loop is repeated, with any that are nested in it.
static void mark_loop(struct translator *translator, bool closes)
{
    struct rank_facts *facts = &translator->facts[translator->rank];
    if (facts->loop_end_op || (closes && translator->loop_depth == 0)) {
        return;
    }
    if (closes ? --translator->loop_depth == 0 : translator->loop_depth++ == 0) {
        *(closes ? &facts->loop_end_op : &facts->loop_first_op) = translator_address(translator);
    }
}

void computing_on_region(struct translator *translator, const struct record *record)
{
    computing_end_task(translator);
    if (record->called.class == CALL_USER) {
        return;
    }
    translator->computed_in = record->computed_in;
    computing_write(translator);
    bool closes = record->kind == RECORD_REGION_LEAVE;
    if (record->called.class == CALL_LOOP) {
        mark_loop(translator, closes);
    } else {
        translator_append(
            translator,
            (struct op){.kind = OP_MARKER, .flags = closes ? OP_CLOSES : 0, .call = record->call});
    }
}

void computing_after_message(struct translator *translator)
{
    const struct job_edits *edits = translator->edits;
    if (edits->caps_times) {
        ps_t limit = ps_round(edits->time_limit * PS_PER_NS);
        translator_append(translator,
                          (struct op){.kind = OP_STRETCH, .stretch = {limit, edits->capped_ps}});
    }
}
