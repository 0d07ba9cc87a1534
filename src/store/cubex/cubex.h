// SPDX-License-Identifier: BSD-3-Clause
// Reading Cube 4 profiles (.cubex): for each metric, a matrix of call paths by locations.
#ifndef WATTIF_STORE_CUBEX_CUBEX_H
#define WATTIF_STORE_CUBEX_CUBEX_H

#include "record/run.h"
#include "store/cubex/bytes.h"

enum {
    CUBEX_NO_PARENT = -1,
    CUBEX_MOST_VALUES = 1 << 27, // call paths x locations x metrics
    CUBEX_MOST_ITEMS = 1 << 22,  // elements of the anchor that are kept, of all kinds together
    CUBEX_MOST_METRICS = 1024,
    CUBEX_MOST_DEPTH = 4096,
};

enum cubex_encoding { CUBEX_REAL, CUBEX_SIGNED, CUBEX_UNSIGNED };

struct cubex_type {
    const char *name;
    size_t width;
    enum cubex_encoding encoding;
    bool is_extreme; // a minimum or maximum, which is never summed
};

struct cubex_metric {
    uint32_t id;
    const char *name;
    bool is_inclusive;
    bool is_stored;                // not derived from others
    const struct cubex_type *type; // NULL if its values are not plain numbers
};

struct cubex_node {
    uint32_t id;
    uint32_t region;
    int32_t parent;
    const char *name; // its region's, with its parameters if it has any
};

struct cubex_location {
    uint32_t id;
    int32_t rank;
    int32_t thread;
    const char *host;
};

struct cubex_member {
    const char *name; // of at most 100 bytes, and then without a NUL
    struct bytes content;
};

// Zeroed, it is empty.
struct cubex {
    ARRAY(struct cubex_metric) metrics;
    ARRAY(struct cubex_node) nodes;         // in pre-order, so parents come first
    ARRAY(struct cubex_location) locations; // by id, which is the column
    const char *creator;                    // or NULL

    struct bytes archive;
    ARRAY(struct cubex_member) members;
    uint32_t *inclusive_order;
    struct run texts;
};

// Zeroed, it is empty. It may be filled again and again.
struct cubex_matrix {
    ARRAY(double) values; // [node * locations + location]; NAN for a count that has wrapped
    ARRAY(bool) has_row;  // a node without one is all zeros
};

// Errors in this header do not name the file, and the caller clears the outputs even after one.

// Takes over the bytes of the file, which may be gzipped.
wattif_status cubex_open(struct bytes file, struct cubex *profile, wattif_error *err);
wattif_status cubex_open_file(const char *path, struct cubex *profile, wattif_error *err);
void cubex_clear(struct cubex *profile);

// NULL if there is none. Ignores letter case.
const struct cubex_metric *cubex_find_metric(const struct cubex *profile, const char *name);

static inline bool cubex_is_readable(const struct cubex_metric *metric)
{
    return metric->is_stored && metric->type;
}

// The values as they are stored.
wattif_status cubex_read(const struct cubex *profile, const struct cubex_metric *metric,
                         struct cubex_matrix *matrix, wattif_error *err);
// Turns stored inclusive values into exclusive ones, or the reverse. Extremes stay as they are.
void cubex_convert(const struct cubex *profile, const struct cubex_metric *metric,
                   struct cubex_matrix *matrix);
void cubex_matrix_clear(struct cubex_matrix *matrix);

// Fills a zeroed run, whose id follows from the file's content. This error names the file.
wattif_status cubex_as_run(const char *path, struct run *run, wattif_error *err);

#endif
