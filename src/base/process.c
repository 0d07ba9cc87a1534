// SPDX-License-Identifier: BSD-3-Clause
// Starts a child, stands in for it towards signals, and reports how it ended.
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"

static sigset_t held;
static sigset_t inherited_mask;
static struct sigaction inherited_child_action;

void process_hold_signals(void)
{
    // With SIGPIPE and SIGXFSZ held, a write of our own fails instead of killing us.
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ};
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaddset(&held, signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &inherited_mask);
    // Were it ignored, the child's status would be lost.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited_child_action);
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
    drop_held_signals();
    restore_signals();
}

bool process_interrupted(void)
{
    sigset_t pending;
    struct sigaction action;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) &&
           sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

static int wait_and_forward(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        int received = sigwaitinfo(&held, &info);
        // The terminal sends its keys to the whole process group.
        bool is_key = (received == SIGINT || received == SIGQUIT) && info.si_code == SI_KERNEL;
        if (received > 0 && received != SIGCHLD && !is_key) {
            kill(child, received);
        }
    }
    drop_held_signals();
    return status;
}

struct process_end process_run(char *const *argv, bool (*prepare)(const void *context),
                               const void *context)
{
    // The pipe closes on exec, or else carries the reason why there was none.
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        return (struct process_end){.start_errno = errno};
    }
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM); // SIGKILL cannot be passed on
        restore_signals();
        if (prepare(context)) {
            execvp(argv[0], argv);
        }
        int cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0 ? 127 : EXIT_FAILURE);
    }
    struct process_end end = {.start_errno = child < 0 ? errno : 0};
    close(report[1]);
    if (child > 0) {
        int status = wait_and_forward(child);
        end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        end.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + end.signal;
        if (read(report[0], &end.start_errno, sizeof end.start_errno) != sizeof end.start_errno) {
            end.start_errno = 0;
        }
    }
    close(report[0]);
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
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

double process_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
