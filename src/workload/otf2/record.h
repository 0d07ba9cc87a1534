// SPDX-License-Identifier: BSD-3-Clause
// What one thread did in MPI, in the order that a replay needs.
#ifndef WATTIF_WORKLOAD_OTF2_RECORD_H
#define WATTIF_WORKLOAD_OTF2_RECORD_H

#include <stdint.h>

#include "workload/otf2/calls.h"

// All but the last eight lie between an ENTER and a LEAVE, which do not nest. A record that starts
// something has the time of its ENTER, even where the trace notes it only afterwards.
enum record_kind {
    RECORD_ENTER,
    RECORD_LEAVE,
    RECORD_SEND,
    RECORD_RECEIVE,
    RECORD_COLLECTIVE,
    RECORD_ISEND,
    RECORD_IRECV,       // says nothing of the message,
    RECORD_ICOLLECTIVE, // nor does this of the collective:
    RECORD_ISEND_DONE,
    RECORD_IRECV_DONE, // their ends do
    RECORD_ICOLLECTIVE_DONE,
    RECORD_CANCELLED,
    RECORD_BYTES_TO, // for the collective that starts next
    RECORD_BYTES_FROM,
    RECORD_BEGIN, // the main thread's first event
    RECORD_END,   // and its last
    RECORD_PAUSE, // nothing is known of the time until RESUME
    RECORD_RESUME,
    RECORD_FLUSH, // the time until FLUSHED is the tracer's
    RECORD_FLUSHED,
    RECORD_REGION_ENTER, // of a TRACER_ region, or of any other if tasks are counted
    RECORD_REGION_LEAVE,
};

struct record {
    uint64_t ticks;
    uint8_t kind;
    uint8_t operation;       // of a collective: an OTF2_CollectiveOp
    struct call_kind called; // ENTER; also the flags of a send
    uint16_t call;           // ENTER
    uint32_t communicator;   // the archive's id
    uint32_t peer;           // or root, as the archive has it
    uint32_t tag;
    uint16_t computed_in; // ENTER and regions: before it, if regions are named
    uint64_t bytes;       // of a collective: sent
    uint64_t received;
    union {
        uint64_t request;
        uint64_t work; // ENTER, REGION_*: since the last, unless the wall clock times that
    };
};

#endif
