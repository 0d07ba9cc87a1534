// SPDX-License-Identifier: BSD-3-Clause
// Running another program as if we were not there.
#ifndef WATTIF_BASE_PROCESS_H
#define WATTIF_BASE_PROCESS_H

#include <stdbool.h>

struct process_end {
    int start_errno; // not 0 if the program could not be started
    int signal;      // that killed it, or 0
    int exit_status;
};

// Holds back the signals that end a process, until process_release_signals. What is done between
// the two can count on being finished.
void process_hold_signals(void);
void process_release_signals(void);

// Whether an interrupt has been held back since the program ended.
bool process_interrupted(void);

// Runs it with our descriptors and environment, passes it the held signals, and waits. `prepare`
// is called in the child, and returns false with errno set if the program must not start.
struct process_end process_run(char *const *argv, bool (*prepare)(const void *context),
                               const void *context);

// Ends this process by the signal, without a second core file.
void process_die_of(int signal_number);

void process_sleep(double seconds);
double process_clock_seconds(void);

#endif
