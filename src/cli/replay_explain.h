// SPDX-License-Identifier: BSD-3-Clause
// What --explain adds to a replay.
#ifndef WATTIF_CLI_REPLAY_EXPLAIN_H
#define WATTIF_CLI_REPLAY_EXPLAIN_H

#include "replay/explanation.h"

// `rows` is the number of replays that were asked for.
wattif_status replay_explain_check(const struct replay_request *request, size_t rows,
                                   wattif_error *err);

// Explains the slowest job of `result`, replaying it first if no account was kept.
wattif_status replay_explain(const struct replay_request *request,
                             const struct replay_result *result, struct explanation *out,
                             struct notes *notes, wattif_error *err);

#endif
