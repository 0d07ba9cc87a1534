// SPDX-License-Identifier: BSD-3-Clause
// Makes a wrapper of every row of calls.def, for the MPI whose header this is compiled with.
#include "base/random.h"
#include "probe/collectives.h"
#include "probe/communicators.h"
#include "probe/guest.h"
#include "probe/lifecycle.h"
#include "probe/messages.h"
#include "probe/parameters.h"
#include "probe/requests.h"
#include "probe/slack/slack.h"
#include "probe/visits.h"
#include "probe/work.h"

#define CALLS_MPI_VERSION MPI_VERSION

// The shorthand that the table's hooks are written in.

#define NEED(status) \
    MPI_Status spare; \
    (status) = (status) == MPI_STATUS_IGNORE ? &spare : (status)
#define WATCH(length, requests, status) \
    NEED(status); \
    requests_watch(thread, length, requests, NULL)
#define WATCH_ALL(length, requests, statuses) requests_watch(thread, length, requests, &(statuses))
#define ENVELOPE(count, type, peer, tag) (&(struct envelope){count, type, peer, tag, comm})
#define PUTS(count, type) thread_sent(thread, dest == MPI_PROC_NULL ? 0 : bytes_of(count, type))
#define GETS(count, type) thread_received(thread, dest == MPI_PROC_NULL ? 0 : bytes_of(count, type))

#define DESCRIBE(request, ...) \
    collective_record(thread, &(struct collective){.comm = comm, .operation = __VA_ARGS__}, request)
#define COUNTS(array) .counts = (array), .large = sizeof *(array) > sizeof(int)
#define SEND_EACH .send = {.count = sendcount, .type = sendtype}
#define SEND_V .send = {COUNTS(sendcounts), .type = sendtype}
#define SEND_W .send = {COUNTS(sendcounts), .types = sendtypes}
#define RECEIVE_EACH .receive = {.count = recvcount, .type = recvtype}
#define RECEIVE_V .receive = {COUNTS(recvcounts), .type = recvtype}
#define RECEIVE_W .receive = {COUNTS(recvcounts), .types = recvtypes}
#define BOTH(n, of) .send = {.count = (n), .type = (of)}, .receive = {.count = (n), .type = (of)}
#define IN_PLACE(buffer) .in_place = ((buffer) == MPI_IN_PLACE)

// A row that disagrees with mpi.h does not compile.

#define ZERO(unused, name) 0
#define AGREES_plain(name, list) \
    __builtin_types_compatible_p(__typeof__(PMPI_##name), __typeof__(wrap_##name))
#define AGREES_large AGREES_plain
#define AGREES_opaque(name, list) (sizeof PMPI_##name(EACH(ZERO, , list)) == sizeof(int))

static const any_function *real;

// The casts to pointers are in MPI's constants.
// NOLINTBEGIN(performance-no-int-to-ptr, bugprone-macro-parentheses)
#define ROW(name, form, role, list, before, after) \
    __attribute__((noinline)) static int wrap_##name(PARAMETERS_##form(list)) \
    { \
        __typeof__(wrap_##name) *call = (__typeof__(wrap_##name) *)real[CALL_##name]; \
        struct thread *thread = thread_enter(ROLE_##role == ROLE_STARTUP); \
        if (!thread) { \
            return call(EACH(ARGUMENT, , list)); \
        } \
        before; \
        uint64_t entered = clock_ticks(); \
        int result = call(EACH(ARGUMENT, , list)); \
        thread_called(thread, CALL_##name, entered, clock_ticks()); \
        if (result == MPI_SUCCESS) { \
            after; \
        } else { \
            requests_failed(thread); \
        } \
        thread_leave(thread); \
        return result; \
    } \
    static int measure_##name(PARAMETERS_##form(list)) \
    { \
        work_end(CALL_##name); \
        int result = wrap_##name(EACH(ARGUMENT, , list)); \
        work_begin(); \
        return result; \
    } \
    _Static_assert(AGREES_##form(name, list), "MPI_" #name " has other parameters");
#include "probe/calls.def"
// NOLINTEND(performance-no-int-to-ptr, bugprone-macro-parentheses)

static const any_function wrappers[CALL_COUNT] = {
#define ROW(name, ...) [CALL_##name] = (any_function)wrap_##name,
#include "probe/calls.def"
};

// A set of their own, so that the others pay nothing for measuring work.
static const any_function measuring_wrappers[CALL_COUNT] = {
#define ROW(name, ...) [CALL_##name] = (any_function)measure_##name,
#include "probe/calls.def"
};

void wattif_probe_attach(struct handover *handover)
{
    real = slack_attach(handover);
    lifecycle_attach(handover);
    visits_attach(handover);
    bool measures_work = handover->guest->orders.measures_work;
    if (measures_work) {
        work_attach(handover);
    }
    for (size_t call = 0; call < CALL_COUNT; call++) {
        handover->wrappers[call] = (measures_work ? measuring_wrappers : wrappers)[call];
    }
}
