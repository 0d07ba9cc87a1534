// SPDX-License-Identifier: BSD-3-Clause
// An idle child that says which signals it has got.
#include "base/witness.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FORGET = 0,
    // Slurm signals a job's processes one after another.
    STRAGGLER_NS = 5000000,
    ANSWER_MS = 500,
};

static pid_t witness = -1;
static int line = -1;

static _Noreturn void stand_by(const sigset_t *signals, int asker)
{
    // So that pkill wattif passes it over.
    prctl(PR_SET_NAME, "signal-witness");
    for (unsigned char asked; read(asker, &asked, 1) == 1;) {
        while (asked == FORGET && sigtimedwait(signals, NULL, &(struct timespec){0}) > 0) {
        }
        if (asked != FORGET) {
            sigset_t only;
            sigemptyset(&only);
            sigaddset(&only, asked);
            bool got = sigtimedwait(&only, NULL, &(struct timespec){.tv_nsec = STRAGGLER_NS}) > 0;
            send(asker, &got, 1, MSG_NOSIGNAL);
        }
    }
    _exit(0);
}

void witness_summon(const sigset_t *signals)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return;
    }
    witness = fork();
    if (witness == 0) {
        close(ends[0]);
        stand_by(signals, ends[1]);
    }
    close(ends[1]);
    line = ends[0];
}

void witness_dismiss(void)
{
    if (line >= 0) {
        close(line);
    }
    if (witness > 0) {
        kill(witness, SIGKILL);
        waitpid(witness, NULL, 0);
    }
    witness = line = -1;
}

bool witness_also_got(int signal_number)
{
    bool got = false;
    if (send(line, &(unsigned char){(unsigned char)signal_number}, 1, MSG_NOSIGNAL) != 1 ||
        poll(&(struct pollfd){line, POLLIN, 0}, 1, ANSWER_MS) != 1 || read(line, &got, 1) != 1) {
        witness_dismiss();
    }
    return got;
}

void witness_forget(void)
{
    send(line, &(unsigned char){FORGET}, 1, MSG_NOSIGNAL);
}
