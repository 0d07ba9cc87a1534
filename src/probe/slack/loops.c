// SPDX-License-Identifier: BSD-3-Clause
// Waits by testing. Collectives are left alone: a non-blocking one may add in another order, and
// does not match the blocking one of a rank without the policy.
#include "probe/slack/loops.h"

#include <mpi.h>

#include "probe/slack/waits.h"

#define REAL(name) ((__typeof__(PMPI_##name) *)library[CALL_##name])

static const any_function *library;

static bool goes_on(int result, const int *is_done)
{
    if (result != MPI_SUCCESS || *is_done) {
        return false;
    }
    waits_idle(&this_waiter);
    return true;
}

// The test leaves in `*done` something other than 0 once the wait is over.
#define TESTING(name, parameters, done, test) \
    static int loop_##name parameters \
    { \
        int flag = 0; \
        int result; \
        do { \
            result = (test); \
        } while (goes_on(result, done)); \
        (void)flag; \
        return result; \
    }

// clang-format off
TESTING(wait, (MPI_Request *request, MPI_Status *status), &flag,
        REAL(Test)(request, &flag, status))
TESTING(waitall, (int count, MPI_Request *requests, MPI_Status *statuses), &flag,
        REAL(Testall)(count, requests, &flag, statuses))
TESTING(waitany, (int count, MPI_Request *requests, int *which, MPI_Status *status), &flag,
        REAL(Testany)(count, requests, which, &flag, status))
TESTING(waitsome, (int count, MPI_Request *requests, int *done, int *which, MPI_Status *statuses),
        done, REAL(Testsome)(count, requests, done, which, statuses))
TESTING(probe, (int source, int tag, MPI_Comm comm, MPI_Status *status), &flag,
        REAL(Iprobe)(source, tag, comm, &flag, status))
TESTING(mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
        &flag, REAL(Improbe)(source, tag, comm, &flag, message, status))
// clang-format on

// With a request instead, a truncated message could go to another error handler.
static int loop_recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                     MPI_Status *status)
{
    int result = loop_probe(source, tag, comm, MPI_STATUS_IGNORE);
    waits_progress(&this_waiter);
    return result == MPI_SUCCESS ? REAL(Recv)(buffer, count, type, source, tag, comm, status)
                                 : result;
}

void loops_install(const any_function *real, any_function calls[CALL_COUNT])
{
    library = real;
    calls[CALL_Wait] = (any_function)loop_wait;
    calls[CALL_Waitall] = (any_function)loop_waitall;
    calls[CALL_Waitany] = (any_function)loop_waitany;
    calls[CALL_Waitsome] = (any_function)loop_waitsome;
    calls[CALL_Probe] = (any_function)loop_probe;
    calls[CALL_Mprobe] = (any_function)loop_mprobe;
    calls[CALL_Recv] = (any_function)loop_recv;
}
