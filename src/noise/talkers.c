// SPDX-License-Identifier: BSD-3-Clause
// Starts the MPI job that makes network noise, and gives it orders.
#include "noise/talkers.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/files.h"
#include "base/host.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "record/launcher.h"

enum { ANSWER_PATIENCE_MS = 60000, MOST_WORDS = 64 };
static const double END_PATIENCE_S = 3;

static const struct mpi {
    const char *abi;
    const char *options;
} mpis[] = {
    {"openmpi", "--oversubscribe --bind-to none -np 2"},
    {"mpich", "-np 2"},
};

static const struct mpi *choose_mpi(void)
{
    const char *wanted = getenv("WATTIF_MPI");
    const struct mpi *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(mpis); i++) {
        const char *abi = mpis[i].abi;
        if (*launcher_built_with(abi) && (!wanted || !*wanted || strcmp(wanted, abi) == 0)) {
            if (launcher_is_installed(abi)) {
                return &mpis[i];
            }
            chosen = chosen ? chosen : &mpis[i];
        }
    }
    return chosen;
}

static char *launcher_line(const struct mpi *mpi)
{
    const char *chosen = getenv("WATTIF_NOISE_LAUNCHER");
    const char *given = getenv("SLURM_JOB_NUM_NODES");
    long nodes = given ? strtol(given, NULL, 10) : 0;
    if (chosen && *chosen) {
        return strdup(chosen);
    }
    return nodes > 1 ? text_format("srun --overlap --nodes=%ld --ntasks=%ld --ntasks-per-node=1 "
                                   "--cpu-bind=none --input=0",
                                   nodes, nodes)
                     : text_format("%s %s", launcher_built_with(mpi->abi), mpi->options);
}

// With these, the new job would take itself for a part of the one that we are a rank of.
static void forget_launcher(void)
{
    static const char *const prefixes[] = {
        "OMPI_COMM_",     "OMPI_UNIVERSE_", "OMPI_APP_", "OMPI_MCA_ess", "OMPI_MCA_orte_",
        "OMPI_MCA_pmix=", "PMIX_",          "PMI_",      "MPI_LOCAL",    "SLURM_CPU_BIND"};
    char **kept = environ;
    for (char **variable = environ; *variable; variable++) {
        bool is_kept = true;
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            is_kept &= !text_starts_with(*variable, prefixes[i]);
        }
        *kept = *variable;
        kept += is_kept;
    }
    *kept = NULL;
}

static _Noreturn void become_launcher(char *launcher, const char *helper,
                                      const struct noise_placement *placement, int line)
{
    const char *argv[MOST_WORDS + 4] = {0};
    size_t count = 0;
    struct words words = {0};
    words.rest = launcher;
    while (count < MOST_WORDS && (argv[count] = words_next(&words))) {
        count++;
    }
    argv[count] = helper;
    argv[count + 1] = placement->list;
    argv[count + 2] = placement->gives_way ? TALKERS_GIVE_WAY : NULL;

    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0); // the terminal's keys are for the program
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    forget_launcher();
    if (dup2(line, STDIN_FILENO) >= 0 && dup2(line, STDOUT_FILENO) >= 0) {
        execvp(argv[0], (char *const *)argv);
    }
    _exit(EXIT_FAILURE);
}

// Launchers and MPI libraries may print lines of their own.
static bool read_reply(int line, uint64_t *sent_bytes)
{
    char text[256];
    size_t length = 0;
    char next = 0;
    while (poll(&(struct pollfd){line, POLLIN, 0}, 1, ANSWER_PATIENCE_MS) == 1 &&
           read(line, &next, 1) == 1) {
        if (next != '\n') {
            text[length] = next;
            length += length + 1 < sizeof text;
            continue;
        }
        text[length] = '\0';
        length = 0;
        const char *reply = strstr(text, TALKERS_REPLY);
        if (reply) {
            *sent_bytes = strtoull(reply + strlen(TALKERS_REPLY), NULL, 10);
            return true;
        }
    }
    return false;
}

wattif_status talkers_start(struct talkers *talkers, const struct noise_placement *placement,
                            wattif_error *err)
{
    const struct mpi *mpi = choose_mpi();
    if (!mpi) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "network noise needs an MPI that wattif was built with; check WATTIF_MPI, "
                         "or build it with mpicc on the PATH");
    }
    struct path helper = path_join(files_program_folder().text,
                                   label_format(HELPER_FOLDER "/wattif-noise-%s", mpi->abi).text);
    char *launcher = launcher_line(mpi);
    int line[2];
    if (!launcher || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        free(launcher);
        return error_no_memory(err);
    }
    pid_t child = fork();
    if (child == 0) {
        become_launcher(launcher, helper.text, placement, line[1]);
    }
    close(line[1]);
    *talkers = (struct talkers){child, line[0]};
    wattif_status status =
        read_reply(line[0], &(uint64_t){0})
            ? WATTIF_OK
            : error_set(err, WATTIF_ESYSTEM,
                        "'%.200s' did not start two or more ranks for network "
                        "noise; set WATTIF_NOISE_LAUNCHER to a command that does",
                        launcher);
    free(launcher);
    return status;
}

static bool has_ended(pid_t child)
{
    double deadline = host_steady_seconds() + END_PATIENCE_S;
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (host_steady_seconds() > deadline) {
            return false;
        }
        process_sleep(0.005);
    }
    return true;
}

void talkers_stop(struct talkers *talkers)
{
    if (talkers->launcher > 0) {
        shutdown(talkers->line, SHUT_WR);
        if (!has_ended(talkers->launcher) && kill(talkers->launcher, SIGTERM) == 0 &&
            !has_ended(talkers->launcher) && kill(talkers->launcher, SIGKILL) == 0) {
            waitpid(talkers->launcher, NULL, 0);
        }
    }
    if (talkers->launcher != 0) {
        close(talkers->line);
    }
    *talkers = (struct talkers){0};
}

wattif_status talkers_exchange(int line, size_t bytes, double seconds, uint64_t *sent_bytes,
                               wattif_error *err)
{
    struct label order = label_format("%zu %.0f\n", bytes, seconds * 1e6);
    return send(line, order.text, strlen(order.text), MSG_NOSIGNAL) > 0 &&
                   read_reply(line, sent_bytes)
               ? WATTIF_OK
               : error_set(err, WATTIF_ESYSTEM, "its MPI job no longer answers");
}
