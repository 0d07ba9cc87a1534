// SPDX-License-Identifier: BSD-3-Clause
// openmpi_traffic chosen|forced RANKS,RANKS... BYTES...: compares the openmpi set with a real
// Open MPI, through a hook in its messaging layer. `forced` reaches the algorithms that only large
// communicators choose. The files hooked.RANK let Open MPI's own monitoring vouch for the hook.
#include <ompi_config.h>

#include <ompi/mca/pml/pml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collectives/traffic.h"
#include "workload/collectives/openmpi.h"

static mca_pml_base_module_t real_pml;
static size_t messages_to[MAX_MEMBERS];
static size_t bytes_to[MAX_MEMBERS];

static void saw_send(size_t count, MPI_Datatype type, int peer)
{
    int element_bytes;
    MPI_Type_size(type, &element_bytes);
    size_t bytes = count * (size_t)element_bytes;
    messages_to[peer]++;
    bytes_to[peer] += bytes;
    traffic_saw_send((uint32_t)peer, bytes);
}

static bool write_totals(int rank)
{
    FILE *file = fopen(label_format("hooked.%d", rank).text, "w");
    if (!file) {
        return false;
    }
    for (int peer = 0; peer < MAX_MEMBERS; peer++) {
        if (messages_to[peer] > 0) {
            fprintf(file, "%d\t%d\t%zu bytes\t%zu msgs sent\n", rank, peer, bytes_to[peer],
                    messages_to[peer]);
        }
    }
    return fclose(file) == 0;
}

static int hooked_send(const void *buffer, size_t count, MPI_Datatype type, int peer, int tag,
                       mca_pml_base_send_mode_t mode, MPI_Comm comm)
{
    saw_send(count, type, peer);
    return real_pml.pml_send(buffer, count, type, peer, tag, mode, comm);
}

static int hooked_isend(const void *buffer, size_t count, MPI_Datatype type, int peer, int tag,
                        mca_pml_base_send_mode_t mode, MPI_Comm comm, MPI_Request *request)
{
    saw_send(count, type, peer);
    return real_pml.pml_isend(buffer, count, type, peer, tag, mode, comm, request);
}

static int hooked_isend_init(const void *buffer, size_t count, MPI_Datatype type, int peer, int tag,
                             mca_pml_base_send_mode_t mode, MPI_Comm comm, MPI_Request *request)
{
    saw_send(count, type, peer);
    return real_pml.pml_isend_init(buffer, count, type, peer, tag, mode, comm, request);
}

static void require(int status, const char *what)
{
    if (status != MPI_SUCCESS) {
        fprintf(stderr, "cannot use %s: error %d\n", what, status);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

// Affects the communicators made from now on.
static void set_variable(const char *name, int value)
{
    int index;
    int count;
    MPI_T_cvar_handle variable;
    require(MPI_T_cvar_get_index(name, &index), name);
    require(MPI_T_cvar_handle_alloc(index, NULL, &variable, &count), name);
    require(MPI_T_cvar_write(variable, &value), name);
    MPI_T_cvar_handle_free(&variable);
}

static const struct forcing {
    const char *variable;
    enum collective_kind kind;
    enum tuned_choice choice;
    int number;
} forcings[] = {
#define TUNED(kind, name, function, choice, number) \
    {"coll_tuned_" #name "_algorithm", COLLECTIVE_##kind, choice, number},
#include "collectives/tuned_names.h"
    {0},
};

static const struct forcing *forced;

static struct collective_plan forced_plan(const struct collective_call *call)
{
    return tuned_plan(call, forced->choice);
}

static void compare_forced(int size, char **block_sizes)
{
    for (forced = forcings; forced->variable; forced++) {
        if (forced->number == 0) {
            continue;
        }
        set_variable(forced->variable, forced->number);
        MPI_Comm comm = traffic_first_ranks(size);
        set_variable(forced->variable, 0);
        if (comm != MPI_COMM_NULL) {
            traffic_compare_kind(forced_plan, comm, forced->kind, false, block_sizes);
            MPI_Comm_free(&comm);
        }
    }
}

static void compare_chosen(int size, char **block_sizes)
{
    MPI_Comm comm = traffic_first_ranks(size);
    if (comm != MPI_COMM_NULL) {
        traffic_compare_all(openmpi_collectives.choose, comm, block_sizes);
        MPI_Comm_free(&comm);
    }
}

int main(int argc, char **argv)
{
    int threads;
    MPI_Init(&argc, &argv);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &threads);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    real_pml = mca_pml;
    mca_pml.pml_send = hooked_send;
    mca_pml.pml_isend = hooked_isend;
    mca_pml.pml_isend_init = hooked_isend_init;

    for (int size; (size = traffic_next_size(&argv[2])) != 0;) {
        (strcmp(argv[1], "forced") == 0 ? compare_forced : compare_chosen)(size, &argv[3]);
    }

    MPI_T_finalize();
    int status = traffic_finish();
    return write_totals(rank) ? status : EXIT_FAILURE;
}
