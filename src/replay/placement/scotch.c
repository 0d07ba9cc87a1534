// SPDX-License-Identifier: BSD-3-Clause
// Maps traffic onto switches with Scotch's dual recursive bipartitioning (Pellegrini, 1994).
// The library is loaded on first use, so that no other command pays for it.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/library.h"
#include "replay/placement/mapping.h"

#include <scotch.h>

enum { MANY_SITES = 256, MANY_LINKS = 16 };

#define SCOTCH_CALLS(X) \
    X(numSizeof) \
    X(randomReset) \
    X(contextInit) \
    X(contextExit) \
    X(contextOptionSetNum) \
    X(contextRandomClone) \
    X(contextRandomSeed) \
    X(contextThreadSpawn) \
    X(contextBindGraph) \
    X(graphInit) \
    X(graphBuild) \
    X(graphMap) \
    X(graphExit) \
    X(archInit) \
    X(archCmplt) X(archBuild2) X(archExit) X(stratInit) X(stratGraphMapBuild) X(stratExit)

struct scotch {
#define DECLARE(name) __typeof__(SCOTCH_##name) *(name);
    SCOTCH_CALLS(DECLARE)
};

static wattif_status load(struct scotch *scotch, wattif_error *err)
{
    // The first has the functions through which the second reports errors.
    bool ok = dlopen(SCOTCH_ERROR_LIBRARY, RTLD_NOW | RTLD_GLOBAL) != NULL;
    void *library = ok ? dlopen(SCOTCH_LIBRARY, RTLD_NOW) : NULL;
    ok = library != NULL;
#define FIND(name) ok = ok && library_find(library, "SCOTCH_" #name, &scotch->name);
    SCOTCH_CALLS(FIND)
    if (!ok) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "optimise cannot load Scotch (%s); install the one that wattif was built "
                         "with",
                         dlerror());
    }
    if (scotch->numSizeof() != sizeof(SCOTCH_Num)) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "%s has integers of another width than its header; build again with a "
                         "matching pair",
                         SCOTCH_LIBRARY);
    }
    return WATTIF_OK;
}

// A graph in Scotch's integers, tied to a context.
struct bound_graph {
    SCOTCH_Num *numbers;
    SCOTCH_Graph plain;
    SCOTCH_Graph bound;
};

// `loads` may be NULL. The caller unbinds `out` in any case.
static bool bind_graph(const struct scotch *scotch, SCOTCH_Context *context,
                       const struct graph *graph, const SCOTCH_Num *loads, struct bound_graph *out)
{
    size_t arcs = graph->starts[graph->vertices];
    scotch->graphInit(&out->plain);
    scotch->graphInit(&out->bound);
    SCOTCH_Num *starts = out->numbers = calloc(graph->vertices + 1 + 2 * arcs, sizeof *starts);
    if (!starts) {
        return false;
    }
    SCOTCH_Num *ends = starts + graph->vertices + 1;
    SCOTCH_Num *weights = ends + arcs;
    for (uint32_t v = 0; v <= graph->vertices; v++) {
        starts[v] = (SCOTCH_Num)graph->starts[v];
    }
    for (size_t i = 0; i < arcs; i++) {
        ends[i] = (SCOTCH_Num)graph->arcs[i].to;
        weights[i] = (SCOTCH_Num)graph->arcs[i].weight;
    }
    return scotch->graphBuild(&out->plain, 0, (SCOTCH_Num)graph->vertices, starts, NULL, loads,
                              NULL, (SCOTCH_Num)arcs, ends, weights) == 0 &&
           scotch->contextBindGraph(context, &out->plain, &out->bound) == 0;
}

static void unbind_graph(const struct scotch *scotch, struct bound_graph *graph)
{
    scotch->graphExit(&graph->bound);
    scotch->graphExit(&graph->plain);
    free(graph->numbers);
}

// The sites are the terminals, and each is as large as its seats.
static bool describe_machine(const struct scotch *scotch, SCOTCH_Context *context,
                             const struct mapping *mapping, SCOTCH_Arch *out)
{
    uint32_t switches = mapping->switches->vertices;
    // Scotch's distances take minutes in a large network of many-ported switches. There it only
    // partitions: parts that it cuts apart last get consecutive numbers, as near switches have.
    if (mapping->sites > MANY_SITES &&
        mapping->switches->starts[switches] / switches > MANY_LINKS) {
        return scotch->archCmplt(out, (SCOTCH_Num)mapping->sites) == 0;
    }
    SCOTCH_Num *loads = calloc(switches + mapping->sites, sizeof *loads);
    if (!loads) {
        return false;
    }
    SCOTCH_Num *terminals = loads + switches;
    for (uint32_t id = 0; id < switches; id++) {
        loads[id] = 1;
    }
    for (uint32_t site = 0; site < mapping->sites; site++) {
        terminals[site] = (SCOTCH_Num)(mapping->first_switch + site);
        loads[terminals[site]] =
            (SCOTCH_Num)(mapping->first_seats[site + 1] - mapping->first_seats[site]);
    }
    struct bound_graph graph;
    bool ok = bind_graph(scotch, context, mapping->switches, loads, &graph) &&
              scotch->archBuild2(out, &graph.bound, (SCOTCH_Num)mapping->sites, terminals) == 0;
    unbind_graph(scotch, &graph);
    free(loads);
    return ok;
}

static bool map(const struct scotch *scotch, SCOTCH_Context *context, const struct mapping *mapping,
                SCOTCH_Num *site_of)
{
    SCOTCH_Arch machine;
    SCOTCH_Strat strategy;
    struct bound_graph traffic;
    scotch->archInit(&machine);
    scotch->stratInit(&strategy);
    bool ok = bind_graph(scotch, context, &mapping->traffic, NULL, &traffic) &&
              describe_machine(scotch, context, mapping, &machine) &&
              scotch->stratGraphMapBuild(&strategy, SCOTCH_STRATRECURSIVE | SCOTCH_STRATBALANCE,
                                         (SCOTCH_Num)mapping->sites, 0) == 0 &&
              scotch->graphMap(&traffic.bound, &machine, &strategy, site_of) == 0;
    unbind_graph(scotch, &traffic);
    scotch->stratExit(&strategy);
    scotch->archExit(&machine);
    return ok;
}

wattif_status mapping_by_scotch(const struct mapping *mapping, uint32_t *site_of, wattif_error *err)
{
    struct scotch scotch;
    wattif_status status = load(&scotch, err);
    if (status != WATTIF_OK) {
        return status;
    }
    SCOTCH_Num *sites = calloc(mapping->traffic.vertices, sizeof *sites);
    if (!sites) {
        return error_no_memory(err);
    }
    // One thread and a seed of our own make the answer the same every time.
    SCOTCH_Context context;
    scotch.randomReset();
    scotch.contextInit(&context);
    bool ok = scotch.contextOptionSetNum(&context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) == 0 &&
              scotch.contextRandomClone(&context) == 0 &&
              scotch.contextThreadSpawn(&context, 1, NULL) == 0;
    if (ok) {
        scotch.contextRandomSeed(&context, (SCOTCH_Num)(mapping->seed & INT32_MAX));
        ok = map(&scotch, &context, mapping, sites);
    }
    for (uint32_t rank = 0; ok && rank < mapping->traffic.vertices; rank++) {
        site_of[rank] = (uint32_t)sites[rank];
        ok = site_of[rank] < mapping->sites;
    }
    scotch.contextExit(&context);
    free(sites);
    return ok ? WATTIF_OK
              : error_set(err, WATTIF_ESYSTEM,
                          "Scotch could not map the job onto this machine; use another placement");
}
