// SPDX-License-Identifier: BSD-3-Clause
// Every switch has a dot, no two dots coincide, and each kind has its well-known look.
#include "support/check.h"

#include <stdlib.h>

#include "network/drawing.h"
#include "support/machines.h"

static struct drawing drawing;
static uint16_t dot_of[1 << 16];

static void draw(const struct machine *machine, uint32_t nodes, uint32_t room)
{
    struct topology topology;
    wattif_error err;
    assert_ok(topology_build(&machine->topology, nodes, &topology, &err), &err);
    assert_true(topology.switches <= COUNT_OF(dot_of));
    drawing_make(&topology, room, dot_of, &drawing);
    assert_in_range(drawing.dot_count, MIN(topology.switches, 2), room);
    assert_true(topology.switches > room || drawing.dot_count == topology.switches);
    bool is_used[DRAWING_MOST_DOTS] = {false};
    for (uint32_t id = 0; id < topology.switches; id++) {
        assert_true(dot_of[id] < drawing.dot_count);
        is_used[dot_of[id]] = true;
    }
    struct spot low;
    struct spot high;
    drawing_bounds(&drawing, &low, &high);
    double least_gap = 1e-3 * MAX(high.x - low.x, high.y - low.y);
    for (uint32_t i = 0; i < drawing.dot_count; i++) {
        struct spot dot = drawing.dots[i];
        assert_true(is_used[i]);
        assert_true(dot.x >= low.x && dot.x <= high.x && dot.y >= low.y && dot.y <= high.y);
        for (uint32_t j = 0; j < i; j++) {
            assert_true(hypot(dot.x - drawing.dots[j].x, dot.y - drawing.dots[j].y) > least_gap);
        }
    }
    topology_clear(&topology);
}

static void draw_yaml(const char *yaml, uint32_t nodes, uint32_t room)
{
    struct machine machine = machine_from(yaml);
    draw(&machine, nodes, room);
}

TEST(dots_are_distinct_and_within_their_room)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = random_stream(seed, 0);
        uint32_t nodes = 1 + random_below(&random, 40);
        struct machine machine = random_machine(&random, nodes);
        draw(&machine, nodes, DRAWING_MOST_DOTS >> seed % 4);
    }
    static const char *const large[] = {"kind: torus",
                                        "kind: torus, dims: 5x3x2x7x2x3x4x3",
                                        "kind: hyperx",
                                        "kind: dragonfly",
                                        "kind: slimfly",
                                        "kind: dragonfly, group_size: 4, nodes_per_switch: 2",
                                        "kind: fattree",
                                        "kind: fattree, rails: 3",
                                        "kind: fattree, rails: 12"};
    for (size_t i = 0; i < COUNT_OF(large); i++) {
        draw_yaml(label_format("topology: {%s}", large[i]).text, 5000, DRAWING_MOST_DOTS);
        draw_yaml(label_format("topology: {%s}", large[i]).text, 5000, 64);
    }
}

TEST(a_torus_is_planes_of_boxes)
{
    draw_yaml("topology: {kind: torus, dims: 8x8x8}", 1, 64);
    for (uint32_t id = 0; id < 512; id++) {
        assert_int_equal(dot_of[id], id % 8 / 2 + id / 8 % 8 / 2 * 4 + id / 128 * 16);
        struct spot corner = drawing.dots[dot_of[id] - dot_of[id] % 16];
        assert_int_equal(lround(drawing.dots[dot_of[id]].x - corner.x), id % 8 / 2);
        assert_int_equal(lround(drawing.dots[dot_of[id]].y - corner.y), id / 8 % 8 / 2);
    }
    assert_string_equal(drawing.captions[3].text, "(x,y,6-7)");
}

TEST(a_fat_tree_has_its_leaves_lowest)
{
    draw_yaml("topology: {kind: fattree, nodes_per_switch: 4}", 128, DRAWING_MOST_DOTS);
    for (uint32_t id = 1; id < 80; id++) {
        double rise = drawing.dots[dot_of[id - 1]].y - drawing.dots[dot_of[id]].y;
        assert_true(id % 32 == 0 ? rise > 0 : rise == 0);
    }
}

TEST(a_dragonfly_has_its_groups_on_a_circle)
{
    draw_yaml("topology: {kind: dragonfly, groups: 9, group_size: 4}", 1, DRAWING_MOST_DOTS);
    for (uint32_t group = 0; group < 9; group++) {
        struct spot sum = {0, 0};
        for (uint32_t id = 4 * group; id < 4 * group + 4; id++) {
            sum.x += drawing.dots[dot_of[id]].x;
            sum.y += drawing.dots[dot_of[id]].y;
        }
        assert_near(hypot(sum.x, sum.y) / 4, 1, 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dots_are_distinct_and_within_their_room),
        cmocka_unit_test(a_torus_is_planes_of_boxes),
        cmocka_unit_test(a_fat_tree_has_its_leaves_lowest),
        cmocka_unit_test(a_dragonfly_has_its_groups_on_a_circle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
