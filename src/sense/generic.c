// SPDX-License-Identifier: BSD-3-Clause
// The events that the kernel names alike on every CPU, under the names that perf gives them.
#include "sense/generic.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define HARDWARE(name, aliases, event, description) \
    { \
        name, "PERF_COUNT_HW_" #event " " aliases, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event, \
            description \
    }
#define SOFTWARE(name, aliases, event, description) \
    { \
        name, "PERF_COUNT_SW_" #event " " aliases, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event, \
            description \
    }
#define CACHE_EVENT(name, cache, operation, result, description) \
    { \
        name, "", PERF_TYPE_HW_CACHE, \
            PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                PERF_COUNT_HW_CACHE_RESULT_##result << 16, \
            description \
    }
#define ACCESSES(name, cache, operation, one, many, what) \
    CACHE_EVENT(name "-" many, cache, operation, ACCESS, what " " many), \
        CACHE_EVENT(name "-" one "-misses", cache, operation, MISS, what " " many " that miss")
#define LOADS(name, cache, what) ACCESSES(name, cache, READ, "load", "loads", what)
#define STORES(name, cache, what) ACCESSES(name, cache, WRITE, "store", "stores", what)
#define PREFETCHES(name, cache, what) \
    ACCESSES(name, cache, PREFETCH, "prefetch", "prefetches", what)
#define CACHE(...) LOADS(__VA_ARGS__), STORES(__VA_ARGS__), PREFETCHES(__VA_ARGS__)

const struct generic_event generic_events[] = {
    HARDWARE("cycles", "cpu-cycles", CPU_CYCLES, "Core clock cycles"),
    HARDWARE("instructions", "", INSTRUCTIONS, "Instructions retired"),
    HARDWARE("cache-references", "", CACHE_REFERENCES, "Cache accesses, usually of the last level"),
    HARDWARE("cache-misses", "", CACHE_MISSES, "Cache misses, usually of the last level"),
    HARDWARE("branches", "branch-instructions", BRANCH_INSTRUCTIONS, "Branches retired"),
    HARDWARE("branch-misses", "", BRANCH_MISSES, "Branches mispredicted"),
    HARDWARE("bus-cycles", "", BUS_CYCLES, "Bus clock cycles"),
    HARDWARE("stalled-cycles-frontend", "idle-cycles-frontend", STALLED_CYCLES_FRONTEND,
             "Cycles stalled in fetching and decoding"),
    HARDWARE("stalled-cycles-backend", "idle-cycles-backend", STALLED_CYCLES_BACKEND,
             "Cycles stalled in executing and retiring"),
    HARDWARE("ref-cycles", "", REF_CPU_CYCLES, "Cycles of a clock whose frequency is fixed"),
    CACHE("L1-dcache", L1D, "Level 1 data cache"),
    LOADS("L1-icache", L1I, "Level 1 instruction cache"),
    PREFETCHES("L1-icache", L1I, "Level 1 instruction cache"),
    CACHE("LLC", LL, "Last-level cache"),
    CACHE("dTLB", DTLB, "Data TLB"),
    LOADS("iTLB", ITLB, "Instruction TLB"),
    LOADS("branch", BPU, "Branch predictor"),
    CACHE("node", NODE, "Local memory"),
    SOFTWARE("task-clock", "", TASK_CLOCK, "Nanoseconds on a CPU, by the scheduler's clock"),
    SOFTWARE("cpu-clock", "", CPU_CLOCK, "Nanoseconds on a CPU, by that CPU's clock"),
    SOFTWARE("page-faults", "faults", PAGE_FAULTS, "Page faults"),
    SOFTWARE("minor-faults", "", PAGE_FAULTS_MIN, "Page faults served from memory"),
    SOFTWARE("major-faults", "", PAGE_FAULTS_MAJ, "Page faults that waited for storage"),
    SOFTWARE("context-switches", "cs", CONTEXT_SWITCHES, "Times that a thread left its CPU"),
    SOFTWARE("cpu-migrations", "migrations", CPU_MIGRATIONS, "Moves to another CPU"),
    SOFTWARE("alignment-faults", "", ALIGNMENT_FAULTS, "Unaligned accesses that the kernel fixed"),
    SOFTWARE("emulation-faults", "", EMULATION_FAULTS, "Instructions that the kernel emulated"),
    {"blocks", "", CODE_BLOCKS, 0, "Basic blocks of code built with -fsanitize-coverage=trace-pc"},
};
const size_t generic_event_count = COUNT_OF(generic_events);

static int folded(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

static bool is_among(const char *name, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        size_t same = 0;
        while (same < length && folded(name[same]) == folded(words[same])) {
            same++;
        }
        if (same == length && !name[same]) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

const struct generic_event *generic_find(const char *name)
{
    static const char prefix[] = "perf::";
    if (strncasecmp(name, prefix, strlen(prefix)) == 0) {
        name += strlen(prefix);
    }
    for (size_t i = 0; i < generic_event_count; i++) {
        if (is_among(name, generic_events[i].name) || is_among(name, generic_events[i].aliases)) {
            return &generic_events[i];
        }
    }
    return NULL;
}

struct code code_for_any_domain(struct code code)
{
    enum { CGROUP_SWITCHES = 11 }; // older headers lack it
    if (code.type != PERF_TYPE_SOFTWARE) {
        return code;
    }
    if (code.config == PERF_COUNT_SW_TASK_CLOCK || code.config == PERF_COUNT_SW_CPU_CLOCK) {
        code.domains = DOMAIN_USER;
    } else if (code.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
               code.config == PERF_COUNT_SW_CPU_MIGRATIONS || code.config == CGROUP_SWITCHES) {
        code.domains = DOMAIN_USER | DOMAIN_KERNEL;
    }
    return code;
}
