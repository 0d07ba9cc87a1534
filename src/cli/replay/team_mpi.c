// SPDX-License-Identifier: BSD-3-Clause
// A team over MPI_COMM_WORLD.
#include "cli/replay/team_plugin.h"

#include <limits.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

// Each round starts with one of these from every member to every other.
struct notice {
    int64_t votes[TEAM_VOTES];
    int64_t bytes;
};

struct transport {
    struct team team;
    MPI_Comm leaving;
    struct notice *sent;
    struct notice *received;
    MPI_Request *requests;
};

static void abort_team(int exit_status)
{
    MPI_Abort(MPI_COMM_WORLD, exit_status);
}

static void exchange(struct team *team, int64_t votes[TEAM_VOTES])
{
    struct transport *transport = team->transport;
    for (uint32_t i = 0; i < team->size; i++) {
        memcpy(transport->sent[i].votes, votes, sizeof transport->sent[i].votes);
        transport->sent[i].bytes = (int64_t)team->outgoing[i].count;
    }
    MPI_Alltoall(transport->sent, sizeof(struct notice), MPI_BYTE, transport->received,
                 sizeof(struct notice), MPI_BYTE, MPI_COMM_WORLD);
    int count = 0;
    for (uint32_t i = 0; i < team->size; i++) {
        mailbox *in = &team->incoming[i];
        mailbox *out = &team->outgoing[i];
        in->count = (size_t)transport->received[i].bytes;
        if (in->count > INT_MAX || out->count > INT_MAX || !ARRAY_RESERVE(*in, in->count)) {
            dprintf(2, "wattif: out of memory for the messages of other processes\n");
            abort_team(EXIT_FAILURE);
        }
        if (in->count > 0) {
            MPI_Irecv(in->items, (int)in->count, MPI_BYTE, (int)i, 0, MPI_COMM_WORLD,
                      &transport->requests[count++]);
        }
        if (out->count > 0) {
            MPI_Isend(out->items, (int)out->count, MPI_BYTE, (int)i, 0, MPI_COMM_WORLD,
                      &transport->requests[count++]);
        }
        out->count = 0;
        for (int v = 0; v < TEAM_VOTES; v++) {
            votes[v] = MIN(votes[v], transport->received[i].votes[v]);
        }
    }
    MPI_Waitall(count, transport->requests, MPI_STATUSES_IGNORE);
}

static void release(struct transport *transport)
{
    struct team *team = &transport->team;
    for (uint32_t i = 0; team->outgoing && team->incoming && i < team->size; i++) {
        free(team->outgoing[i].items);
        free(team->incoming[i].items);
    }
    free(team->outgoing);
    free(team->incoming);
    free(transport->sent);
    free(transport->received);
    free(transport->requests);
}

// Open MPI spends a fifth of a second looking for networks, which one host has no use for.
static void prefer_shared_memory(void)
{
    const char *all = getenv("OMPI_COMM_WORLD_SIZE");
    const char *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && here && strcmp(all, here) == 0) {
        setenv("OMPI_MCA_pml", "ob1", false);
        setenv("OMPI_MCA_btl", "^openib,ofi,uct,usnic", false);
    }
}

// PMIx takes leave of its server in several small writes, and Nagle's algorithm holds the last one
// back for 40 ms. Its socket is among our first descriptors; other kinds refuse the option.
static void send_without_delay(void)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < 64; descriptor++) {
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

static struct team *join(void)
{
    static struct transport transport;
    int rank = 0;
    int size = 0;
    prefer_shared_memory();
    if (MPI_Init(NULL, NULL) != MPI_SUCCESS) {
        return NULL;
    }
    send_without_delay();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_dup(MPI_COMM_WORLD, &transport.leaving);
    transport.team = (struct team){
        .rank = (uint32_t)rank,
        .size = (uint32_t)size,
        .outgoing = calloc(size, sizeof(mailbox)),
        .incoming = calloc(size, sizeof(mailbox)),
        .exchange = exchange,
        .transport = &transport,
    };
    transport.sent = calloc(size, sizeof(struct notice));
    transport.received = calloc(size, sizeof(struct notice));
    transport.requests = calloc(2 * (size_t)size, sizeof(MPI_Request));
    bool ok = transport.team.outgoing && transport.team.incoming && transport.sent &&
              transport.received && transport.requests;
    return ok ? &transport.team : NULL;
}

static bool leave(struct team *team, double patience_s)
{
    struct transport *transport = team->transport;
    MPI_Request request;
    MPI_Ibarrier(transport->leaving, &request);
    double start = MPI_Wtime();
    for (int is_over = 0;
         MPI_Test(&request, &is_over, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_over;) {
        if (MPI_Wtime() - start > patience_s) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    release(transport);
    MPI_Finalize();
    return true;
}

__attribute__((visibility("default")))
const struct team_plugin wattif_team_plugin = {join, leave, abort_team};
