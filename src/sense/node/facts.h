// SPDX-License-Identifier: BSD-3-Clause
// What is worth knowing of a node beside its measurements.
#ifndef WATTIF_SENSE_NODE_FACTS_H
#define WATTIF_SENSE_NODE_FACTS_H

#include "record/run.h"
#include "sense/node/node.h"

// Adds the facts of its hardware, GPUs, kernel and governor. For a moment it changes the
// environment, so no other thread may be using that.
void facts_report(const struct node *node, const char *host, struct run *run);

// Why other jobs may be on the meters, or "". `has_cpus` is whether those have more than GPUs.
struct label facts_sharing(const struct node *node, bool has_cpus);

// Why Slurm may have put other jobs on a node of that many CPUs, or "".
struct label facts_slurm_sharing(size_t cpu_count);

#endif
