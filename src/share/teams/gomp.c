// SPDX-License-Identifier: BSD-3-Clause
// Stands before the functions by which GCC's code starts a team, and names the team's size.
#include <stdint.h>
#include <stdlib.h>

#include "teams.h"

typedef void region_body(void *);

enum { REMEMBERED = 16 };

struct entry {
    region_body *body; // for which the rest was found
    any_function *start;
    int (*level)(void);
    int (*most_threads)(void);
};

// By the region's body, since two modules may each have brought a runtime.
static struct entry find_entry(struct entry *known, const char *name, region_body *body)
{
    struct entry *entry = &known[(uintptr_t)body / 16 % REMEMBERED];
    if (entry->body != body) {
        const void *caller = (const void *)body;
        *entry = (struct entry){body, teams_find(name, caller),
                                (int (*)(void))teams_find("omp_get_level", caller),
                                (int (*)(void))teams_find("omp_get_max_threads", caller)};
    }
    if (!entry->start) {
        abort(); // the program could not have been linked
    }
    return *entry;
}

// `asked` is 0 unless the source names a size, which we respect.
static unsigned team_size(struct entry entry, unsigned asked)
{
    if (asked != 0 || !entry.level || !entry.most_threads || entry.level() != 0) {
        return asked;
    }
    int most = entry.most_threads(); // which also makes libomp look for its tool
    return teams_use_ompt ? 0 : (unsigned)teams_fit(most);
}

#define SPREAD(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): these are types and lists of parameters
#define STARTS_TEAM(type, give, name, parameters, arguments) \
    EXPORTED type name(region_body *body, void *data, unsigned threads, SPREAD parameters); \
    type name(region_body *body, void *data, unsigned threads, SPREAD parameters) \
    { \
        static _Thread_local struct entry known[REMEMBERED]; \
        struct entry entry = find_entry(known, #name, body); \
        give((__typeof__(name) *)entry.start)(body, data, team_size(entry, threads), \
                                              SPREAD arguments); \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define STARTS_CHUNKED_LOOP(schedule) \
    STARTS_TEAM(void, , GOMP_parallel_loop_##schedule, \
                (long start, long end, long step, long chunk, unsigned flags), \
                (start, end, step, chunk, flags))

#define STARTS_LOOP(schedule) \
    STARTS_TEAM(void, , GOMP_parallel_loop_##schedule, \
                (long start, long end, long step, unsigned flags), (start, end, step, flags))

STARTS_TEAM(void, , GOMP_parallel, (unsigned flags), (flags))
STARTS_TEAM(unsigned, return, GOMP_parallel_reductions, (unsigned flags), (flags))
STARTS_TEAM(void, , GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
STARTS_CHUNKED_LOOP(dynamic)
STARTS_CHUNKED_LOOP(guided)
STARTS_CHUNKED_LOOP(nonmonotonic_dynamic)
STARTS_CHUNKED_LOOP(nonmonotonic_guided)
STARTS_CHUNKED_LOOP(static)
STARTS_LOOP(runtime)
STARTS_LOOP(nonmonotonic_runtime)
STARTS_LOOP(maybe_nonmonotonic_runtime)
