// SPDX-License-Identifier: BSD-3-Clause
// Where a topology's switches lie on a page. Neighbours share a dot when there are too many.
#ifndef WATTIF_NETWORK_DRAWING_H
#define WATTIF_NETWORK_DRAWING_H

#include "network/topology.h"

enum {
    DRAWING_MOST_DOTS = 512,
    DRAWING_LEAST_ROOM = 8,
    DRAWING_MOST_CAPTIONS = 64,
    DRAWING_MOST_SPOKES = 16,
};

// In any one unit; y runs down.
struct spot {
    double x;
    double y;
};

struct caption {
    struct spot spot; // of its middle
    char text[40];
};

struct drawing {
    uint32_t room;    // the most dots that it may have
    uint16_t *dot_of; // each switch
    uint32_t dot_count;
    struct spot dots[DRAWING_MOST_DOTS];
    uint32_t caption_count;
    struct caption captions[DRAWING_MOST_CAPTIONS];
    bool bends_links; // since they would pass through other dots
    // If there are any, a link is not drawn to its far end. It is the spoke of its port, counted
    // after those to nodes.
    uint32_t spoke_count;
    struct spot spokes[DRAWING_MOST_SPOKES];
};

// `dot_of` has an entry for each switch, and `room` is at least DRAWING_LEAST_ROOM.
void drawing_make(const struct topology *topology, uint32_t room, uint16_t *dot_of,
                  struct drawing *out);

// The least and the greatest coordinates of all that is drawn.
void drawing_bounds(const struct drawing *drawing, struct spot *low, struct spot *high);

// For the kinds. Captions past the limit are dropped.
void drawing_add_caption(struct drawing *drawing, struct spot spot, struct label text);

// Consecutive switches form groups, each a small circle on a large one.
void drawing_as_circles(struct drawing *drawing, uint32_t groups, uint32_t group_size);

// Switches are numbered along dimension 0 first. That one runs right and the next down, one unit
// from dot to dot, and further ones make planes side by side. There are at most eight.
void drawing_as_planes(struct drawing *drawing, uint32_t dims, const uint32_t *lengths);

#endif
