// SPDX-License-Identifier: BSD-3-Clause
// Making sources of interruptions from a description or a recording.
#ifndef WATTIF_REPLAY_INTERRUPTION_SOURCES_H
#define WATTIF_REPLAY_INTERRUPTION_SOURCES_H

#include "base/settings.h"
#include "replay/interruptions.h"

extern const struct settings interruption_settings;

// Whether the word starts with the name of a kind of arrivals.
bool interruptions_are_described(const char *word);

// Adds a source such as periodic:every=1ms,length=25us.
wattif_status interruptions_add_described(struct interruptions *noise, const char *word,
                                          wattif_error *err);

// Adds a recording that took `span_ps`, and takes over `recorded`, even if it fails.
wattif_status interruptions_add_recorded(struct interruptions *noise, struct interruption *recorded,
                                         size_t count, ps_t span_ps, wattif_error *err);

void interruptions_clear(struct interruptions *noise);

#endif
