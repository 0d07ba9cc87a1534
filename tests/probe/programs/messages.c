// SPDX-License-Identifier: BSD-3-Clause
// Every kind of point-to-point call, between two ranks.
#include "expect.h"

static int peer;
static int out[64];
static int in[8][64];

static void post(int tag, MPI_Request *request)
{
    MPI_Irecv(in[tag % 8], 64, MPI_INT, peer, tag, WORLD, request);
    expect("Irecv post");
}

static void barrier(void)
{
    MPI_Barrier(WORLD);
    expect("Barrier BARRIER(01 - 0 0)");
}

static void send(int tag)
{
    MPI_Send(out, tag, MPI_INT, peer, tag, WORLD);
    expect("Send send(01 %d %d %d)", peer, tag, 4 * tag);
}

static void wait_for(int tag, MPI_Request *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
    expect("Wait got(01 %d %d %d)", peer, tag, 4 * tag);
}

static void send_modes(void)
{
    static const struct {
        const char *blocking_name, *immediate_name, *persistent_name;
        __typeof__(MPI_Send) *blocking;
        __typeof__(MPI_Isend) *immediate, *persistent;
    } modes[] = {
        {"Send", "Isend", "Send_init", MPI_Send, MPI_Isend, MPI_Send_init},
        {"Ssend", "Issend", "Ssend_init", MPI_Ssend, MPI_Issend, MPI_Ssend_init},
        {"Bsend", "Ibsend", "Bsend_init", MPI_Bsend, MPI_Ibsend, MPI_Bsend_init},
        {"Rsend", "Irsend", "Rsend_init", MPI_Rsend, MPI_Irsend, MPI_Rsend_init},
    };
    static char buffer[8192];
    MPI_Buffer_attach(buffer, sizeof buffer);
    for (int mode = 0; mode < 4; mode++) {
        MPI_Request receives[3];
        MPI_Request request;
        for (int tag = 1; tag <= 3; tag++) {
            post(tag, &receives[tag - 1]);
        }
        barrier();
        modes[mode].blocking(out, 1, MPI_INT, peer, 1, WORLD);
        expect("%s send(01 %d 1 4)", modes[mode].blocking_name, peer);
        modes[mode].immediate(out, 2, MPI_INT, peer, 2, WORLD, &request);
        expect("%s isend(01 %d 2 8)", modes[mode].immediate_name, peer);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait sent(2)");
        modes[mode].persistent(out, 3, MPI_INT, peer, 3, WORLD, &request);
        expect("%s", modes[mode].persistent_name);
        MPI_Start(&request);
        expect("Start isend(01 %d 3 12)[send_mode=%d]", peer, mode);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait sent(3)");
        MPI_Request_free(&request);
        expect("Request_free");
        MPI_Waitall(3, receives, MPI_STATUSES_IGNORE);
        expect("Waitall got(01 %d 1 4) got(01 %d 2 8) got(01 %d 3 12)", peer, peer, peer);
    }
}

static void persistent_requests_restart(void)
{
    MPI_Request requests[2];
    MPI_Recv_init(in[0], 64, MPI_INT, MPI_ANY_SOURCE, 4, WORLD, &requests[0]);
    MPI_Send_init(out, 4, MPI_INT, peer, 4, WORLD, &requests[1]);
    expect("Recv_init");
    expect("Send_init");
    for (int round = 0; round < 2; round++) {
        MPI_Startall(2, requests);
        expect("Startall post isend(01 %d 4 16)[send_mode=0]", peer);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect("Waitall got(01 %d 4 16)[wildcard=1] sent(4)", peer);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect("Waitall");
}

// Both libraries give one and the same handle to all of these.
static void requests_that_end_at_once(void)
{
    MPI_Request requests[3];
    MPI_Isend(out, 1, MPI_INT, peer, 5, WORLD, &requests[0]);
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
    MPI_Isend(out, 1, MPI_INT, peer, 6, WORLD, &requests[2]);
    expect("Isend isend(01 %d 5 4)", peer);
    expect("Isend");
    expect("Isend isend(01 %d 6 4)", peer);
    for (int tag = 5; tag <= 6; tag++) {
        MPI_Recv(in[0], 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
        expect("Recv recv(01 %d %d 4)[wildcard=1]", peer, tag);
    }
    for (int i = 2; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    expect("Wait sent(6)");
    expect("Wait");
    expect("Wait sent(5)");
}

static void every_way_to_complete(void)
{
    static const char *const names[] = {"Waitany", "Waitsome", "Test",
                                        "Testany", "Testsome", "Testall"};
    for (int way = 0; way < 6; way++) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL};
        int which[2];
        int flag = 0;
        post(7, &requests[1]);
        send(7);
        while (requests[1] != MPI_REQUEST_NULL) {
            (void)(way == 0 && MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE));
            (void)(way == 1 && MPI_Waitsome(2, requests, &flag, which, MPI_STATUSES_IGNORE));
            (void)(way == 2 && MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE));
            (void)(way == 3 && MPI_Testany(2, requests, which, &flag, MPI_STATUS_IGNORE));
            (void)(way == 4 && MPI_Testsome(2, requests, &flag, which, MPI_STATUSES_IGNORE));
            (void)(way == 5 && MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE));
        }
        expect("%s got(01 %d 7 28)", names[way], peer);
    }
}

static void probes(void)
{
    MPI_Status status;
    MPI_Message message;
    MPI_Request request;
    send(8);
    send(9);
    MPI_Probe(peer, 8, WORLD, &status);
    expect("Probe");
    MPI_Mprobe(peer, 8, WORLD, &message, MPI_STATUS_IGNORE);
    expect("Mprobe post");
    MPI_Mrecv(in[0], 64, MPI_INT, &message, &status);
    expect("Mrecv got(01 %d 8 32)", peer);
    require(status.MPI_TAG == 8, "the program still gets its status");
    for (int found = 0; !found;) {
        MPI_Improbe(MPI_ANY_SOURCE, 9, WORLD, &found, &message, MPI_STATUS_IGNORE);
    }
    expect("Improbe post[wildcard=1]");
    MPI_Imrecv(in[0], 64, MPI_INT, &message, &request);
    expect("Imrecv");
    wait_for(9, &request);

    post(10, &request);
    MPI_Cancel(&request);
    expect("Cancel");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait cancelled");
}

static void exchanges(void)
{
    // Five integers fill one and two thirds of this type.
    MPI_Datatype triple;
    MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
    MPI_Type_commit(&triple);
    MPI_Sendrecv(out, 5, MPI_INT, peer, 11, in[0], 2, triple, peer, 11, WORLD, MPI_STATUS_IGNORE);
    expect("Sendrecv send(01 %d 11 20) recv(01 %d 11 20)", peer, peer);
    MPI_Sendrecv_replace(in[0], 2, triple, rank == 0 ? 1 : MPI_PROC_NULL, 12,
                         rank == 1 ? 0 : MPI_PROC_NULL, 12, WORLD, MPI_STATUS_IGNORE);
    expect("Sendrecv_replace %s(01 %d 12 24)", rank == 0 ? "send" : "recv", peer);
    MPI_Type_free(&triple);

    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    require(MPI_Send(out, 1, MPI_INT, 99, 0, WORLD) != MPI_SUCCESS, "an error comes back");
    expect("Send");
#if MPI_VERSION >= 4
    MPI_Request request;
    MPI_Isendrecv(out, 3, MPI_INT, peer, 13, in[0], 3, MPI_INT, peer, 13, WORLD, &request);
    expect("Isendrecv isend(01 %d 13 12) post", peer);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait sent(13) got(01 %d 13 12)", peer);
    post(14, &request);
    MPI_Send_c(out, 14, MPI_INT, peer, 14, WORLD);
    expect("Send_c send(01 %d 14 56)", peer);
    wait_for(14, &request);
#endif
}

int main(void)
{
    start(2);
    peer = 1 - rank;
    send_modes();
    persistent_requests_restart();
    requests_that_end_at_once();
    every_way_to_complete();
    probes();
    exchanges();
    return finish();
}
