// SPDX-License-Identifier: BSD-3-Clause
// Writing a workload's operations, at the times that a replay gave them, as an OTF2 archive.
#ifndef WATTIF_WORKLOAD_OTF2_PREDICTED_H
#define WATTIF_WORKLOAD_OTF2_PREDICTED_H

#include "workload/workload.h"

// It lasts until the next one starts.
struct timed_op {
    struct op op;
    ps_t start_ps;
};

struct timed_rank {
    ARRAY(struct timed_op) ops; // the last is OP_END
    uint32_t node;
};

// Makes the folder if it is missing, and refuses one that holds an archive.
wattif_status predicted_prepare(const char *folder, wattif_error *err);
wattif_status predicted_write(const char *folder, const struct workload *workload,
                              const struct timed_rank *ranks, wattif_error *err);

#endif
