// SPDX-License-Identifier: BSD-3-Clause
// What the calibration's ranks and their reader share.
#ifndef WATTIF_RECORD_TIMING_MARK_H
#define WATTIF_RECORD_TIMING_MARK_H

// The first word of each line, since the launcher may print too.
#define TIMING_MARK "wattif-timing"

#endif
