// SPDX-License-Identifier: BSD-3-Clause
// Starts the profile and any trace once MPI is up, and saves them however the program ends, short
// of a signal.
#include "probe/lifecycle.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "probe/communicators.h"
#include "probe/guest.h"
#include "probe/profile.h"
#include "probe/slack/slack.h"
#include "probe/visits.h"
#include "probe/work.h"
#include "record/launcher.h"

static const struct handover *host;

void lifecycle_attach(const struct handover *handover)
{
    host = handover;
    clock_choose();
    output_header.first = clock_reading();
    output_header.first_wall_ns = clock_ns(CLOCK_REALTIME);
}

static int note_unseen(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    static const struct {
        const char *file;
        const char *name;
    } libraries[] = {{"libnccl.so", "NCCL"}, {"librccl.so", "RCCL"}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (strstr(object->dlpi_name, libraries[i].file)) {
            snprintf(output_header.unseen, sizeof output_header.unseen, "%s", libraries[i].name);
        }
    }
    return 0;
}

static void open_trace(struct thread *thread, int rank, int size)
{
    struct spool_header *header = &output_header;
    header->magic = SPOOL_MAGIC;
    header->job = launcher_place().job;
    header->rank = (uint32_t)rank;
    header->size = (uint32_t)size;
    header->uses_counter = clock_uses_counter;
    gethostname(header->host, sizeof header->host - 1);
    dl_iterate_phdr(note_unseen, NULL);
    lifecycle_meeting(thread);

    output_open(host->guest->spool);
    output_block(SPOOL_FUNCTIONS, 0, host->functions, CALL_COUNT * sizeof *host->functions);
}

static void report(struct run *piece, struct scope scope)
{
    profile_report(piece, scope);
    slack_report(piece, scope);
}

void lifecycle_start(struct thread *thread)
{
    int rank = 0;
    int size = 0;
    int level = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    PMPI_Query_thread(&level);

    // MPI_Init takes long enough to show the clock's rate.
    double ticks_per_ns = clock_ticks_per_ns(output_header.first, clock_reading());
    threads_configure(ticks_per_ns, level == MPI_THREAD_MULTIPLE);
    if (host->guest->orders.traces) {
        open_trace(thread, rank, size);
        work_open_window(ticks_per_ns);
        visits_open_window(ticks_per_ns);
    }
    communicators_start();
    profile_open_window(host->functions, thread->call.until);
    threads_are_probed = true;

    uint64_t from = clock_ticks();
    host->begin_rank(rank, size, report);
    thread_paused(thread, from);
    thread_flush(thread);
}

void lifecycle_finalizing(struct thread *thread)
{
    uint64_t from = clock_ticks();
    profile_close_window(from);
    work_close_window();
    visits_close_window();
    host->write_piece();
    thread_paused(thread, from);
    threads_flush_all();
}

void lifecycle_finalized(void)
{
    threads_are_probed = false;
    dl_iterate_phdr(note_unseen, NULL);
    threads_flush_all();
    output_close(SPOOL_FINALIZED, "");
    profile_finish();
    host->write_piece();
}

void lifecycle_abort(struct thread *thread, int code)
{
    uint64_t now = clock_ticks();
    thread_called(thread, CALL_Abort, now, now);
    thread_flush(thread);
    char reason[64];
    snprintf(reason, sizeof reason, "called MPI_Abort with code %d", code);
    output_close(SPOOL_STOPPED, reason);
    host->write_piece();
}

__attribute__((destructor)) static void exit_early(void)
{
    // Other threads may still be filling their buffers.
    if (output_is_open && this_thread) {
        thread_flush(this_thread);
    }
    // The file stays open, for a library whose destructor comes later and finalizes.
    output_mark(SPOOL_STOPPED, "exited without calling MPI_Finalize");
}
