// SPDX-License-Identifier: BSD-3-Clause
// Which of a node's GPUs a job can see, by the variables that their runtimes obey.
#ifndef WATTIF_SENSE_NODE_VISIBLE_H
#define WATTIF_SENSE_NODE_VISIBLE_H

#include "sense/node/node.h"

enum { GPUS_MOST = 64 };
#define SHARED_BY_MIG "is divided into MIG instances, which have one meter"

// One vendor's GPUs, in the order of the PCI bus.
struct gpu_set {
    struct gpu gpus[GPUS_MOST];
    size_t count;
    // The GPU that has this MIG instance, or `count`. May be NULL.
    size_t (*find_instance)(const struct gpu_set *set, const char *id);
    const void *context;
};

// These set `is_visible`, and `shared` where the job has only a slice.
void visible_nvidia_gpus(struct gpu_set *set, struct notes *warnings);
void visible_amd_gpus(struct gpu_set *set, struct notes *warnings);

bool visible_intel_gpu(size_t index);

// Whether this process is one of a job's ranks, or was started by one. Its environment may then
// show less than the job has, and the other ranks may be at work already.
bool is_among_ranks(void);

#endif
