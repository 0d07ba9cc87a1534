// SPDX-License-Identifier: BSD-3-Clause
// Deals out cores in turns to learn how many each program gets, and then lays them side by side.
#include "cores/split.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

const char *const grant_reason_names[GRANT_REASONS] = {
    [GRANT_ALL] = "its whole allocation",
    [GRANT_FAIR] = "its fair share",
    [GRANT_DEMAND] = "all that it can use",
    [GRANT_CROWDED] = "more programs than CPUs",
    [GRANT_ASLEEP] = "asleep",
};

enum { NOBODY = -1 };

// What is dealt: neighbours in the layout that the same programs may use.
struct lot {
    unsigned first;
    unsigned size;
    int owner;
};

struct hand {
    unsigned cpus;
    unsigned lots;
    unsigned due_lots;
    unsigned visit;
    bool is_full; // no more can be found for it
};

struct deal {
    const struct layout *layout;
    const struct claim *claims;
    int count;
    struct hand *hands;
    unsigned visit;
    unsigned lot_count;
    struct lot lots[SET_MOST_CPUS];
};

static bool allows(const struct deal *deal, int program, unsigned place)
{
    return cpus_has(&deal->claims[program].allocation, deal->layout->places[place].cpu);
}

static void cut_lots(struct deal *deal, bool keeps_cores)
{
    deal->lot_count = 0;
    for (unsigned place = 0; place < deal->layout->count; place++) {
        bool is_usable = false;
        bool joins = keeps_cores && place > 0 && !deal->layout->places[place].starts_core;
        for (int i = 0; i < deal->count; i++) {
            is_usable |= allows(deal, i, place);
            joins = joins && allows(deal, i, place) == allows(deal, i, place - 1);
        }
        if (is_usable && joins) {
            deal->lots[deal->lot_count - 1].size++;
        } else if (is_usable) {
            deal->lots[deal->lot_count++] = (struct lot){place, 1, NOBODY};
        }
    }
    memset(deal->hands, 0, (size_t)deal->count * sizeof *deal->hands);
}

static void hand_over(struct deal *deal, struct lot *lot, int program)
{
    if (lot->owner != NOBODY) {
        deal->hands[lot->owner].cpus -= lot->size;
        deal->hands[lot->owner].lots--;
    }
    lot->owner = program;
    deal->hands[program].cpus += lot->size;
    deal->hands[program].lots++;
}

// The first free lot, or else one whose owner can find another: an augmenting path.
// NOLINTNEXTLINE(misc-no-recursion): it visits each program once
static bool find_lot(struct deal *deal, int program)
{
    struct lot *end = deal->lots + deal->lot_count;
    deal->hands[program].visit = deal->visit;
    for (struct lot *lot = deal->lots; lot < end; lot++) {
        if (lot->owner == NOBODY && allows(deal, program, lot->first)) {
            hand_over(deal, lot, program);
            return true;
        }
    }
    for (struct lot *lot = deal->lots; lot < end; lot++) {
        if (allows(deal, program, lot->first) && deal->hands[lot->owner].visit != deal->visit &&
            !deal->hands[lot->owner].is_full && find_lot(deal, lot->owner)) {
            hand_over(deal, lot, program);
            return true;
        }
    }
    return false;
}

static bool give_lot(struct deal *deal, int program)
{
    deal->visit++;
    deal->hands[program].is_full = !find_lot(deal, program);
    return !deal->hands[program].is_full;
}

enum round { FOR_DEMAND, FOR_THE_AWAKE, FOR_ALL, ROUNDS };

static int poorest(const struct deal *deal, enum round round)
{
    int found = NOBODY;
    for (int i = 0; i < deal->count; i++) {
        const struct hand *hand = &deal->hands[i];
        unsigned wanted = deal->claims[i].wanted;
        bool takes = round == FOR_DEMAND ? hand->cpus < wanted : round == FOR_ALL || wanted > 0;
        if (takes && !hand->is_full && (found == NOBODY || hand->cpus < deal->hands[found].cpus)) {
            found = i;
        }
    }
    return found;
}

static bool starves(const struct deal *deal, int program)
{
    return deal->claims[program].wanted > 0 && deal->hands[program].lots == 0;
}

// False if a program that is awake gets nothing.
static bool deal_in_turns(struct deal *deal, bool keeps_cores)
{
    cut_lots(deal, keeps_cores);
    for (enum round round = 0; round < ROUNDS; round++) {
        for (int next; (next = poorest(deal, round)) != NOBODY;) {
            give_lot(deal, next);
        }
    }
    bool feeds_all = true;
    for (int i = 0; i < deal->count; i++) {
        feeds_all &= !starves(deal, i);
    }
    return feeds_all;
}

// Narrow allocations choose first, so that a wide one need not be pushed out of them piecemeal.
static void lay_side_by_side(struct deal *deal)
{
    for (unsigned i = 0; i < deal->lot_count; i++) {
        deal->lots[i].owner = NOBODY;
    }
    for (int i = 0; i < deal->count; i++) {
        deal->hands[i] = (struct hand){.due_lots = deal->hands[i].lots};
    }
    for (unsigned width = 0, next = 0; width <= SET_MOST_CPUS; width = next) {
        next = SET_MOST_CPUS + 1;
        for (int i = 0; i < deal->count; i++) {
            unsigned own = cpus_count(&deal->claims[i].allocation);
            next = own > width ? MIN(next, own) : next;
            for (unsigned lot = 0; own == width && lot < deal->hands[i].due_lots; lot++) {
                give_lot(deal, i);
            }
        }
    }
}

static void finish_grant(const struct claim *claim, const struct cpus *common, struct grant *grant)
{
    for (size_t i = 0; i < COUNT_OF(common->words); i++) {
        grant->held.words[i] &= ~common->words[i];
        grant->mask.words[i] =
            grant->held.words[i] | (common->words[i] & claim->allocation.words[i]);
    }
    unsigned held = cpus_count(&grant->held);
    if (held == 0 && claim->wanted == 0) {
        grant->mask = claim->allocation;
        grant->reason = GRANT_ASLEEP;
    } else {
        grant->reason = !cpus_equal(&grant->held, &grant->mask)        ? GRANT_CROWDED
                        : cpus_equal(&grant->held, &claim->allocation) ? GRANT_ALL
                        : held < claim->wanted                         ? GRANT_FAIR
                                                                       : GRANT_DEMAND;
    }
}

static void write_grants(const struct deal *deal, struct grant *grants)
{
    memset(grants, 0, (size_t)deal->count * sizeof *grants);
    for (const struct lot *lot = deal->lots; lot < deal->lots + deal->lot_count; lot++) {
        for (unsigned i = 0; i < lot->size; i++) {
            cpus_add(&grants[lot->owner].held, deal->layout->places[lot->first + i].cpu);
        }
    }
    struct cpus common = {0};
    for (int i = 0; i < deal->count; i++) {
        for (size_t word = 0; starves(deal, i) && word < COUNT_OF(common.words); word++) {
            common.words[word] |= deal->claims[i].allocation.words[word];
        }
    }
    for (int i = 0; i < deal->count; i++) {
        finish_grant(&deal->claims[i], &common, &grants[i]);
    }
}

bool split_cpus(const struct layout *layout, const struct claim *claims, size_t count,
                struct grant *grants)
{
    struct deal *deal = calloc(1, sizeof *deal);
    struct hand *hands = calloc(count + 1, sizeof *hands);
    bool has_memory = deal && hands;
    if (has_memory) {
        deal->layout = layout;
        deal->claims = claims;
        deal->count = (int)count;
        deal->hands = hands;
        if (!deal_in_turns(deal, true)) {
            deal_in_turns(deal, false);
        }
        lay_side_by_side(deal);
        write_grants(deal, grants);
    }
    free(hands);
    free(deal);
    return has_memory;
}
