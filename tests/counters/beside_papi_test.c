// SPDX-License-Identifier: BSD-3-Clause
// A program's own use of PAPI goes on whether we ask PAPI before, during or after it.
#include <papi.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

// In a child, since some versions of PAPI can be started only once.
static bool papi_works(void)
{
    int status = 1;
    if (fork() == 0) {
        _exit(!start(&(int){PAPI_NULL}));
    }
    wait(&status);
    return status == 0;
}

static void ask_if(const char *moment, const char *wanted)
{
    if (strcmp(moment, wanted) == 0) {
        papi_recipe("PAPI_TOT_INS");
    }
}

int main(int argc, char **argv)
{
    if (!papi_works()) {
        puts("skipped: PAPI itself counts nothing here");
        return 77;
    }
    const char *moment = argc > 1 ? argv[1] : "during";
    int set = PAPI_NULL;
    ask_if(moment, "before");
    bool is_well = PAPI_is_initialized() == PAPI_NOT_INITED && start(&set);
    ask_if(moment, "during");
    is_well = is_well && counts_faults(set);
    PAPI_shutdown();
    ask_if(moment, "after");
    return !is_well;
}
