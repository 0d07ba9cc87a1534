// SPDX-License-Identifier: BSD-3-Clause
// What is worth knowing of a node beside its measurements.
#ifndef WATTIF_SENSE_NODE_FACTS_H
#define WATTIF_SENSE_NODE_FACTS_H

#include "record/run.h"
#include "sense/node/node.h"

// Adds the facts of its hardware, GPUs, kernel and governor, FACT_SHARED, and its warnings.
// `has_cpus` is whether the energy has more than GPUs. Its first call starts a short-lived child.
void facts_report(const struct node *node, bool has_cpus, const char *host, struct run *run);

// Why Slurm may have put other jobs on a node of that many CPUs, or "".
struct label facts_slurm_sharing(size_t cpu_count);

#endif
