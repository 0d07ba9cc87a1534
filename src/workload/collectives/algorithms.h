// SPDX-License-Identifier: BSD-3-Clause
// The algorithms that the sets choose from. A tree in a name is one of trees.h; in a flat
// algorithm the root deals with every member itself.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_ALGORITHMS_H
#define WATTIF_WORKLOAD_COLLECTIVES_ALGORITHMS_H

#include "workload/collectives/schedule.h"

extern const struct schedule no_messages;

extern const struct schedule barrier_dissemination;
extern const struct schedule barrier_doubling;
extern const struct schedule barrier_flat;
extern const struct schedule barrier_binomial;

extern const struct schedule bcast_flat;
extern const struct schedule bcast_chain;
extern const struct schedule bcast_binary;
extern const struct schedule bcast_binomial;
extern const struct schedule bcast_radix4;
extern const struct schedule bcast_spreading;
extern const struct schedule bcast_swapped_spreading;
extern const struct schedule bcast_split_binary;
extern const struct schedule bcast_scatter_doubling;
extern const struct schedule bcast_scatter_ring;
extern const struct schedule bcast_oversend_doubling;
extern const struct schedule bcast_oversend_ring;

extern const struct schedule gather_flat;
extern const struct schedule gather_flat_with_empty;
extern const struct schedule gather_invited;
extern const struct schedule gather_binomial;
extern const struct schedule scatter_flat;
extern const struct schedule scatter_flat_with_empty;
extern const struct schedule scatter_binomial;

extern const struct schedule allgather_ring;
extern const struct schedule allgather_segmented_ring;
extern const struct schedule allgather_doubling;
extern const struct schedule allgather_bruck;
extern const struct schedule allgather_neighbours;

// The direct ones also serve Allgather(v) and Reduce_scatter(_block).
extern const struct schedule direct_upward;
extern const struct schedule direct_upward_with_empty;
extern const struct schedule direct_downward;
extern const struct schedule direct_rank_order;
extern const struct schedule direct_rank_order_with_empty;
extern const struct schedule direct_xor;
extern const struct schedule alltoall_bruck;

extern const struct schedule reduce_flat;
extern const struct schedule reduce_chain;
extern const struct schedule reduce_binary;
extern const struct schedule reduce_binomial;
extern const struct schedule reduce_swapped_binomial;
extern const struct schedule reduce_in_order;
extern const struct schedule reduce_swapped_pipeline;
extern const struct schedule allreduce_doubling;
extern const struct schedule allreduce_ring;
extern const struct schedule allreduce_flat;
extern const struct schedule allreduce_binomial;
extern const struct schedule scan_doubling;
extern const struct schedule scan_chain;

// These need an element for each player, which rabenseifner_fits() tests.
bool rabenseifner_fits(const struct collective_call *call);
extern const struct schedule reduce_rabenseifner_blocks;
extern const struct schedule reduce_rabenseifner_long_last;
extern const struct schedule reduce_rabenseifner_halves;
extern const struct schedule allreduce_rabenseifner_blocks;
extern const struct schedule allreduce_rabenseifner_long_last;
extern const struct schedule allreduce_rabenseifner_halves;

extern const struct schedule reduce_scatter_halving;
extern const struct schedule reduce_scatter_butterfly;
extern const struct schedule reduce_scatter_doubling;
extern const struct schedule reduce_scatter_ring;
extern const struct schedule reduce_scatter_binomial_flat;

#endif
