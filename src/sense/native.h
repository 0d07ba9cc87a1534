// SPDX-License-Identifier: BSD-3-Clause
// A CPU's own events, which libpfm names and encodes. It is loaded at the first call.
#ifndef WATTIF_SENSE_NATIVE_H
#define WATTIF_SENSE_NATIVE_H

// libpfm keeps state, so these are for one thread at a time.

#include "base/text.h"
#include "sense/cores.h"

// NULL if libpfm can be used.
const char *native_why_missing(void);
// What libpfm takes this CPU for; empty if it does not know it.
struct label native_cpu(void);

struct native_event {
    size_t count; // one for each kind of core that has it; 0 if it belongs to another CPU
    struct code codes[CORE_KINDS_MOST];
};

// WATTIF_EUNAVAILABLE if no CPU has the event, and WATTIF_EINPUT if what follows its name is wrong.
wattif_status native_find(const char *name, unsigned domains, const struct core_kinds *kinds,
                          struct native_event *out, wattif_error *err);

typedef void native_visitor(const char *name, const char *description, void *context);

// Visits this CPU's events, and each with each of its unit masks, whether or not they open.
void native_visit(native_visitor *visit, void *context);

#endif
