// SPDX-License-Identifier: BSD-3-Clause
// TraceR's command line.
#ifndef WATTIF_CLI_TRACER_OPTIONS_H
#define WATTIF_CLI_TRACER_OPTIONS_H

#include <stdbool.h>

#include "base/clock.h"
#include "base/error.h"
#include "cli/page.h"

#define TRACER_USAGE "[mpirun -np P] traceR [OPTION...] -- NETWORK.conf TRACER_CONFIG"
#define TRACER_SUMMARY "Replay the jobs of a tracer_config on a CODES network, with wattif's engine"

// Strings point into argv.
struct tracer_options {
    const char *network;
    const char *config;
    const char *statistics; // a folder, or NULL
    uint64_t timer_frequency;
    ps_t end_ps; // 0 for none
    bool wants_help;
    bool wants_version;
};

wattif_status tracer_options_parse(int argc, char **argv, struct tracer_options *out,
                                   wattif_error *err);
// All that follows the usage and the summary.
void tracer_options_page(struct page *page);
void tracer_options_print_help(void);

#endif
