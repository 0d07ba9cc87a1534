// SPDX-License-Identifier: BSD-3-Clause
// How every function reports failure: a code for programs and a sentence for people.
#ifndef WATTIF_STATUS_H
#define WATTIF_STATUS_H

// Marks what libwattif exports.
#define WATTIF_API __attribute__((visibility("default")))

typedef enum {
    WATTIF_OK = 0,
    WATTIF_EINPUT,       // a file, flag or setting is wrong
    WATTIF_ENOMEM,       // memory ran out
    WATTIF_ESYSTEM,      // the operating system refused something
    WATTIF_EUNAVAILABLE, // this machine or build lacks what was asked for
    WATTIF_ESTUCK,       // a replay cannot finish
} wattif_status;

// Owned by the caller, and written only on failure.
typedef struct {
    char text[2048];
} wattif_error;

#endif
