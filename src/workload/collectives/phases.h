// SPDX-License-Identifier: BSD-3-Clause
// The patterns of messages that several algorithms share. Each is a phase (see schedule.h).
#ifndef WATTIF_WORKLOAD_COLLECTIVES_PHASES_H
#define WATTIF_WORKLOAD_COLLECTIVES_PHASES_H

#include "workload/collectives/blocks.h"
#include "workload/collectives/ranks.h"
#include "workload/collectives/schedule.h"
#include "workload/collectives/trees.h"

enum arrival { STORE, COMBINE };

// `bytes` go along every edge, `width` children at a time.
bool tree_down(struct walk *walk, const struct tree *tree, uint64_t bytes);
bool tree_up(struct walk *walk, const struct tree *tree, uint64_t bytes);

// The root deals with every other member itself, in rank order, `width` at a time.
bool flat_down(struct walk *walk, uint64_t bytes);
bool flat_up(struct walk *walk, uint64_t bytes);

// The blocks, one per position, in binomial_tree at and below `rank`, which is not the root.
uint64_t subtree_bytes(const struct collective_call *call, const struct blocks *blocks,
                       uint32_t rank);

// Hands the block of each position to its member. Sends nothing to a subtree without bytes,
// unless the whole buffer is empty. With `oversends`, a first child also gets all later blocks.
bool binomial_scatter(struct walk *walk, const struct blocks *blocks);

// size - 1 steps, each passing on to rank + 1 the block that came last, starting with `first`.
bool ring_pass(struct walk *walk, const struct blocks *blocks, uint32_t first,
               enum arrival arrival);

// Groups of 1, 2, 4... positions exchange their own blocks (STORE) or all the others (COMBINE).
bool doubling_pass(struct walk *walk, const struct blocks *blocks, enum arrival arrival);

// Bruck's steps send only what is still needed (TRIMMED) or what they would on a power of two.
enum bruck_sizes { TRIMMED, UNTRIMMED };
bool bruck_allgather(struct walk *walk, enum bruck_sizes sizes);
bool bruck_alltoall(struct walk *walk, enum bruck_sizes sizes);

// Members that sit out hand their operand to their pair, and later get `bytes` of result back.
bool fold_in(struct walk *walk, struct fold fold, uint64_t bytes);
bool fold_out(struct walk *walk, struct fold fold, uint64_t bytes);

#endif
