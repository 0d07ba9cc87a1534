// SPDX-License-Identifier: BSD-3-Clause
// Which pairs of nodes to test together, and which of them are slow.
#ifndef WATTIF_BENCH_LINK_VERDICT_H
#define WATTIF_BENCH_LINK_VERDICT_H

#include <stdbool.h>
#include <stddef.h>

enum { LINKS_MOST_ROUNDS = 31, NO_PARTNER = -1 };

// A round-robin tournament, in which no end is in two pairs of a round. Every pair meets once, or
// where that would take more than LINKS_MOST_ROUNDS, those of evenly spaced rounds do.
int tournament_rounds(int ends);
int tournament_partner(int ends, int round, int end);

struct link {
    int ends[2];
    double latency_seconds;
    double bytes_per_second;
};

struct link_norm {
    struct link typical;
    double most_latency_seconds;
    double least_bytes_per_second;
};

// What these links, at least one, should be like. False when memory runs out.
bool links_find_norm(const struct link *links, size_t count, int ends, struct link_norm *norm);

bool link_is_slow(const struct link *link, const struct link_norm *norm);

// Whether the end has several links and all of them are slow.
bool links_blame_end(const struct link *links, size_t count, const struct link_norm *norm, int end);

#endif
