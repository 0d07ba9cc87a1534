// SPDX-License-Identifier: BSD-3-Clause
// Finds a member's parent and children without building the tree.
#include "workload/collectives/trees.h"

#include "workload/collectives/ranks.h"

enum numbering { FROM_ROOT, ROOT_SWAPPED, FROM_LAST };

struct tree {
    // Works in positions, where the root is 0; the parent given for that is ignored.
    void (*shape)(uint32_t position, uint32_t size, struct family *family);
    enum numbering numbering;
};

static void add_child(struct family *family, uint64_t position, uint32_t size)
{
    if (position < size) {
        family->children[family->child_count++] = (uint32_t)position;
    }
}

static void chain(uint32_t position, uint32_t size, struct family *family)
{
    family->parent = position - 1;
    add_child(family, position + 1, size);
}

static void heap(uint32_t position, uint32_t size, struct family *family)
{
    family->parent = (position - 1) / 2;
    add_child(family, 2 * (uint64_t)position + 1, size);
    add_child(family, 2 * (uint64_t)position + 2, size);
}

static void binary(uint32_t position, uint32_t size, struct family *family)
{
    uint64_t level_width = floor_power_of_two(position + 1);
    bool second_child = position + 1 - level_width >= level_width / 2;
    family->parent = (uint32_t)(position - (second_child ? level_width : level_width / 2));
    add_child(family, position + level_width, size);
    add_child(family, position + 2 * level_width, size);
}

static void preorder(uint32_t position, uint32_t size, struct family *family)
{
    uint32_t top = 0;
    uint32_t end = size;
    uint32_t middle = end - size / 2;
    family->parent = 0;
    while (top != position) {
        family->parent = top;
        if (position < middle) {
            top++;
            end = middle;
        } else {
            top = middle;
        }
        middle = end - (end - top) / 2;
    }
    add_child(family, top + 1, middle);
    add_child(family, middle, end);
}

static void nomial(uint32_t digit_bits, uint32_t position, uint32_t size, struct family *family)
{
    uint32_t digit_max = (1U << digit_bits) - 1;
    uint32_t zero_bits =
        position == 0 ? ceil_log2(size) + digit_bits - 1 : (uint32_t)__builtin_ctz(position);
    uint32_t shift = zero_bits - zero_bits % digit_bits;
    family->parent = (uint32_t)(position & ~((uint64_t)digit_max << shift));
    while (shift > 0) {
        shift -= digit_bits;
        for (uint64_t digit = 1; digit <= digit_max; digit++) {
            add_child(family, position + (digit << shift), size);
        }
    }
}

static void binomial(uint32_t position, uint32_t size, struct family *family)
{
    nomial(1, position, size, family);
}

static void radix4(uint32_t position, uint32_t size, struct family *family)
{
    nomial(2, position, size, family);
}

static void spreading(uint32_t position, uint32_t size, struct family *family)
{
    uint64_t highest_bit = position == 0 ? 0 : floor_power_of_two(position);
    family->parent = (uint32_t)(position - highest_bit);
    for (uint64_t bit = position == 0 ? 1 : 2 * highest_bit; position + bit < size; bit *= 2) {
        add_child(family, position + bit, size);
    }
}

const struct tree chain_tree = {chain, FROM_ROOT};
const struct tree heap_tree = {heap, FROM_ROOT};
const struct tree binary_tree = {binary, FROM_ROOT};
const struct tree preorder_tree = {preorder, FROM_LAST};
const struct tree binomial_tree = {binomial, FROM_ROOT};
const struct tree radix4_tree = {radix4, FROM_ROOT};
const struct tree spreading_tree = {spreading, FROM_ROOT};
const struct tree swapped_chain_tree = {chain, ROOT_SWAPPED};
const struct tree swapped_binomial_tree = {binomial, ROOT_SWAPPED};
const struct tree swapped_spreading_tree = {spreading, ROOT_SWAPPED};

static uint32_t to_rank(const struct tree *tree, const struct collective_call *call,
                        uint32_t position)
{
    if (tree->numbering == FROM_ROOT) {
        return rank_at(call, position);
    }
    if (tree->numbering == FROM_LAST) {
        return call->size - 1 - position;
    }
    if (position == 0) {
        return call->root;
    }
    return position == call->root ? 0 : position;
}

void tree_family(const struct tree *tree, const struct collective_call *call, struct family *family)
{
    // The other two numberings are their own inverses.
    uint32_t position =
        tree->numbering == FROM_ROOT ? own_position(call) : to_rank(tree, call, call->rank);
    family->has_parent = position != 0;
    family->child_count = 0;
    tree->shape(position, call->size, family);
    if (family->has_parent) {
        family->parent = to_rank(tree, call, family->parent);
    }
    for (uint32_t i = 0; i < family->child_count; i++) {
        family->children[i] = to_rank(tree, call, family->children[i]);
    }
}
