// SPDX-License-Identifier: BSD-3-Clause
// What the kernel is asked to count, and why it may refuse.
#include "sense/code.h"

#include <errno.h>

#include "sense/counters.h"

const char why_no_pmu[] = "this machine has no hardware counters (no PMU)";
const char why_not_on_this_cpu[] = "this CPU has no such event";
const char why_forbidden[] =
    "no permission: needs kernel.perf_event_paranoid <= 2, and perf_event_open in a container";
const char why_kernel_closed[] =
    "no permission to count in the kernel: needs kernel.perf_event_paranoid <= 1";

bool code_equals(struct code a, struct code b)
{
    return a.type == b.type && a.domains == b.domains && a.config == b.config &&
           a.config1 == b.config1 && a.config2 == b.config2;
}

bool code_needs_counter(struct code code)
{
    return code.type != PERF_TYPE_SOFTWARE && code.type != PERF_TYPE_TRACEPOINT &&
           code.type != CODE_BLOCKS;
}

uint32_t code_pmu(struct code code)
{
    if (code.type != PERF_TYPE_HARDWARE && code.type != PERF_TYPE_HW_CACHE) {
        return code.type;
    }
    return code.config >> 32 ? (uint32_t)(code.config >> 32) : PERF_TYPE_RAW;
}

struct perf_event_attr code_attributes(struct code code, bool is_leader)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = code.type,
        .config = code.config,
        .config1 = code.config1,
        .config2 = code.config2,
        .read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = is_leader,
        .exclude_user = !(code.domains & DOMAIN_USER),
        .exclude_kernel = !(code.domains & DOMAIN_KERNEL),
        .exclude_hv = code.domains != (DOMAIN_USER | DOMAIN_KERNEL),
    };
}

static int error_of_opening(struct code code)
{
    struct perf_event_attr attributes = code_attributes(code, true);
    int fd = perf_open(&attributes, 0, -1);
    if (fd < 0) {
        return -fd;
    }
    perf_close(fd);
    return 0;
}

static bool has_pmu(void)
{
    struct code cycles = {.type = PERF_TYPE_HARDWARE, .domains = DOMAIN_USER};
    return error_of_opening(cycles) == 0;
}

const char *code_refusal(struct code code, int error)
{
    switch (error) {
    case EACCES:
    case EPERM:
        if (code.domains & DOMAIN_KERNEL) {
            // Permission is checked first, and would not help with an event that is missing.
            code.domains = DOMAIN_USER;
            const char *why = code_try(code);
            return why ? why : why_kernel_closed;
        }
        return why_forbidden;
    case ENOSYS:
        return "this kernel has no perf_event_open";
    case EMFILE:
    case ENFILE:
        return "too many open files: raise ulimit -n";
    case ENOMEM:
        return "out of memory";
    case ESRCH:
        return "the program ended before it could be counted";
    case EBUSY:
        return "another tool has the hardware counters to itself";
    default:
        if (!code_needs_counter(code)) {
            return "this kernel has no such event";
        }
        return has_pmu() ? why_not_on_this_cpu : why_no_pmu;
    }
}

const char *code_try(struct code code)
{
    int error = error_of_opening(code);
    return error ? code_refusal(code, error) : NULL;
}

const char *code_why_no_hardware(void)
{
    return code_try((struct code){.type = PERF_TYPE_HARDWARE, .domains = DOMAIN_USER});
}

void counters_warm_up(void)
{
    error_of_opening((struct code){
        .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS, .domains = DOMAIN_USER});
}
