// SPDX-License-Identifier: BSD-3-Clause
// A program's own use of PAPI goes on whether we ask PAPI before it or in the middle of it.
#include <papi.h>
#include <stdio.h>

#include "counters/touch.h"
#include "sense/presets.h"

static bool start(int *set)
{
    return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
           PAPI_create_eventset(set) == PAPI_OK &&
           PAPI_add_named_event(*set, "perf::PAGE-FAULTS") == PAPI_OK &&
           PAPI_start(*set) == PAPI_OK;
}

static bool counts_faults(int set)
{
    long long faults = 0;
    touch_pages(100);
    return PAPI_stop(set, &faults) == PAPI_OK && faults >= 100;
}

int main(int argc, char **argv)
{
    (void)argv;
    int set = PAPI_NULL;
    if (!start(&set)) {
        puts("skipped: PAPI itself counts nothing here");
        return 77;
    }
    if (argc == 1) {
        papi_recipe("PAPI_TOT_INS");
        return !counts_faults(set);
    }
    counts_faults(set);
    PAPI_shutdown();
    papi_recipe("PAPI_TOT_INS");
    set = PAPI_NULL;
    return !(PAPI_is_initialized() == PAPI_NOT_INITED && start(&set) && counts_faults(set));
}
