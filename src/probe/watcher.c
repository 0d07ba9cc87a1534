// SPDX-License-Identifier: BSD-3-Clause
// Starts the monitor without the program's noticing.
//
// Network drivers do not all survive fork(), and a program may wait for any child of its own. So
// a go-between that shares our memory spawns the monitor and exits. Having neither called exec nor
// asked for SIGCHLD, it is hidden from wait(), and the monitor is left to init.
#include "probe/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "probe/loader.h"
#include "record/piece.h"
#include "sense/monitor.h"

enum { STACK_BYTES = 64 * 1024, MOST_CPUS = 8192 };
static const double patience_seconds = 3;

static int line = -1; // our end of the monitor's socket
static ino_t line_inode;

struct errand {
    char *arguments[3];
    char **environment;
    int socket;
    int failure; // an errno
};

// A monitor that has left its piece has ended. Whoever moves that piece aside inherits the claim,
// which therefore needs no release, and outlives a rank that is killed.
static bool claim(const struct guest *guest)
{
    const char *host = guest->host.text;
    struct label left = label_format(MONITOR_PIECE "%.100s" PIECE_SUFFIX, host);
    struct label kept =
        label_format("earlier-%.100s-%.0f" PIECE_SUFFIX, host, host_date_seconds() * 1e6);
    return orders_claim_host(guest->spool) || rename(path_join(guest->spool, left.text).text,
                                                     path_join(guest->spool, kept.text).text) == 0;
}

// The go-between. Its descriptors, CPU binding and session are its own to change.
static int run_errand(void *argument)
{
    struct errand *errand = argument;
    cpu_set_t everywhere[MOST_CPUS / CPU_SETSIZE];
    memset(everywhere, 0xff, sizeof everywhere);
    sched_setaffinity(0, sizeof everywhere, everywhere);
    setsid(); // launchers kill a rank's whole group

    dup2(errand->socket, STDIN_FILENO);
    fcntl(STDIN_FILENO, F_SETFD, 0);
    files_close_from(STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    errand->failure = posix_spawn(NULL, errand->arguments[0], NULL, &attributes, errand->arguments,
                                  errand->environment);
    return 0;
}

static void send_on_errand(struct errand *errand)
{
    char *stack = malloc(STACK_BYTES);
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual); // or the program's handlers might run there
    pid_t child =
        stack ? clone(run_errand, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, errand) : -1;
    if (child < 0) {
        errand->failure = errno;
    } else {
        waitpid(child, NULL, (int)__WCLONE);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    free(stack);
}

// The caller frees the array, but not the texts.
static char **environment_without_preload(void)
{
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    char **copy = calloc(count + 1, sizeof *copy);
    for (size_t from = 0, to = 0; copy && from < count; from++) {
        if (!text_starts_with(environ[from], "LD_PRELOAD=")) {
            copy[to++] = environ[from];
        }
    }
    return copy;
}

// False at the end of the line, and of our patience.
static bool await_byte(void)
{
    double deadline = host_steady_seconds() + patience_seconds;
    for (double left; (left = deadline - host_steady_seconds()) > 0;) {
        if (poll(&(struct pollfd){.fd = line, .events = POLLIN}, 1, (int)(left * 1000) + 1) > 0) {
            return recv(line, &(char){0}, 1, MSG_DONTWAIT) == 1;
        }
    }
    return false;
}

static ino_t inode_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

// The program may have closed it, and have a file of its own under that number by now.
static bool has_line(void)
{
    return line >= 0 && inode_of(line) == line_inode;
}

static void hang_up(void)
{
    if (has_line()) {
        close(line);
    }
    line = -1;
}

int watcher_start(const struct guest *guest)
{
    if (!claim(guest)) {
        return 0;
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return errno;
    }
    struct path program = loader_own_file(MONITOR_PROGRAM);
    struct errand errand = {.arguments = {program.text, (char *)guest->spool},
                            .environment = environment_without_preload(),
                            .socket = ends[1],
                            .failure = ENOMEM};
    if (errand.environment) {
        send_on_errand(&errand);
    }
    free(errand.environment);
    close(ends[1]);
    line = ends[0];
    line_inode = inode_of(line);
    if (errand.failure) {
        hang_up();
    } else {
        pthread_atfork(NULL, NULL, hang_up);
        await_byte();
    }
    return errand.failure;
}

void watcher_stop(void)
{
    if (has_line() && shutdown(line, SHUT_WR) == 0) {
        while (await_byte()) {
        }
        hang_up();
    }
}
