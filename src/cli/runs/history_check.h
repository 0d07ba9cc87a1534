// SPDX-License-Identifier: BSD-3-Clause
// The verdict of `history --check`, in words and as JSON.
#ifndef WATTIF_CLI_RUNS_HISTORY_CHECK_H
#define WATTIF_CLI_RUNS_HISTORY_CHECK_H

#include "campaign/history_results.h"
#include "cli/output.h"

// With `object` NULL it prints; otherwise it sets keys of that.
wattif_status history_check_report(const struct history_query *query, const struct rounds *rounds,
                                   bool alerts_overdue, json_t *object, size_t *finding_count,
                                   wattif_error *err);

#endif
