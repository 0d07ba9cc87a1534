// SPDX-License-Identifier: BSD-3-Clause
// What the kernel is asked to count, and why it may refuse.
#ifndef WATTIF_SENSE_CODE_H
#define WATTIF_SENSE_CODE_H

#include "sense/events.h"
#include "sense/perf.h"

// A type that no kernel has: we count these ourselves.
enum { CODE_BLOCKS = INT32_MAX };

// The fields of perf_event_attr that say what is counted.
struct code {
    uint32_t type;
    unsigned domains;
    uint64_t config;
    uint64_t config1;
    uint64_t config2;
};

// What a read gives: these words, then a count for each member of the group.
enum { READ_MEMBERS, READ_ENABLED_NS, READ_RUNNING_NS, READ_COUNTS, GROUP_MOST = 32 };

bool code_equals(struct code a, struct code b);
bool code_needs_counter(struct code code);
// Codes can share a group only if this is equal.
uint32_t code_pmu(struct code code);

// A leader starts disabled and members enabled, and only the leader is ever switched on. In any
// other order a member may count nothing, with no sign of it.
struct perf_event_attr code_attributes(struct code code, bool is_leader);

// Whether the calling thread can count it: NULL, or why not. Reasons are constants.
const char *code_try(struct code code);
// Why perf_open gave -`error`.
const char *code_refusal(struct code code, int error);
// NULL if there are hardware counters to use.
const char *code_why_no_hardware(void);

extern const char why_no_pmu[], why_not_on_this_cpu[], why_forbidden[], why_kernel_closed[];

#endif
