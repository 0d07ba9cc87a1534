// SPDX-License-Identifier: BSD-3-Clause
// Events by name: the kernel's generic and software ones, PAPI's presets, and native ones.
#ifndef WATTIF_SENSE_EVENTS_H
#define WATTIF_SENSE_EVENTS_H

#include <stddef.h>

#include "base/array.h"
#include "base/error.h"

enum { EVENTS_MOST = 128 };
enum domain { DOMAIN_USER = 1, DOMAIN_KERNEL = 2 };

// Reads "user", "kernel" or both with a comma. NULL takes TAU_PAPI_DOMAIN, or else the user's.
wattif_status domains_parse(const char *text, unsigned *domains, wattif_error *err);

// It does not change once it is made, so threads may share it.
struct event_list;

// `names` has commas between them; NULL or "" is the default set. A name that no machine knows is
// WATTIF_EINPUT, with the nearest one suggested. One that merely cannot count here is no failure.
wattif_status events_resolve(const char *names, unsigned domains, struct event_list **out,
                             wattif_error *err);
void events_free(struct event_list *events); // accepts NULL

size_t events_count(const struct event_list *events);
const char *events_name(const struct event_list *events, size_t index); // as it was asked for
bool events_are_blocks(const struct event_list *events, size_t index);

typedef ARRAY(char *) event_sets;

// Divides the events into few lists for events_resolve, at least one, each of which this machine
// counts at once without multiplexing, even if a thread is counted `copies` times over. Events
// that need no counter, or cannot count here, are in all. The caller frees the lists and the array.
wattif_status events_split(const struct event_list *events, unsigned copies, event_sets *sets,
                           wattif_error *err);

#endif
