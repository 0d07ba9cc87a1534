// SPDX-License-Identifier: BSD-3-Clause
// The inside of an event list: each event is a weighted sum of what the kernel counts.
#ifndef WATTIF_SENSE_EVENT_LIST_H
#define WATTIF_SENSE_EVENT_LIST_H

#include "sense/cores.h"

// One kernel event, with a code for each kind of core that has it.
struct term {
    double weight;
    size_t count;
    size_t codes[CORE_KINDS_MOST]; // indices into the list's
};

struct named_event {
    const char *name;
    const char *why_unavailable; // a constant, or NULL if it is worth opening
    size_t first_term;
    size_t term_count;
};

struct event_list {
    char *names;
    struct core_kinds kinds;
    ARRAY(struct named_event) events;
    ARRAY(struct term) terms;
    ARRAY(struct code) codes; // no two are equal, so events share counters
};

// Cuts perf's ":u", ":k" and ":uk", and libpfm's ":u=1:k=0", off the name. Gives the domains that
// they leave of `domains`, or name instead.
unsigned domains_cut(char *name, unsigned domains);

#endif
