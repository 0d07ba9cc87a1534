// SPDX-License-Identifier: BSD-3-Clause
// Hands a trace to the reader of its format.
#include "workload/trace.h"

#include "workload/bigsim/reader.h"
#include "workload/otf2/reader.h"

static struct trace_options with_defaults(const struct trace_options *given)
{
    static const struct job_edits no_edits;
    struct trace_options options = given ? *given : (struct trace_options){0};
    options.edits = options.edits ? options.edits : &no_edits;
    return options;
}

wattif_status trace_summarise(const char *path, const struct trace_options *options,
                              struct trace_summary *out, struct notes *notes, wattif_error *err)
{
    struct trace_options full = with_defaults(options);
    return bigsim_recognises(path) ? bigsim_summarise(path, &full, out, notes, err)
                                   : otf2_summarise(path, &full, out, notes, err);
}

wattif_status trace_load(const char *path, const struct trace_options *options,
                         struct workload **out, struct notes *notes, wattif_error *err)
{
    struct trace_options full = with_defaults(options);
    return bigsim_recognises(path) ? bigsim_load(path, &full, out, notes, err)
                                   : otf2_load(path, &full, out, notes, err);
}
