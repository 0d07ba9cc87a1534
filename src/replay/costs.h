// SPDX-License-Identifier: BSD-3-Clause
// What MPI's software costs at each end of a message.
#ifndef WATTIF_REPLAY_COSTS_H
#define WATTIF_REPLAY_COSTS_H

#include "base/clock.h"
#include "network/machine.h"
#include "workload/collective.h"

struct mpi_costs {
    ps_t overhead;
    ps_t nic_delay;
    ps_t rendezvous_delay;
    double copy_ps_per_byte;
    double reduce_ps_per_byte;
    uint64_t eager_limit_bytes;
    uint64_t send_buffer_bytes;
    bool follows_tracer;
};

enum protocol { PROTOCOL_EAGER, PROTOCOL_RENDEZVOUS, PROTOCOL_SELF };

// One end of one message.
struct posting {
    uint64_t bytes;
    enum pace pace;
    enum protocol protocol;
    bool is_blocking;
};

struct start_costs {
    ps_t busy;              // until the poster can go on
    ps_t ready;             // until eager data leaves, or until this end can act on the handshake
    ps_t react;             // from acting on the handshake until the answer, or the data, leaves
    bool completes_at_once; // a send that need not wait for its data to leave
};

struct mpi_costs costs_of_machine(const struct machine *machine);

struct mpi_costs costs_within_node(const struct machine *machine);
const struct collective_set *collectives_of_machine(const struct machine *machine);

bool costs_force_eager(enum pace pace);
struct start_costs costs_of_send(const struct mpi_costs *costs, const struct posting *send);
struct start_costs costs_of_receive(const struct mpi_costs *costs, const struct posting *receive);

// When a wait that starts at `now` ends, for a request that the network is done with at `done_at`.
ps_t costs_finish_send(const struct mpi_costs *costs, const struct posting *send, ps_t now,
                       ps_t done_at);
ps_t costs_finish_receive(const struct mpi_costs *costs, const struct posting *receive, ps_t now,
                          ps_t done_at);

// The part of that wait, from `done_at` on, that is the card's time and not the rank's.
ps_t costs_before_receive(const struct mpi_costs *costs, const struct posting *receive);

#endif
