// SPDX-License-Identifier: BSD-3-Clause
// What the two sides of the slack policy share: its options, and the file through which a host
// lends its ranks their clocks.
#ifndef WATTIF_ENERGY_SLACK_H
#define WATTIF_ENERGY_SLACK_H

#include <sched.h>
#include <stdbool.h>

#include "base/error.h"

struct slack_options {
    double timeout_seconds;
    double longest_nap_seconds;
    bool may_lower_clock;
    bool may_hook;
};

// `policy` is "slack" or "slack:timeout=1ms".
bool slack_is_named(const char *policy);
wattif_status slack_options_parse(const char *policy, struct slack_options *options,
                                  wattif_error *err);

// The ledger is an empty file for each host, with a lock for each CPU and claim. A claim thus ends
// with its holder, however that dies.
enum slack_claim {
    SLACK_LENT,   // by the host: this CPU's clock will be put back
    SLACK_SEATED, // by a rank: it may run on this CPU
};

// A descriptor, or -1.
int slack_ledger_open(const char *spool);
bool slack_ledger_claim(int ledger, enum slack_claim claim, const cpu_set_t *cpus);
void slack_ledger_release(int ledger, enum slack_claim claim, const cpu_set_t *cpus);
// On how many of `cpus` others have that claim, or -1 if that cannot be told.
int slack_ledger_count(int ledger, enum slack_claim claim, const cpu_set_t *cpus);

#endif
