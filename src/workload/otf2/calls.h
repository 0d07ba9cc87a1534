// SPDX-License-Identifier: BSD-3-Clause
// What a region's name says about how to replay the time in it.
#ifndef WATTIF_WORKLOAD_OTF2_CALLS_H
#define WATTIF_WORKLOAD_OTF2_CALLS_H

#include <stdbool.h>
#include <stdint.h>

enum call_class {
    CALL_USER,  // not MPI
    CALL_TIMED, // a TRACER_ region, whose times are printed
    CALL_LOOP,  // TRACER_Loop, the part that iterations repeat
    CALL_LOCAL, // MPI, but without communication: it counts as computing
    CALL_FREE,  // the same, but it may end a request without a record
    CALL_INIT,
    CALL_FINALIZE,
    CALL_MESSAGE,    // has no record only if the peer is MPI_PROC_NULL
    CALL_EXCHANGE,   // the same, for MPI_Sendrecv
    CALL_POLL,       // a test or probe: its time is waiting
    CALL_RECORDED,   // modelled by its records; without any, a fixed delay
    CALL_MATCHED,    // the same, and without records it hides a receive
    CALL_NEIGHBOURS, // a collective that is modelled only if its peers are listed
    CALL_CREATE,     // makes a communicator, together with all members of the parent
    CALL_OPAQUE,     // a fixed delay, whatever records it has
};

// A blocking probe finds a message, and the next call usually takes it.
enum call_role { CALL_PLAIN, CALL_FINDS, CALL_TAKES };

struct call_kind {
    uint8_t class;
    uint8_t send_flags; // OP_SYNCHRONOUS or OP_BUFFERED
    uint8_t role;
};

// Ignores letter case and Fortran's trailing underscores.
struct call_kind call_classify(const char *name);

#endif
