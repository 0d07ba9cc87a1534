// SPDX-License-Identifier: BSD-3-Clause
// A workload that a test writes operation by operation, and a replay of it.
#ifndef WATTIF_TESTS_SUPPORT_PROGRAM_H
#define WATTIF_TESTS_SUPPORT_PROGRAM_H

#include "replay/replay.h"

struct program {
    struct workload workload;
    struct program_rank {
        ARRAY(struct op) ops;
        uint32_t requests;
        uint32_t collectives;
    } * ranks;
};

struct program *program_create(uint32_t ranks);
void program_destroy(struct program *program);

void program_compute(struct program *program, uint32_t rank, double seconds);

// These return a request to wait for. `kind` is OP_SEND or OP_RECEIVE.
uint32_t program_post(struct program *program, uint32_t rank, enum op_kind kind, uint32_t peer,
                      uint64_t bytes, uint32_t tag, unsigned flags);
// Over all ranks; only kinds with one block size.
uint32_t program_collective(struct program *program, uint32_t rank, enum collective_kind kind,
                            uint64_t bytes, unsigned flags);
void program_wait(struct program *program, uint32_t rank, uint32_t request);

// A blocking send and its blocking receive.
void program_message(struct program *program, uint32_t from, uint32_t to, uint64_t bytes);

wattif_status program_replay(struct program *program, const struct machine *machine,
                             const struct network_model *model, struct replay_result *out,
                             wattif_error *err);

#endif
