// SPDX-License-Identifier: BSD-3-Clause
// The layouts that topologies share: circles and planes.
#include "network/drawing.h"

#include <stdio.h>

#include "base/array.h"

enum { MOST_DIMS = 8 };

void drawing_make(const struct topology *topology, uint32_t room, uint16_t *dot_of,
                  struct drawing *out)
{
    *out = (struct drawing){.room = room};
    out->dot_of = dot_of;
    if (topology->ops->draw) {
        topology->ops->draw(topology, out);
    } else {
        drawing_as_circles(out, 1, topology->switches);
    }
}

static void include(struct spot spot, struct spot *low, struct spot *high)
{
    *low = (struct spot){MIN(low->x, spot.x), MIN(low->y, spot.y)};
    *high = (struct spot){MAX(high->x, spot.x), MAX(high->y, spot.y)};
}

void drawing_bounds(const struct drawing *drawing, struct spot *low, struct spot *high)
{
    *low = *high = drawing->dots[0];
    for (uint32_t i = 0; i < drawing->dot_count; i++) {
        struct spot dot = drawing->dots[i];
        include(dot, low, high);
        for (uint32_t s = 0; s < drawing->spoke_count; s++) {
            struct spot spoke = drawing->spokes[s];
            include((struct spot){dot.x + spoke.x, dot.y + spoke.y}, low, high);
        }
    }
    for (uint32_t i = 0; i < drawing->caption_count; i++) {
        include(drawing->captions[i].spot, low, high);
    }
}

void drawing_add_caption(struct drawing *drawing, struct spot spot, struct label text)
{
    if (drawing->caption_count < DRAWING_MOST_CAPTIONS) {
        struct caption *caption = &drawing->captions[drawing->caption_count++];
        caption->spot = spot;
        snprintf(caption->text, sizeof caption->text, "%.*s", (int)sizeof caption->text - 1,
                 text.text);
    }
}

// Which of `count` things the part of that index holds, such as "3" or "4-7".
static struct label range_text(uint32_t index, uint32_t merged, uint32_t count)
{
    uint32_t first = index * merged;
    uint32_t last = MIN(first + merged, count) - 1;
    return first < last ? label_format("%u-%u", first, last) : label_format("%u", first);
}

// Clockwise from the top.
static struct spot on_circle(struct spot centre, double radius, double turns)
{
    return (struct spot){centre.x + radius * sin(2 * M_PI * turns),
                         centre.y - radius * cos(2 * M_PI * turns)};
}

void drawing_as_circles(struct drawing *drawing, uint32_t groups, uint32_t group_size)
{
    uint32_t merged_groups = CEIL_DIV(groups, drawing->room);
    uint32_t circles = CEIL_DIV(groups, merged_groups);
    uint32_t circle_room = drawing->room / circles;
    // Two or three dots would not look like a circle.
    bool is_one_dot = merged_groups > 1 || circle_room < MIN(group_size, 4);
    uint32_t merged = is_one_dot ? group_size : CEIL_DIV(group_size, circle_room);
    uint32_t members = CEIL_DIV(group_size, merged);
    for (uint32_t id = 0; id < groups * group_size; id++) {
        drawing->dot_of[id] =
            (uint16_t)(id / group_size / merged_groups * members + id % group_size / merged);
    }
    double radius = members == 1 ? 0 : circles == 1 ? 1 : 0.65 * sin(M_PI / circles);
    for (uint32_t circle = 0; circle < circles; circle++) {
        // Two lie side by side.
        double turns = (double)circle / circles - (circles == 2 ? 0.25 : 0);
        struct spot centre = on_circle((struct spot){0, 0}, circles > 1, turns);
        for (uint32_t i = 0; i < members; i++) {
            drawing->dots[drawing->dot_count++] =
                on_circle(centre, radius, turns + (double)i / members);
        }
        if (circles > 1 && circle % CEIL_DIV(circles, 24) == 0) {
            drawing_add_caption(drawing, on_circle((struct spot){0, 0}, 1.13 + radius, turns),
                                range_text(circle, merged_groups, groups));
        }
    }
}

// A box of switches, as a smaller box of dots.
struct box {
    uint32_t dims;
    uint32_t lengths[MOST_DIMS];
    uint32_t merged[MOST_DIMS]; // switches to a dot
    uint32_t dots[MOST_DIMS];
};

static uint32_t product(const uint32_t *numbers, uint32_t count)
{
    uint32_t result = 1;
    for (uint32_t i = 0; i < count; i++) {
        result *= numbers[i];
    }
    return result;
}

// Halves the longest side, or the last of several, until it fits.
static struct box fit_box(uint32_t dims, const uint32_t *lengths, uint32_t room)
{
    struct box box = {.dims = MAX(dims, 2)};
    for (uint32_t d = 0; d < MOST_DIMS; d++) {
        box.lengths[d] = box.dots[d] = d < dims ? lengths[d] : 1;
        box.merged[d] = 1;
    }
    while (product(box.dots, box.dims) > room) {
        uint32_t longest = 0;
        for (uint32_t d = 1; d < box.dims; d++) {
            longest = box.dots[d] >= box.dots[longest] ? d : longest;
        }
        box.merged[longest] *= 2;
        box.dots[longest] = CEIL_DIV(box.lengths[longest], box.merged[longest]);
    }
    return box;
}

// Each step along a dimension repeats the dots of those before it.
static void assign_dots(const struct box *box, uint16_t *dot_of)
{
    dot_of[0] = 0;
    for (uint32_t d = 0; d < box->dims; d++) {
        uint32_t stride = product(box->lengths, d);
        for (uint32_t step = 1; step < box->lengths[d]; step++) {
            uint32_t offset = step / box->merged[d] * product(box->dots, d);
            for (uint32_t id = 0; id < stride; id++) {
                dot_of[step * stride + id] = (uint16_t)(dot_of[id] + offset);
            }
        }
    }
}

static struct label plane_text(const struct box *box, uint32_t plane)
{
    struct label text = label_format("(x,y");
    for (uint32_t d = 2; d < box->dims; plane /= box->dots[d++]) {
        label_append(&text, ",%s",
                     range_text(plane % box->dots[d], box->merged[d], box->lengths[d]).text);
    }
    label_append(&text, ")");
    return text;
}

void drawing_as_planes(struct drawing *drawing, uint32_t dims, const uint32_t *lengths)
{
    struct box box = fit_box(dims, lengths, drawing->room);
    assign_dots(&box, drawing->dot_of);
    uint32_t planes = product(box.dots + 2, box.dims - 2);
    struct spot pitch = {box.dots[0] + 0.8, box.dots[1] + 1.2};
    // The whole is about twice as wide as high.
    uint32_t across = (uint32_t)ceil(sqrt(1.5 * planes * pitch.y / pitch.x));
    across = CEIL_DIV(planes, CEIL_DIV(planes, across));
    for (uint32_t plane = 0; plane < planes; plane++) {
        uint32_t row = plane / across;
        struct spot corner = {plane % across * pitch.x, row * pitch.y};
        for (uint32_t y = 0; y < box.dots[1]; y++) {
            for (uint32_t x = 0; x < box.dots[0]; x++) {
                drawing->dots[drawing->dot_count++] = (struct spot){corner.x + x, corner.y + y};
            }
        }
        if (box.dims > 2) {
            struct spot above = {corner.x + (box.dots[0] - 1) / 2.0, corner.y - 0.95};
            drawing_add_caption(drawing, above, plane_text(&box, plane));
        }
    }
}
