// SPDX-License-Identifier: BSD-3-Clause
// The same calls as ring.F90, from C++, with MPI_Finalize in the destructor of a static object.
#include <mpi.h>

#include <array>

namespace
{
struct Session {
    Session() noexcept
    {
        MPI_Init(nullptr, nullptr);
    }
    ~Session()
    {
        MPI_Finalize();
    }
} session;
} // namespace

int main()
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::array<int, 3> out{};
    std::array<int, 8> in{};
    std::array<MPI_Request, 2> requests{};
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Irecv(in.data(), 8, MPI_INT, MPI_ANY_SOURCE, 7, copy, &requests[0]);
    MPI_Isend(out.data(), 3, MPI_INT, 1 - rank, 7, copy, &requests[1]);
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, out.data(), 3, MPI_INT, MPI_SUM, copy);
    MPI_Barrier(MPI_COMM_WORLD);
}
