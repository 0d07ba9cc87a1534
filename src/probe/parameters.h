// SPDX-License-Identifier: BSD-3-Clause
// The type that each parameter name of calls.def stands for. wrappers.c checks them against mpi.h.
#ifndef WATTIF_PROBE_PARAMETERS_H
#define WATTIF_PROBE_PARAMETERS_H

#include <mpi.h>

#include "probe/calls.h"

// Declares name_plain, and name_large for the calls that end in _c.
#define WIDENED(plain, large, name) \
    typedef plain name##_plain; \
    typedef large name##_large
#define NAMES(type, ...) typedef __typeof__(type) EACH(BOTH_FORMS, , (__VA_ARGS__))
#define BOTH_FORMS(unused, name) name##_plain, name##_large

NAMES(int, required, errorcode, dest, source, tag, sendtag, recvtag, root);
NAMES(int, length, color, key, high, reorder, indegree, partition);
NAMES(int *, argc, provided, flag, which, outcount, indices);
NAMES(const int *, dims, periods, degrees, sources, destinations, weights, inweights);
NAMES(char ***, argv);
NAMES(const char *, label);
NAMES(const void *, sendbuf, compared);
NAMES(void *, recvbuf);
NAMES(MPI_Aint, offset);
NAMES(const MPI_Aint *, sbytes, rbytes);
NAMES(MPI_Comm, comm, bridge);
NAMES(MPI_Comm *, newcomm, oldcomm);
NAMES(MPI_Datatype, type, sendtype, recvtype);
NAMES(const MPI_Datatype *, sendtypes, recvtypes);
NAMES(MPI_Errhandler, errhandler);
NAMES(MPI_Group, group, remote_group);
NAMES(MPI_Info, info);
NAMES(MPI_Message *, message);
NAMES(MPI_Op, op);
NAMES(MPI_Request, handle);
NAMES(MPI_Request *, request, requests);
NAMES(MPI_Status *, status, statuses);
NAMES(MPI_Win, window);

WIDENED(int, MPI_Count, count);
WIDENED(int, MPI_Count, sendcount);
WIDENED(int, MPI_Count, recvcount);
WIDENED(const int *, const MPI_Count *, sendcounts);
WIDENED(const int *, const MPI_Count *, recvcounts);
WIDENED(const int *, const MPI_Aint *, sdispls);
WIDENED(const int *, const MPI_Aint *, rdispls);

#define TYPED(form, name) name##_##form name
#define NO_TYPED(...) void

#define PARAMETERS_plain(list) EACH(TYPED, plain, list)
#define PARAMETERS_large(list) EACH(TYPED, large, list)
#define PARAMETERS_opaque(list) EACH(WORD, , list)

#endif
