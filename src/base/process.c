// SPDX-License-Identifier: BSD-3-Clause
// Starts a child, stands in for it towards signals, and reports how it ended.
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/host.h"
#include "base/witness.h"

static sigset_t held;
static sigset_t inherited_mask;
static struct sigaction inherited_child_action;

void process_hold_signals(void)
{
    // With SIGPIPE and SIGXFSZ held, a write of our own fails instead of killing us.
    static const int signals[] = {SIGCHLD, SIGHUP,    SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2,   SIGALRM, SIGPIPE, SIGXFSZ,
                                  SIGXCPU, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR};
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaddset(&held, signals[i]);
    }
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        sigaddset(&held, number);
    }
    sigprocmask(SIG_BLOCK, &held, &inherited_mask);
    // Were it ignored, the child's status would be lost.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited_child_action);
    witness_summon(&held);
}

static void restore_signals(void)
{
    sigaction(SIGCHLD, &inherited_child_action, NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

static void drop_held_signals(void)
{
    while (sigtimedwait(&held, NULL, &(struct timespec){0}) > 0) {
    }
}

void process_release_signals(void)
{
    witness_dismiss();
    drop_held_signals();
    restore_signals();
}

static bool asks_to_end(int signal_number)
{
    struct sigaction action;
    return (signal_number == SIGINT || signal_number == SIGTERM || signal_number == SIGHUP) &&
           sigaction(signal_number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

static bool is_asked_by(int signal_number)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, signal_number) &&
           asks_to_end(signal_number);
}

bool process_interrupted(void)
{
    return is_asked_by(SIGINT);
}

bool process_asked_to_end(void)
{
    return is_asked_by(SIGINT) || is_asked_by(SIGTERM) || is_asked_by(SIGHUP);
}

static struct timespec timespec_of(double seconds)
{
    seconds = MAX(MIN(seconds, 1e6), 0);
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

// Many programs take a second signal for "abort now". The terminal sends its keys to the whole
// process group, and so do a shell's kill %1 and most launchers.
static bool has_reached(pid_t child, const siginfo_t *info)
{
    bool is_key =
        (info->si_signo == SIGINT || info->si_signo == SIGQUIT) && info->si_code == SI_KERNEL;
    return (witness_also_got(info->si_signo) && getpgid(child) == getpgrp()) || is_key;
}

static void wait_and_forward(pid_t child, struct process_hooks hooks, double start,
                             struct process_end *end)
{
    int status = 0;
    while (wait4(child, &status, WNOHANG, &end->usage) == 0) {
        siginfo_t info;
        struct timespec patience = timespec_of(hooks.tick ? hooks.tick(hooks.context) : INFINITY);
        int received = sigtimedwait(&held, &info, &patience);
        if (received > 0 && received != SIGCHLD && !has_reached(child, &info)) {
            kill(child, received);
        }
        end->was_interrupted |= asks_to_end(received);
    }
    end->wall_seconds = host_steady_seconds() - start;
    end->was_interrupted |= process_asked_to_end();
    end->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    end->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + end->signal;
    drop_held_signals();
}

static _Noreturn void become(char *const *argv, struct process_hooks hooks, int line)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM); // SIGKILL cannot be passed on
    bool is_prepared = hooks.prepare(hooks.context);
    int cause = errno;
    if (read(line, &(char){0}, 1) == 1 && is_prepared) {
        restore_signals();
        execvp(argv[0], argv);
        cause = errno;
    }
    _exit(write(line, &cause, sizeof cause) < 0 ? 127 : EXIT_FAILURE);
}

struct process_end process_run(char *const *argv, struct process_hooks hooks)
{
    // The line carries our word to start. Then it closes on exec, or carries why there was none.
    int line[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        return (struct process_end){.start_errno = errno};
    }
    pid_t child = fork();
    if (child == 0) {
        close(line[0]);
        become(argv, hooks, line[1]);
    }
    struct process_end end = {.start_errno = child < 0 ? errno : 0};
    close(line[1]);
    if (child > 0) {
        if (hooks.forked) {
            hooks.forked(hooks.context, child);
        }
        witness_forget();
        double start = host_steady_seconds();
        send(line[0], "", 1, MSG_NOSIGNAL);
        wait_and_forward(child, hooks, start, &end);
        if (read(line[0], &end.start_errno, sizeof end.start_errno) != sizeof end.start_errno) {
            end.start_errno = 0;
        }
    }
    close(line[0]);
    return end;
}

void process_die_of(int signal_number)
{
    prctl(PR_SET_DUMPABLE, 0);
    signal(signal_number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
}

void process_sleep(double seconds)
{
    struct timespec time = timespec_of(seconds);
    nanosleep(&time, NULL);
}
