// SPDX-License-Identifier: BSD-3-Clause
// Counting events around any code, whether or not the program runs under wattif.
#ifndef WATTIF_COUNTERS_H
#define WATTIF_COUNTERS_H

//     wattif_counters *counters = wattif_counters_start("instructions", WATTIF_THREAD, NULL);
//     solve();
//     printf("%.0f instructions\n", wattif_counters_stop(counters)[0].value);

#include <stddef.h>

#include <wattif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wattif_counters wattif_counters;

typedef enum {
    WATTIF_THREAD,              // the caller alone
    WATTIF_THREAD_AND_CHILDREN, // with the threads and processes that it starts from now on
} wattif_counted;

typedef enum {
    WATTIF_COUNT_MEASURED,
    WATTIF_COUNT_ESTIMATED, // the event had a counter for only part of the time
    WATTIF_COUNT_UNAVAILABLE,
} wattif_count_source;

typedef struct {
    const char *name; // as it was asked for
    double value;     // NAN if it is unavailable
    wattif_count_source source;
    const char *note; // why it is unavailable or only an estimate; else ""
} wattif_count;

// `events` has commas between its names, as for `wattif run --events`; NULL is the default set.
// An event that cannot count here is no failure. An unknown name is: the result is then NULL, and
// `err`, which may be NULL, says why.
WATTIF_API wattif_counters *wattif_counters_start(const char *events, wattif_counted counted,
                                                  wattif_error *err);

// The number of events.
WATTIF_API size_t wattif_counters_size(const wattif_counters *counters);

// These give the counts since the start, in the order asked for, and valid until the next call.
// Reading goes on counting; after stopping, both give the final counts. One thread at a time may
// call them. If `counters` is NULL, its size is 0 and the result holds one unavailable count.
WATTIF_API const wattif_count *wattif_counters_read(wattif_counters *counters);
WATTIF_API const wattif_count *wattif_counters_stop(wattif_counters *counters);

WATTIF_API void wattif_counters_free(wattif_counters *counters); // accepts NULL

#ifdef __cplusplus
}
#endif

#endif
