// SPDX-License-Identifier: BSD-3-Clause
// Makes traces of inputs, and replays them.
#include "fuzz/traces.h"

#include "fuzz/replays.h"
#include "workload/trace.h"

wattif_status replay_trace(const char *path, const struct job_edits *edits, wattif_error *err)
{
    struct trace_options options = {.edits = edits, .names_regions = true};
    struct trace_summary summary;
    struct notes notes = {0};
    struct workload *job = NULL;
    wattif_status status = trace_summarise(path, &options, &summary, &notes, err);
    status = status == WATTIF_OK ? trace_load(path, &options, &job, &notes, err) : status;
    if (status == WATTIF_OK) {
        status = replay_small((struct replay_request){.jobs = &job, .job_count = 1}, err);
    }
    workload_destroy(job);
    notes_clear(&notes);
    return status;
}

const char *save_otf2(struct input input)
{
    static const char *const files[] = {".otf2",  ".def",   "/0.def", "/0.evt",
                                        "/1.def", "/1.evt", "/2.def", "/2.evt"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        input_save(input_part(&input), label_format("otf2/traces%s", files[i]).text);
    }
    return "otf2";
}

const char *save_bigsim(struct input input)
{
    input_save(input_part(&input), "bigsim/bgTrace");
    input_save(input_part(&input), "bigsim/bgTrace0");
    input_save(input_part(&input), "bigsim/bgTrace1");
    return "bigsim";
}
