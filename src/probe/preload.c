// SPDX-License-Identifier: BSD-3-Clause
// The library that is preloaded into every process of a run. It links no MPI and knows no ABI: each
// entry point jumps to wherever the first call finds that it should.
//
// It exports the PMPI names too, because those are what the Fortran bindings call.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "probe/inside.h"
#include "probe/loader.h"
#include "probe/rank.h"
#include "probe/work_counter.h"

enum entrance { PUBLIC, PROFILING, ENTRANCES };

#define CALLS_MPI_VERSION 4

static const struct spool_function functions[CALL_COUNT] = {
#define ROW(name, form, role, ...) {ROLE_##role, "MPI_" #name},
#include "probe/calls.def"
};

static _Atomic(any_function) targets[ENTRANCES][CALL_COUNT];
// The same, for those that need no detour.
static _Atomic(any_function) shortcuts[ENTRANCES][CALL_COUNT];

// For a program that found us by dlsym, and has no MPI or an older one.
static int no_such_function(void)
{
    return 1; // anything but MPI_SUCCESS
}

static void bind_all(void *mpi)
{
    static struct handover handover = {.begin_rank = rank_begin,
                                       .write_piece = guest_write,
                                       .read_work_counter = work_counter_read,
                                       .functions = functions};
    handover.guest = guest_get();
    for (size_t call = 0; call < CALL_COUNT; call++) {
        handover.real[call] = loader_function(mpi, "P", functions[call].name);
    }
    loader_attach_probe(mpi, &handover);
    track_tracer = handover.trace_region;
    for (size_t call = 0; call < CALL_COUNT; call++) {
        any_function real = handover.real[call];
        any_function wrapper = real ? handover.wrappers[call] : NULL;
        any_function next = loader_function(mpi, "", functions[call].name);
        // Another tool keeps its place, and reaches the probe through the PMPI name.
        targets[PUBLIC][call] = wrapper && loader_same_library(next, real) ? wrapper : next;
        targets[PROFILING][call] = wrapper ? wrapper : real;
    }
}

static any_function bind(enum entrance entrance, enum call call)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *mpi;
    pthread_mutex_lock(&lock);
    if (!mpi) {
        mpi = loader_find_mpi();
        if (mpi) {
            bind_all(mpi);
        }
    }
    pthread_mutex_unlock(&lock);
    any_function target = targets[entrance][call];
    target = target ? target
                    : loader_function(NULL, entrance == PUBLIC ? "" : "P", functions[call].name);
    return target ? target : (any_function)no_such_function;
}

// The way of an entry point's first call, and of all while events are counted inside MPI. A
// function ignores the words that it does not take.
__attribute__((noinline)) static int detour(enum entrance entrance, enum call call,
                                            const uintptr_t *words)
{
    rank_arrive();
    bool is_counted = inside_enter();
    any_function target = targets[entrance][call];
    if (!target) {
        target = bind(entrance, call);
    } else if (!inside_is_counting()) {
        shortcuts[entrance][call] = target;
    }
    int result = ((int (*)(EACH(WORD, , WORDS_13)))target)(
        words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8],
        words[9], words[10], words[11], words[12]);
    if (is_counted) {
        inside_leave();
    }
    return result;
}

#define WORD_OF(unused, name) name
#define NO_WORD_OF(...) 0
#define ENTRY(symbol, entrance, call, list) \
    EXPORT int symbol(EACH(WORD, , list)); \
    int symbol(EACH(WORD, , list)) \
    { \
        any_function target = \
            atomic_load_explicit(&shortcuts[entrance][call], memory_order_acquire); \
        if (target) { \
            return ((__typeof__(symbol) *)target)(EACH(ARGUMENT, , list)); \
        } \
        return detour(entrance, call, (uintptr_t[13]){EACH(WORD_OF, , list)}); \
    }
#define ROW(name, form, role, list, ...) \
    ENTRY(MPI_##name, PUBLIC, CALL_##name, list) \
    ENTRY(PMPI_##name, PROFILING, CALL_##name, list)
#include "probe/calls.def"
