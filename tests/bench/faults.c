// SPDX-License-Identifier: BSD-3-Clause
// A preloaded library that gives rank 1 of Open MPI the fault that FAULT names, and a faulty BLAS.
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static bool has_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return fault && rank && strcmp(fault, name) == 0 && strcmp(rank, "1") == 0;
}

// The keys stay in order, so only their checksum shows the first. Only their order shows the
// second.
int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status *status)
{
    int result = NEXT(MPI_Sendrecv)(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount,
                                    recvtype, source, recvtag, comm, status);
    unsigned *keys = recvbuf;
    if (recvcount > 100 && has_fault("repeated-key")) {
        keys[1] = keys[0];
    } else if (recvcount > 100 && has_fault("swapped-keys")) {
        unsigned first = keys[0];
        keys[0] = keys[1];
        keys[1] = first;
    }
    return result;
}

// The timed messages go straight to the library that has this.
int PMPI_Comm_rank(MPI_Comm comm, int *rank)
{
    return NEXT(PMPI_Comm_rank)(comm, rank);
}

int PMPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Status *status)
{
    static int calls;
    int result = NEXT(PMPI_Recv)(buf, count, datatype, source, tag, comm, status);
    if (has_fault("flipped-bit") && ++calls == 2) {
        *(char *)buf ^= 1;
    } else if (has_fault("slow-node")) {
        usleep(60000);
    }
    return result;
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    int result =
        NEXT(MPI_Alltoall)(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
    if (has_fault("bad-alltoall")) {
        *(char *)recvbuf ^= 1;
    }
    return result;
}

static double *benchmark_memory;

int madvise(void *addr, size_t len, int advice)
{
    benchmark_memory = advice == MADV_HUGEPAGE ? addr : benchmark_memory;
    return NEXT(madvise)(addr, len, advice);
}

int MPI_Barrier(MPI_Comm comm)
{
    static int calls;
    if (has_fault("bad-memory") && ++calls == 5) {
        benchmark_memory[3] += 1;
    }
    return NEXT(MPI_Barrier)(comm);
}

// By the definition, for the one form that is used. With a fault, one element is off by a little.
void cblas_dgemm(int layout, int form_a, int form_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);
void cblas_dgemm(int layout, int form_a, int form_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc)
{
    if (layout != 102 || form_a != 111 || form_b != 112 || beta != 1) {
        abort();
    }
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m * k; i++) {
            c[j * ldc + i % m] += alpha * a[i / m * lda + i % m] * b[i / m * ldb + j];
        }
    }
    c[0] += has_fault("off-by-one") ? 1 : has_fault("off-by-a-fraction") ? 0x1p-8 : 0;
}
