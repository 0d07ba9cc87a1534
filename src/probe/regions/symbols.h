// SPDX-License-Identifier: BSD-3-Clause
// Names for the addresses of this process's functions, from the symbol tables of its files.
#ifndef WATTIF_PROBE_REGIONS_SYMBOLS_H
#define WATTIF_PROBE_REGIONS_SYMBOLS_H

#include <stddef.h>
#include <stdint.h>

// One thread at a time may call these.

// Looks up those that are new, reading each file once. It may reorder `addresses`.
void symbols_learn(uintptr_t *addresses, size_t count);

// "solve", or "program+0x11a0" without a symbol. NULL if no file is loaded there. Never freed.
const char *symbols_name(uintptr_t address);

// For a forked child, since another thread may have been learning.
void symbols_forget(void);

#endif
