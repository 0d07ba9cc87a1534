// SPDX-License-Identifier: BSD-3-Clause
// Unrolls a pattern into steps.
#include "base/random.h"
#include "noise/pattern.h"

struct player {
    const struct noise_node *nodes;
    struct random random;
    bool (*take)(void *context, struct noise_step step);
    void *context;
};

static uint32_t draw_member(struct player *player, uint32_t group)
{
    const struct noise_node *nodes = player->nodes;
    double left = random_share(&player->random);
    uint32_t member = group + 1;
    while (nodes[member].end < nodes[group].end && left >= nodes[member].share) {
        left -= nodes[member].share;
        member = nodes[member].end;
    }
    return member;
}

static bool play(struct player *player, uint32_t index)
{
    const struct noise_node *node = &player->nodes[index];
    bool goes_on = true;
    for (uint32_t turn = 0; goes_on && turn < node->repeats; turn++) {
        if (node->shape == NODE_STEP) {
            goes_on = player->take(player->context, node->step);
        } else if (node->shape == NODE_RANDOM) {
            goes_on = play(player, draw_member(player, index));
        } else {
            for (uint32_t i = index + 1; goes_on && i < node->end; i = player->nodes[i].end) {
                goes_on = play(player, i);
            }
        }
    }
    return goes_on;
}

void noise_pattern_play(const struct noise_pattern *pattern,
                        bool (*take)(void *context, struct noise_step step), void *context)
{
    struct player player = {pattern->nodes, random_stream(pattern->seed, 0), take, context};
    while (pattern->node_count > 0 && play(&player, 0)) {
    }
}

bool noise_pattern_has(const struct noise_pattern *pattern, enum noise_kind_id kind)
{
    for (uint32_t i = 0; i < pattern->node_count; i++) {
        if (pattern->nodes[i].shape == NODE_STEP && pattern->nodes[i].step.kind == kind) {
            return true;
        }
    }
    return false;
}
