// SPDX-License-Identifier: BSD-3-Clause
// What a tuning has to work with on this host: its meters, and the knobs that are worth turning.
#ifndef WATTIF_CAMPAIGN_TUNE_SURVEY_H
#define WATTIF_CAMPAIGN_TUNE_SURVEY_H

#include "campaign/tune/request.h"

// It only reads. The new object has:
// - the texts host, host_kind, covers and shared (why others may be on those meters, or "");
// - sees_cpu, and sees_node if a meter has all of it;
// - knobs: an array of {name, values}. The last value stands for leaving the knob alone;
// - left_out: an array of {name, why}.
// It is made even if this host cannot be tuned as asked; the failure then says why.
wattif_status survey_make(const struct tune_request *request, char *const *command, json_t **survey,
                          wattif_error *err);

// The models of this host's CPU and of the job's GPUs, within which a result holds.
struct label survey_host_kind(void);

#define SHARED_METER_REMEDY "use a node of your own, or accept that with --shared-meter"

#endif
