// SPDX-License-Identifier: BSD-3-Clause
// Running another program as if we were not there.
#ifndef WATTIF_BASE_PROCESS_H
#define WATTIF_BASE_PROCESS_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct process_end {
    int start_errno; // not 0 if the program could not be started
    int signal;      // that killed it, or 0
    int exit_status;
    bool was_interrupted; // we were asked to end while it ran
    double wall_seconds;
    struct rusage usage; // with the children that it waited for
};

// All but `prepare` may be NULL.
struct process_hooks {
    void *context;
    // Called in the child. False, with errno set, if the program must not start.
    bool (*prepare)(void *context);
    // The child waits for this before it becomes the program.
    void (*forked)(void *context, pid_t child);
    // Called while it runs. Gives the seconds until the next call.
    double (*tick)(void *context);
};

// Holds back the signals that end a process, until process_release_signals. What is done between
// the two can count on being finished.
void process_hold_signals(void);
void process_release_signals(void);

// Whether an interrupt has been held back since the program ended.
bool process_interrupted(void);

// The same for any signal that asks us to end.
bool process_asked_to_end(void);

// Runs it with our descriptors and environment, passes it the held signals, and waits.
struct process_end process_run(char *const *argv, struct process_hooks hooks);

// Ends this process by the signal, without a second core file.
void process_die_of(int signal_number);

void process_sleep(double seconds);

#endif
