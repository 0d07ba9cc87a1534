// SPDX-License-Identifier: BSD-3-Clause
// Turns ticks into seconds, and adds up the rank's calls.
#include "probe/profile.h"

#include "probe/threads.h"

static const struct spool_function *names;
static struct spool_interval window;
static bool is_finished;

void profile_open_window(const struct spool_function *functions, uint64_t now)
{
    names = functions;
    window.from = now;
}

void profile_close_window(uint64_t now)
{
    window.until = now;
}

void profile_finish(void)
{
    is_finished = true;
}

static void report_function(struct run *piece, struct scope scope, const struct tally *tally,
                            double seconds_per_tick)
{
    run_measured(piece, scope, "visits", (double)tally->visits);
    run_measured(piece, scope, "wall_seconds", (double)tally->ticks * seconds_per_tick);
    if (tally->bytes_sent > 0) {
        run_measured(piece, scope, "bytes_sent", (double)tally->bytes_sent);
    }
    if (tally->bytes_received > 0) {
        run_measured(piece, scope, "bytes_received", (double)tally->bytes_received);
    }
}

void profile_report(struct run *piece, struct scope scope)
{
    struct spool_reading now = clock_reading();
    double seconds_per_tick = 1e-9 / clock_ticks_per_ns(output_header.first, now);
    struct tally tallies[CALL_COUNT];
    threads_sum(tallies);
    struct tally total = {0};
    for (size_t call = 0; call < CALL_COUNT; call++) {
        const struct tally *tally = &tallies[call];
        if (tally->visits > 0) {
            report_function(piece, scope_part(scope, PART_MPI, names[call].name), tally,
                            seconds_per_tick);
        }
        bool is_in_window = names[call].role != ROLE_STARTUP && names[call].role != ROLE_SHUTDOWN;
        total.ticks += is_in_window ? tally->ticks : 0;
        total.visits += tally->visits;
        total.bytes_sent += tally->bytes_sent;
    }
    uint64_t window_ticks = (window.until ? window.until : now.ticks) - window.from;
    run_measured(piece, scope, "mpi_seconds", (double)total.ticks * seconds_per_tick);
    run_measured(piece, scope, "mpi_calls", (double)total.visits);
    run_measured(piece, scope, "mpi_bytes_sent", (double)total.bytes_sent);
    run_measured(piece, scope, "mpi_window_seconds", (double)window_ticks * seconds_per_tick);
    run_measured(piece, scope, "mpi_finished", is_finished);
    if (output_lacked_memory) {
        notes_add(&piece->notes, "a rank ran out of memory, so its MPI profile is incomplete");
    }
}
