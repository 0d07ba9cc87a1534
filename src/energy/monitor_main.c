// SPDX-License-Identifier: BSD-3-Clause
// wattif-monitor: is the steward of a host for the ranks on it, and leaves its piece in the spool.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/host.h"
#include "energy/guardian.h"
#include "energy/steward.h"
#include "record/piece.h"
#include "sense/monitor.h"

static volatile sig_atomic_t is_terminated;

static void note_termination(int signal_number)
{
    (void)signal_number;
    is_terminated = 1;
}

// What is meant for the program is ignored. SIGTERM is held, except under the mask that it gives.
static sigset_t prepare_signals(void)
{
    static const int ignored[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTSTP, SIGTTIN,
                                  SIGTTOU, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(ignored); i++) {
        signal(ignored[i], SIG_IGN);
    }
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGTERM);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_termination}, NULL);
    sigemptyset(&mask);
    return mask;
}

static bool is_still_wanted(double wait_seconds, const sigset_t *mask)
{
    time_t whole = (time_t)wait_seconds;
    struct timespec wait = {whole, (long)((wait_seconds - (double)whole) * 1e9)};
    int ready = ppoll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, &wait, mask);
    char byte;
    if (ready > 0) {
        return read(STDIN_FILENO, &byte, 1) > 0;
    }
    return !is_terminated && (ready == 0 || errno == EINTR);
}

int main(int argc, char **argv)
{
    if (argc == 5 && strcmp(argv[1], GUARDIAN_FLAG) == 0) {
        return guardian_act(argv + 2);
    }
    sigset_t mask = prepare_signals();
    struct orders orders;
    if (argc != 2 || !orders_read(argv[1], &orders)) {
        return EXIT_FAILURE;
    }
    struct steward_post post = {&orders.energy, orders.sysfs.text, .spool = argv[1]};
    struct steward *steward = NULL;
    wattif_error err;
    if (steward_open(&post, &steward, &err) != WATTIF_OK) {
        return EXIT_FAILURE;
    }
    steward_watch(steward, orders.interval_seconds);
    send(STDIN_FILENO, "", 1, MSG_NOSIGNAL);
    while (is_still_wanted(steward_tick(steward), &mask)) {
    }
    struct run piece = {0};
    steward_finish(steward, &piece);
    struct label name = label_format(MONITOR_PIECE "%.140s", host_name().text);
    bool is_written = piece_write(&piece, argv[1], name.text);
    run_clear(&piece);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
