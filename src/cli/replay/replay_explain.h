// SPDX-License-Identifier: BSD-3-Clause
// What --explain and --timeline add to a replay.
#ifndef WATTIF_CLI_REPLAY_REPLAY_EXPLAIN_H
#define WATTIF_CLI_REPLAY_REPLAY_EXPLAIN_H

#include <jansson.h>

#include "replay/explanation.h"

// Explains the slowest job of `result`, replaying it first if no account was kept.
wattif_status replay_explain(const struct replay_request *request,
                             const struct replay_result *result, struct explanation *out,
                             struct notes *notes, wattif_error *err);

// Replays the explained job again, for the attachment `timeline`. The caller releases *out.
wattif_status replay_record_lanes(const struct replay_request *request,
                                  struct explanation *explanation, json_t **out, wattif_error *err);

// Replays the same job again, and writes what its ranks did in a prepared folder.
wattif_status replay_write_timeline(const struct replay_request *request,
                                    const struct replay_result *result, const char *folder,
                                    wattif_error *err);

#endif
