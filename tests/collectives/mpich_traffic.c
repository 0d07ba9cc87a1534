// SPDX-License-Identifier: BSD-3-Clause
// mpich_traffic RANKS,RANKS... BYTES...: compares the mpich set with a real MPICH, by standing
// between that and UCX. MPIR_CVAR_NOLOCAL=1 must send all traffic that way.
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <ucp/api/ucp.h>

#include "collectives/traffic.h"

#define INTERPOSED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static ucp_ep_h endpoints[MAX_MEMBERS];
static ucp_ep_h last_endpoint;

// A send of a derived datatype gives no size; UCX asks MPICH for it.
static size_t (*real_packed_size)(void *state);
static size_t message_bytes;

static size_t packed_size(void *state)
{
    message_bytes = real_packed_size(state);
    return message_bytes;
}

INTERPOSED ucs_status_t ucp_dt_create_generic(const ucp_generic_dt_ops_t *ops, void *context,
                                              ucp_datatype_t *datatype_p)
{
    ucp_generic_dt_ops_t watched = *ops;
    real_packed_size = ops->packed_size;
    watched.packed_size = packed_size;
    return REAL(ucp_dt_create_generic)(&watched, context, datatype_p);
}

static ucs_status_ptr_t saw_send(ucp_ep_h endpoint, ucs_status_ptr_t status)
{
    last_endpoint = endpoint;
    for (uint32_t rank = 0; rank < MAX_MEMBERS; rank++) {
        if (endpoints[rank] == endpoint) {
            traffic_saw_send(rank, message_bytes);
        }
    }
    return status;
}

INTERPOSED ucs_status_ptr_t ucp_tag_send_nbx(ucp_ep_h ep, const void *buffer, size_t count,
                                             ucp_tag_t tag, const ucp_request_param_t *param)
{
    message_bytes = count;
    return saw_send(ep, REAL(ucp_tag_send_nbx)(ep, buffer, count, tag, param));
}

INTERPOSED ucs_status_ptr_t ucp_tag_send_sync_nbx(ucp_ep_h ep, const void *buffer, size_t count,
                                                  ucp_tag_t tag, const ucp_request_param_t *param)
{
    message_bytes = count;
    return saw_send(ep, REAL(ucp_tag_send_sync_nbx)(ep, buffer, count, tag, param));
}

// MPICH spins while it waits. Yielding lets the test run more ranks than there are cores.
INTERPOSED unsigned ucp_worker_progress(ucp_worker_h worker)
{
    unsigned events = REAL(ucp_worker_progress)(worker);
    if (events == 0) {
        sched_yield();
    }
    return events;
}

// Learns which endpoint leads to which rank. False if the messages do not pass through UCX.
static bool find_endpoints(void)
{
    int rank;
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int distance = 1; distance < size; distance++) {
        int target = (rank + distance) % size;
        MPI_Sendrecv(NULL, 0, MPI_BYTE, target, 0, NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        endpoints[target] = last_endpoint;
    }
    return last_endpoint != NULL;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (!find_endpoints()) {
        puts("skipped: this MPICH does not send through UCX");
        MPI_Finalize();
        return EXIT_SKIPPED;
    }
    for (int size; (size = traffic_next_size(&argv[1])) != 0;) {
        MPI_Comm comm = traffic_first_ranks(size);
        if (comm != MPI_COMM_NULL) {
            traffic_compare_all(mpich_collectives.choose, comm, &argv[2]);
            MPI_Comm_free(&comm);
        }
    }
    return traffic_finish();
}
