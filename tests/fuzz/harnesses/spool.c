// SPDX-License-Identifier: BSD-3-Clause
// The spool files of two ranks, through their conversion to OTF2 to a replay.
#include <string.h>

#include "base/files.h"
#include "fuzz/harness.h"
#include "fuzz/traces.h"
#include "record/jobs.h"
#include "workload/otf2/write_archive.h"

static bool go_on(void *context, uint64_t bytes)
{
    (void)context, (void)bytes;
    return true;
}

static wattif_status convert(const struct spool_job *job, wattif_error *err)
{
    struct work_clock clock = {.name = {WORK_CLOCK_CPU}};
    struct archive_summary summary;
    files_remove_tree("converted");
    wattif_status status =
        archive_write(job, job->id % 2 ? &clock : &(struct work_clock){0}, "converted",
                      (struct archive_progress){go_on, NULL}, &summary, err);
    return status == WATTIF_OK ? replay_trace("converted", NULL, err) : status;
}

// Each rank of a job costs memory and two files, even if it left none.
static bool claims_many_ranks(struct input file)
{
    struct spool_header header = {0};
    memcpy(&header, file.data, MIN(file.size, sizeof header));
    return header.size > 8 && header.size <= SPOOL_MOST_RANKS;
}

wattif_status fuzz_spool(struct input input, wattif_error *err)
{
    struct input first = input_part(&input);
    if (claims_many_ranks(first) || claims_many_ranks(input)) {
        return WATTIF_OK;
    }
    input_save(first, "spool/a" SPOOL_RANK_SUFFIX);
    input_save(input, "spool/b" SPOOL_RANK_SUFFIX);
    struct spool spool = {0};
    wattif_status status = spool_read("spool", &spool, err);
    if (status == WATTIF_OK && spool.jobs.count > 0) {
        status = convert(spool.jobs.items, err);
    }
    spool_clear(&spool);
    return status;
}
