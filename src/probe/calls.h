// SPDX-License-Identifier: BSD-3-Clause
// What the preloaded library and the probes share: the calls' numbers, the macros that expand a
// row of calls.def, and the handover.
#ifndef WATTIF_PROBE_CALLS_H
#define WATTIF_PROBE_CALLS_H

#include "probe/regions/traced.h"
#include "record/run.h"
#include "record/spool.h"

#define EXPORT __attribute__((visibility("default")))

enum call {
#define CALLS_MPI_VERSION 4
#define ROW(name, ...) CALL_##name,
#include "probe/calls.def"
#undef CALLS_MPI_VERSION
    CALL_COUNT
};

typedef void (*any_function)(void);

struct count;

typedef void rank_reporter(struct run *piece, struct scope scope);

// The preloaded library fills in the rest, and the probe answers in the last two.
struct handover {
    const struct guest *guest;
    void (*begin_rank)(int rank, int size, rank_reporter *report); // rank_begin
    void (*write_piece)(void);                                     // guest_write
    struct count (*read_work_counter)(bool is_last);               // work_counter_read
    const struct spool_function *functions;
    any_function real[CALL_COUNT];     // the MPI library's PMPI functions; NULL where it has none
    any_function wrappers[CALL_COUNT]; // NULL where the probe has none
    region_tracer *trace_region;
};

// A probe's only export. `handover` lives as long as the process.
EXPORT void wattif_probe_attach(struct handover *handover);

// EACH(f, x, (a, b)) is f(x, a), f(x, b). The list (void) takes no arguments.
#define EACH(f, x, list) EACH_OF(f, x, UNPACK list)
#define UNPACK(...) __VA_ARGS__
#define EACH_OF(f, x, ...) \
    PICK(__VA_ARGS__, E13, E12, E11, E10, E9, E8, E7, E6, E5, E4, E3, E2, E1, )(f, x, __VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, chosen, ...) chosen
#define E1(f, x, a) SECOND(EMPTY_##a(f), f, )(x, a)
#define E2(f, x, a, ...) f(x, a), E1(f, x, __VA_ARGS__)
#define E3(f, x, a, ...) f(x, a), E2(f, x, __VA_ARGS__)
#define E4(f, x, a, ...) f(x, a), E3(f, x, __VA_ARGS__)
#define E5(f, x, a, ...) f(x, a), E4(f, x, __VA_ARGS__)
#define E6(f, x, a, ...) f(x, a), E5(f, x, __VA_ARGS__)
#define E7(f, x, a, ...) f(x, a), E6(f, x, __VA_ARGS__)
#define E8(f, x, a, ...) f(x, a), E7(f, x, __VA_ARGS__)
#define E9(f, x, a, ...) f(x, a), E8(f, x, __VA_ARGS__)
#define E10(f, x, a, ...) f(x, a), E9(f, x, __VA_ARGS__)
#define E11(f, x, a, ...) f(x, a), E10(f, x, __VA_ARGS__)
#define E12(f, x, a, ...) f(x, a), E11(f, x, __VA_ARGS__)
#define E13(f, x, a, ...) f(x, a), E12(f, x, __VA_ARGS__)
#define EMPTY_void(f) , NO_##f
#define SECOND(...) SECOND_OF(__VA_ARGS__)
#define SECOND_OF(first, second, ...) second

// Every parameter of an MPI call is an integer or a pointer, and Linux passes each in a register or
// stack slot of its own. So a call can be passed on as machine words, whatever its ABI.
#define WORD(unused, name) uintptr_t name
#define NO_WORD(...) void
#define ARGUMENT(unused, name) name
#define NO_ARGUMENT(...)

#define WORDS_1 (a)
#define WORDS_2 (a, b)
#define WORDS_3 (a, b, c)
#define WORDS_4 (a, b, c, d)
#define WORDS_5 (a, b, c, d, e)
#define WORDS_6 (a, b, c, d, e, f)
#define WORDS_7 (a, b, c, d, e, f, g)
#define WORDS_8 (a, b, c, d, e, f, g, h)
#define WORDS_9 (a, b, c, d, e, f, g, h, i)
#define WORDS_10 (a, b, c, d, e, f, g, h, i, j)
#define WORDS_11 (a, b, c, d, e, f, g, h, i, j, k)
#define WORDS_12 (a, b, c, d, e, f, g, h, i, j, k, l)
#define WORDS_13 (a, b, c, d, e, f, g, h, i, j, k, l, m)

#endif
