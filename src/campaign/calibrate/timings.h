// SPDX-License-Identifier: BSD-3-Clause
// Starting the calibration's ranks, and what they have timed.
#ifndef WATTIF_CAMPAIGN_CALIBRATE_TIMINGS_H
#define WATTIF_CAMPAIGN_CALIBRATE_TIMINGS_H

#include "base/process.h"
#include "base/text.h"

enum { MOST_TIMED_SIZES = 24 };
enum traffic { TRAFFIC_ONE_WAY, TRAFFIC_EXCHANGE, TRAFFIC_KINDS };

struct pair_timings {
    struct label hosts; // "" if no such pair was launched
    double eager_limit_bytes;
    double overhead_seconds;
    double send_buffer_bytes;
    size_t size_count;
    struct timed_size {
        double bytes; // rising
        double seconds[TRAFFIC_KINDS];
    } sizes[MOST_TIMED_SIZES];
};

struct timings {
    struct label library;
    double reduce_bytes_per_s;
    struct pair_timings between;
    struct pair_timings within;
};

// Runs the command, whose stdout is ours and whose stderr is the user's. The signals are held.
wattif_status timings_take(char *const *command, struct timings *timings, wattif_error *err);

#endif
