// SPDX-License-Identifier: BSD-3-Clause
// Telling a signal that was sent to us alone from one that our whole process group got.
#ifndef WATTIF_BASE_WITNESS_H
#define WATTIF_BASE_WITNESS_H

// Nothing in a signal says which it is. So an idle child stands by, and is asked if it got one too.

#include <signal.h>
#include <stdbool.h>

// These signals must be blocked. Without a child to spare, every answer is "no".
void witness_summon(const sigset_t *signals);
void witness_dismiss(void);

bool witness_also_got(int signal_number);
// Drops those that it has not been asked about.
void witness_forget(void);

#endif
