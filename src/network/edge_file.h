// SPDX-License-Identifier: BSD-3-Clause
// The syntax of an edge list: a line "3 7" or "3 7 global" for each cable, and lines such as
// "nodes 0-15 20" for the switches that have nodes.
#ifndef WATTIF_NETWORK_EDGE_FILE_H
#define WATTIF_NETWORK_EDGE_FILE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

enum { EDGE_FILE_MOST_SWITCHES = 1 << 14 };

struct edge {
    uint32_t ends[2];
    bool is_global;
};

struct edge_switch {
    uint32_t number; // as the file has it
    uint32_t line;   // that first names it
    uint32_t links;
    bool has_nodes;
};

// Switches with nodes come first, each set in the order of their numbers. Edges index them.
struct edge_file {
    ARRAY(struct edge_switch) switches;
    uint32_t node_switches;
    ARRAY(struct edge) edges;
};

// `out` is zeroed, and is cleared by the caller even after a failure.
wattif_status edge_file_read(const char *path, struct edge_file *out, wattif_error *err);
void edge_file_clear(struct edge_file *file);

#endif
