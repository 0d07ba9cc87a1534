// SPDX-License-Identifier: BSD-3-Clause
// The table of MPI calls by name.
#include "workload/otf2/calls.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "workload/workload.h"

// Names lack "MPI_", and a final * matches any ending. The first match wins.
static const struct {
    struct call_kind kind;
    const char *names;
} classes[] = {
    {{CALL_LOCAL, 0, CALL_PLAIN}, "Alloc_mem"},
    {{CALL_FREE, 0, CALL_PLAIN}, "Request_free"},
    {{CALL_INIT, 0, CALL_PLAIN}, "Init Init_thread"},
    {{CALL_FINALIZE, 0, CALL_PLAIN}, "Finalize"},
    {{CALL_MESSAGE, OP_SYNCHRONOUS, CALL_PLAIN}, "Ssend Issend"},
    {{CALL_MESSAGE, OP_BUFFERED, CALL_PLAIN}, "Bsend Ibsend"},
    {{CALL_MESSAGE, 0, CALL_PLAIN}, "Send Rsend Isend Irsend Irecv"},
    {{CALL_MESSAGE, 0, CALL_TAKES}, "Recv"},
    {{CALL_EXCHANGE, 0, CALL_PLAIN}, "Sendrecv Sendrecv_replace"},
    {{CALL_POLL, 0, CALL_PLAIN}, "Test Testany Testsome Testall Iprobe Improbe Request_get_status"},
    {{CALL_POLL, 0, CALL_FINDS}, "Probe"},
    {{CALL_MATCHED, 0, CALL_PLAIN}, "Imrecv Isendrecv*"},
    {{CALL_MATCHED, 0, CALL_FINDS}, "Mprobe"},
    {{CALL_MATCHED, 0, CALL_TAKES}, "Mrecv"},
    {{CALL_NEIGHBOURS, 0, CALL_PLAIN}, "Neighbor_* Ineighbor_*"},
    {{CALL_RECORDED, 0, CALL_PLAIN},
     "Wait* Start* Barrier* Ibarrier Bcast* Ibcast Gather* Igather* Scatter* Iscatter* All* Iall* "
     "Reduce Reduce_init Reduce_scatter* Ireduce* Scan* Iscan Exscan* Iexscan"},
    {{CALL_CREATE, 0, CALL_PLAIN},
     "Comm_dup* Comm_idup* Comm_split* Comm_create Cart_create Cart_sub Graph_create "
     "Dist_graph_create* Intercomm_merge"},
    {{CALL_OPAQUE, 0, CALL_PLAIN},
     "Win_* File_* Put Get Rput Rget Accumulate Raccumulate Get_accumulate Rget_accumulate "
     "Fetch_and_op Compare_and_swap Comm_create_group Comm_create_from_group Intercomm_create* "
     "Comm_spawn* Comm_accept Comm_connect Comm_join Comm_disconnect Pready* Parrived "
     "Buffer_detach"},
};

static bool is_listed(const char *name, size_t length, const char *list)
{
    for (size_t size; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        bool open_ended = list[size - 1] == '*';
        size_t stem = size - open_ended;
        if ((open_ended ? length >= stem : length == stem) && !strncasecmp(name, list, stem)) {
            return true;
        }
    }
    return false;
}

struct call_kind call_classify(const char *name)
{
    if (text_starts_with(name, "TRACER_")) {
        bool is_loop = text_starts_with(name, "TRACER_Loop");
        return (struct call_kind){is_loop ? CALL_LOOP : CALL_TIMED, 0, CALL_PLAIN};
    }
    if (strncasecmp(name, "MPI_", 4) != 0) {
        return (struct call_kind){CALL_USER, 0, CALL_PLAIN};
    }
    name += 4;
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == '_') {
        length--;
    }
    // MPI 4 has a large-count twin of most calls.
    if (length > 2 && strncasecmp(name + length - 2, "_c", 2) == 0) {
        length -= 2;
    }
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (is_listed(name, length, classes[i].names)) {
            return classes[i].kind;
        }
    }
    return (struct call_kind){CALL_LOCAL, 0, CALL_PLAIN};
}
