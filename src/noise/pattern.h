// SPDX-License-Identifier: BSD-3-Clause
// A pattern of noise: its language, which docs/noise.md describes, and the steps that it makes.
#ifndef WATTIF_NOISE_PATTERN_H
#define WATTIF_NOISE_PATTERN_H

#include "noise/kind.h"

// The tag in which a run keeps its pattern, and the pattern of a quiet run.
#define NOISE_TAG "noise"
#define NOISE_NONE "none"

enum { NOISE_MOST_TEXT_BYTES = 1000, NOISE_MOST_NODES = 128 };

struct noise_step {
    enum noise_kind_id kind;
    double seconds;
    size_t bytes; // 0 for the kind's default
};

// A group is followed by its members, up to `end`.
struct noise_node {
    enum { NODE_STEP, NODE_SEQUENCE, NODE_RANDOM } shape;
    uint32_t end;
    uint32_t repeats;
    double share; // its chance, in a random group
    struct noise_step step;
};

// It owns nothing, and may be copied.
struct noise_pattern {
    char text[NOISE_MOST_TEXT_BYTES + 1]; // as given, with single spaces
    char cpus[NOISE_MOST_TEXT_BYTES + 1]; // see placement.h
    char folder[NOISE_MOST_TEXT_BYTES + 1];
    uint64_t seed;
    uint32_t node_count; // 0 for NOISE_NONE; else the first is the whole
    struct noise_node nodes[NOISE_MOST_NODES];
};

wattif_status noise_pattern_parse(const char *text, struct noise_pattern *pattern,
                                  wattif_error *err);

// Gives the steps in order, over and over, until `take` returns false. They are the same each time.
void noise_pattern_play(const struct noise_pattern *pattern,
                        bool (*take)(void *context, struct noise_step step), void *context);

static inline bool noise_pattern_is_none(const struct noise_pattern *pattern)
{
    return pattern->node_count == 0;
}

bool noise_pattern_has(const struct noise_pattern *pattern, enum noise_kind_id kind);

#endif
