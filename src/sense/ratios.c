// SPDX-License-Identifier: BSD-3-Clause
// Figures that follow from two counts, whichever way the events were spelt.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sense/counters.h"
#include "sense/generic.h"

// Each side has its name in perf and in PAPI. Later rows replace earlier ones of the same name.
static const struct ratio {
    const char *name;
    double factor;
    const char *above[2];
    const char *below[2];
} ratios[] = {
#define INSTRUCTIONS \
    { \
        "instructions", "PAPI_TOT_INS" \
    }
#define CYCLES \
    { \
        "cycles", "PAPI_TOT_CYC" \
    }
    {"ipc", 1, INSTRUCTIONS, CYCLES},
    {"cache_miss_ratio", 1, {"cache-misses"}, {"cache-references"}},
    {"cache_misses_per_1000_instructions", 1000, {"cache-misses"}, INSTRUCTIONS},
    {"branch_miss_ratio", 1, {"branch-misses", "PAPI_BR_MSP"}, {"branches", "PAPI_BR_INS"}},
    {"l1_miss_ratio",
     1,
     {"L1-dcache-load-misses", "PAPI_L1_LDM"},
     {"L1-dcache-loads", "PAPI_L1_DCR"}},
    {"l1_miss_ratio", 1, {"PAPI_L1_DCM"}, {"PAPI_L1_DCA"}},
    {"l2_miss_ratio", 1, {"PAPI_L2_TCM"}, {"PAPI_L2_TCA"}},
    {"l2_miss_ratio", 1, {"PAPI_L2_DCM"}, {"PAPI_L2_DCA"}},
    {"l2_hit_ratio", 1, {"PAPI_L2_DCH"}, {"PAPI_L2_DCA"}},
    {"llc_miss_ratio", 1, {"LLC-load-misses"}, {"LLC-loads"}},
    {"llc_miss_ratio", 1, {"PAPI_L3_TCM"}, {"PAPI_L3_TCA"}},
    {"dtlb_miss_ratio", 1, {"dTLB-load-misses"}, {"dTLB-loads"}},
    {"frontend_stall_ratio", 1, {"stalled-cycles-frontend"}, CYCLES},
    {"backend_stall_ratio", 1, {"stalled-cycles-backend", "PAPI_RES_STL"}, CYCLES},
    {"flops_per_cycle", 1, {"PAPI_FP_OPS"}, CYCLES},
    {"dp_flops_per_cycle", 1, {"PAPI_DP_OPS"}, CYCLES},
    {"sp_flops_per_cycle", 1, {"PAPI_SP_OPS"}, CYCLES},
};

// A name that some value has, and the event that it stands for.
struct spelling {
    const char *name;
    struct label event;
    bool is_outside_mpi;
};

typedef ARRAY(struct spelling) spellings;

static struct spelling spelling_of(const char *name)
{
    bool is_outside_mpi = text_ends_with(name, OUTSIDE_MPI);
    size_t length = strlen(name) - (is_outside_mpi ? strlen(OUTSIDE_MPI) : 0);
    struct label event = label_format("%.*s", (int)length, name);
    const struct generic_event *generic = generic_find(event.text);
    return (struct spelling){name, generic ? label_format("%s", generic->name) : event,
                             is_outside_mpi};
}

// A run has few names among many values, and equal names are one pointer.
static bool list_spellings(const struct run *run, spellings *list)
{
    struct map seen = {0};
    bool has_memory = true;
    for (size_t i = 0; i < run->values.count && has_memory; i++) {
        const struct value *value = &run->values.items[i];
        if (value->source != SOURCE_UNAVAILABLE && !map_find(&seen, (uintptr_t)value->name)) {
            has_memory = map_put(&seen, (uintptr_t)value->name, 0) &&
                         ARRAY_PUSH(*list, spelling_of(value->name));
        }
    }
    map_clear(&seen);
    return has_memory;
}

static bool spells(const struct spelling *spelling, const char *const side[2])
{
    return strcasecmp(spelling->event.text, side[0]) == 0 ||
           (side[1] && strcasecmp(spelling->event.text, side[1]) == 0);
}

static void divide_in_every_scope(struct run *run, const struct ratio *ratio,
                                  const struct spelling *above, const struct spelling *below)
{
    struct label name = label_format("%s%s", ratio->name, above->is_outside_mpi ? OUTSIDE_MPI : "");
    for (size_t i = 0; i < run->values.count; i++) {
        struct value value = run->values.items[i];
        const struct value *divisor =
            value.name == above->name ? run_find(run, value.scope, below->name) : NULL;
        if (!divisor || value.source == SOURCE_UNAVAILABLE || !(divisor->number > 0)) {
            continue;
        }
        value.name = name.text;
        value.number = ratio->factor * value.number / divisor->number;
        if (divisor->source > value.source) {
            value.source = divisor->source;
            value.note = divisor->note;
        }
        run_put(run, value);
    }
}

void counters_derive(struct run *run)
{
    spellings list = {0};
    run->is_out_of_memory |= !list_spellings(run, &list);
    for (const struct ratio *ratio = ratios; ratio < ratios + COUNT_OF(ratios); ratio++) {
        for (size_t i = 0; i < list.count; i++) {
            const struct spelling *above = &list.items[i];
            for (size_t j = 0; j < list.count && spells(above, ratio->above); j++) {
                const struct spelling *below = &list.items[j];
                if (spells(below, ratio->below) && above->is_outside_mpi == below->is_outside_mpi) {
                    divide_in_every_scope(run, ratio, above, below);
                }
            }
        }
    }
    free(list.items);
}
