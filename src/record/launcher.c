// SPDX-License-Identifier: BSD-3-Clause
// Reads the variables that Open MPI's mpirun, Hydra and srun give their processes.
#include "record/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "base/random.h"

static long number_in(const char *variable, long otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? strtol(text, NULL, 10) : otherwise;
}

static uint64_t hash_variable(uint64_t hash, const char *variable)
{
    const char *text = getenv(variable);
    return text ? hash_text(hash + 1, text) : hash;
}

static uint64_t pmix_job(void)
{
    return hash_variable(0, "PMIX_NAMESPACE");
}

static uint64_t slurm_job(void)
{
    return hash_variable(hash_variable(0, "SLURM_JOB_ID"), "SLURM_STEP_ID");
}

// Hydra exports no job id. But the other end of the PMI socket is its proxy, and every proxy of a
// launch has the address of the same mpiexec on its command line.
static uint64_t hydra_job(void)
{
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    if (getsockopt((int)number_in("PMI_FD", -1), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0) {
        return 0;
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/cmdline", (int)proxy.pid);
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    char words[4096] = {0};
    size_t length = fread(words, 1, sizeof words - 2, file);
    fclose(file);
    static const char option[] = "--control-port";
    const char *found = memmem(words, length, option, sizeof option);
    return found ? hash_text(1, found + sizeof option) : slurm_job();
}

// Slurm comes last: under mpirun inside a job, its variables describe the launcher.
static const struct {
    const char *rank;
    const char *size;
    uint64_t (*job)(void);
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", pmix_job},
    {"PMI_RANK", "PMI_SIZE", hydra_job},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", slurm_job},
};

struct launcher_place launcher_place(void)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        long rank = number_in(launchers[i].rank, -1);
        long size = number_in(launchers[i].size, 0);
        if (rank >= 0 && rank < size) {
            return (struct launcher_place){launchers[i].job(), (uint32_t)rank, (uint32_t)size};
        }
    }
    return (struct launcher_place){.size = 1};
}

const char *launcher_mpi(void)
{
    const char *chosen = getenv("WATTIF_MPI");
    if (chosen && *chosen) {
        return chosen;
    }
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") ? "openmpi" : "mpich";
}

const char *launcher_built_with(const char *abi)
{
    static const char *const mpiruns[][2] = {{"openmpi", MPIRUN_OPENMPI}, {"mpich", MPIRUN_MPICH}};
    for (size_t i = 0; i < COUNT_OF(mpiruns); i++) {
        if (strcmp(abi, mpiruns[i][0]) == 0) {
            return mpiruns[i][1];
        }
    }
    return "";
}

bool launcher_is_installed(const char *abi)
{
    return access(launcher_built_with(abi), X_OK) == 0;
}
