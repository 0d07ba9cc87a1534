// SPDX-License-Identifier: BSD-3-Clause
// The spool: the folder in which each rank writes its own file while the program runs.
//
// A rank's file is a header followed by blocks, in the host's byte order and with times in the
// ticks of the host's clock. Only the wattif that started the program reads it, so the format may
// change freely as long as SPOOL_MAGIC does too.
#ifndef WATTIF_RECORD_SPOOL_H
#define WATTIF_RECORD_SPOOL_H

#include <stdint.h>

// Names the spool folder to the probes. Where it is unset, they stand aside.
#define SPOOL_VARIABLE "WATTIF_PROBE_SPOOL"
#define SPOOL_RANK_SUFFIX ".rank"
// A file of one sentence, left by a process that could not be probed.
#define SPOOL_NOTE_SUFFIX ".note"

#define SPOOL_MAGIC UINT64_C(0x0004666974746177)

enum { SPOOL_MEETINGS = 32, SPOOL_BLOCK_RECORDS = 4096, SPOOL_VISIT_DEPTHS = 64 };
// A file that claims more is taken for damaged.
enum { SPOOL_MOST_RANKS = 1 << 24, SPOOL_MOST_THREADS = 1 << 22 };

enum spool_state {
    SPOOL_RUNNING,   // or killed
    SPOOL_FINALIZED, // everything up to the end of MPI_Finalize is here
    SPOOL_STOPPED,   // see `reason`
};

struct spool_reading {
    uint64_t ticks;
    uint64_t steady_ns; // CLOCK_MONOTONIC at the same moment
};

struct spool_interval {
    uint64_t from;
    uint64_t until;
};

// What a thread did between two calls.
struct spool_work {
    uint64_t cpu_ns;
    uint64_t count; // of the trace's event, if it has one
};

// Written after MPI_Init, and again in place at the end, which works even on a full disk.
struct spool_header {
    uint64_t magic;
    uint64_t job; // the same for all ranks of one launch; 0 if the launcher does not say
    uint32_t rank;
    uint32_t size;
    uint32_t state;
    uint32_t uses_counter; // ticks come from the processor, not from clock_gettime
    struct spool_reading first;
    struct spool_reading last;
    uint64_t first_wall_ns;
    uint64_t other_threads_cpu_ns; // beside the one that started MPI, if work is measured
    // MPI_Init, then the first calls that no rank leaves before all have entered.
    uint64_t meeting_count;
    struct spool_interval meetings[SPOOL_MEETINGS];
    char host[72];
    char unseen[64];  // a loaded library that communicates past MPI
    char reason[256]; // completes "rank 3 ..."
};

enum spool_block_kind {
    SPOOL_FUNCTIONS,    // struct spool_function[]
    SPOOL_GROUP,        // uint32_t[]: world ranks; `subject` is their hash
    SPOOL_COMMUNICATOR, // struct spool_communicator; a rank numbers them in file order
    SPOOL_RECORDS,      // see packing.h; `subject` is the thread, counted from 0
    SPOOL_REGION,       // the name of a region of the program's, with no NUL; `subject` is its key
};

struct spool_block {
    uint32_t kind;
    uint32_t bytes; // that follow
    uint64_t subject;
};

enum spool_role {
    ROLE_STARTUP,
    ROLE_SHUTDOWN,
    ROLE_POINT_TO_POINT,
    ROLE_COLLECTIVE,
    ROLE_COMMUNICATOR,
    // A replay keeps the rest as fixed delays.
    ROLE_ONE_SIDED,
    ROLE_FILE,
    ROLE_OTHER,
    ROLE_COUNT,
};

struct spool_function {
    uint8_t role;
    char name[39];
};

// All members derive the same key without talking to each other.
struct spool_communicator {
    uint64_t key;
    uint64_t parent;       // a key, or 0
    uint64_t group;        // the subject of an earlier SPOOL_GROUP
    uint64_t remote_group; // likewise, or 0 unless it is an intercommunicator
};

enum spool_kind {
    RECORD_NONE,
    RECORD_CALL,  // the records up to the next call say what it did
    RECORD_PAUSE, // the probe wrote a block
    RECORD_UNMODELLED,
    RECORD_SEND,
    RECORD_RECEIVE,
    RECORD_SEND_START,
    RECORD_SEND_END,
    RECORD_RECEIVE_START,
    RECORD_RECEIVE_END,
    RECORD_CANCELLED,
    RECORD_COLLECTIVE_ENTER,
    RECORD_COLLECTIVE_LEAVE,
    RECORD_COLLECTIVE_START,
    RECORD_COLLECTIVE_END,
    RECORD_BYTES_TO,
    RECORD_BYTES_FROM,
    RECORD_WORK, // before a call, or a visit's begin or end
    RECORD_VISIT_BEGIN,
    RECORD_VISIT_END,
    RECORD_KINDS,
};

enum spool_flag {
    FLAG_IN_PLACE = 1,
    FLAG_WILDCARD = 2,
    FLAG_PERSISTENT = 4,
    FLAG_EXACT = 8, // of a TRACER_ region's begin or end: any work up to it has been recorded
};

enum spool_mode { MODE_STANDARD, MODE_SYNCHRONOUS, MODE_BUFFERED, MODE_READY, MODE_COUNT };

enum spool_operation {
    OP_BARRIER,
    OP_BCAST,
    OP_GATHER,
    OP_GATHERV,
    OP_SCATTER,
    OP_SCATTERV,
    OP_ALLGATHER,
    OP_ALLGATHERV,
    OP_ALLTOALL,
    OP_ALLTOALLV,
    OP_ALLTOALLW,
    OP_ALLREDUCE,
    OP_REDUCE,
    OP_REDUCE_SCATTER,
    OP_REDUCE_SCATTER_BLOCK,
    OP_SCAN,
    OP_EXSCAN,
    OP_CREATE_HANDLE,
    OP_COUNT,
};

// Roots that are not ranks. The last two occur on intercommunicators.
enum { ROOT_NONE = -1, ROOT_SELF = -2, ROOT_THIS_GROUP = -3 };

struct spool_record {
    uint8_t kind;
    uint8_t flags;
    uint16_t code; // a call's function, a send's mode, a collective's operation, a visit's depth
    uint32_t communicator;
    int32_t peer; // or root
    union {
        uint32_t request;
        uint32_t polls;  // of a call: how many failed polls it stands for
        uint32_t cpu_us; // of a visit's begin or end: work that no RECORD_WORK has told of yet
    };
    union {
        struct spool_interval time; // calls and pauses
        struct spool_work work;
        struct {
            uint64_t ticks;
            uint64_t region; // the subject of a SPOOL_REGION
        } edge;              // of a visit
        struct {
            uint64_t bytes;
            uint32_t tag;
        };
        struct {
            uint64_t sent;
            uint64_t received;
        };
    };
};

_Static_assert(sizeof(struct spool_record) == 32, "two records fill a cache line");

#endif
