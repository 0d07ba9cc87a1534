// SPDX-License-Identifier: BSD-3-Clause
// The shapes of the trees that rooted collectives run on.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_TREES_H
#define WATTIF_WORKLOAD_COLLECTIVES_TREES_H

#include "workload/collective.h"

enum { MAX_CHILDREN = 48 }; // three for each base-4 digit of a rank

// One member's neighbours, as ranks. Children come in the order that a broadcast serves them.
struct family {
    bool has_parent;
    uint32_t parent;
    uint32_t child_count;
    uint32_t children[MAX_CHILDREN];
};

struct tree;

// Each comment gives the children of position p.
extern const struct tree chain_tree;     // p + 1
extern const struct tree heap_tree;      // 2p + 1 and 2p + 2
extern const struct tree binary_tree;    // p + w and p + 2w, where p's level is w wide
extern const struct tree preorder_tree;  // p + 1 and the middle of p's range, from the last rank
extern const struct tree binomial_tree;  // p + 2^k below p's lowest bit, farthest first
extern const struct tree radix4_tree;    // the same in base 4
extern const struct tree spreading_tree; // binomial too: p + 2^k above p's highest bit

// In these the root trades places with rank 0, and every other rank is its own position.
extern const struct tree swapped_chain_tree;
extern const struct tree swapped_binomial_tree;
extern const struct tree swapped_spreading_tree;

void tree_family(const struct tree *tree, const struct collective_call *call,
                 struct family *family);

#endif
