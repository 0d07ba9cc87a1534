// SPDX-License-Identifier: BSD-3-Clause
// The tool that sets the size of libomp's teams as each region begins.
#include <stddef.h>
#include <stdint.h>

#include "teams.h"

// From chapter 4 of OpenMP 5.0. GCC has no omp-tools.h.
enum { CALLBACK_PARALLEL_BEGIN = 3, CALLBACK_PARALLEL_END = 4 };
typedef any_function *lookup_function(const char *name);
typedef int set_callback_function(int event, any_function *callback);
struct tool {
    int (*initialize)(lookup_function *lookup, int device, void *data);
    void (*finalize)(void *data);
    uint64_t data;
};

static int (*level)(void);
static int (*most_threads)(void);
static void (*set_threads)(int);

// While our size stands in for the program's.
static _Thread_local int own_size;
static _Thread_local int cut_size;

// A num_threads clause overrules what is set here.
static void begin_region(void *task, const void *frame, uint64_t *region, unsigned requested,
                         int flags, const void *code)
{
    (void)task, (void)frame, (void)requested, (void)flags, (void)code;
    *region = level() == 0;
    if (*region) {
        int present = most_threads();
        own_size = present == cut_size ? own_size : present;
        int size = teams_fit(own_size);
        cut_size = size < own_size ? size : 0;
        if (size != present) {
            set_threads(size);
        }
    }
}

// After a team of one, libomp forgets this; the next region then finds `cut_size` still set.
static void end_region(const uint64_t *region, void *task, int flags, const void *code)
{
    (void)task, (void)flags, (void)code;
    if (*region && cut_size > 0) {
        set_threads(own_size);
        cut_size = cut_size == 1 ? 1 : 0;
    }
}

static int initialize(lookup_function *lookup, int device, void *data)
{
    (void)device, (void)data;
    const void *runtime = (const void *)lookup;
    set_callback_function *set_callback = (set_callback_function *)lookup("ompt_set_callback");
    level = (int (*)(void))teams_find("omp_get_level", runtime);
    most_threads = (int (*)(void))teams_find("omp_get_max_threads", runtime);
    set_threads = (void (*)(int))teams_find("omp_set_num_threads", runtime);
    if (!set_callback || !level || !most_threads || !set_threads) {
        return 0;
    }
    set_callback(CALLBACK_PARALLEL_BEGIN, (any_function *)begin_region);
    set_callback(CALLBACK_PARALLEL_END, (any_function *)end_region);
    teams_use_ompt = 1;
    return 1;
}

static void finalize(void *data)
{
    (void)data;
}

EXPORTED struct tool *ompt_start_tool(unsigned version, const char *runtime);

struct tool *ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version, (void)runtime;
    static struct tool tool = {initialize, finalize, 0};
    return &tool;
}
