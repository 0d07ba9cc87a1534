// SPDX-License-Identifier: BSD-3-Clause
// A bounded choice among any number of visits.
#include "probe/regions/selection.h"

static double claim(const struct visit *visit)
{
    double seats = visit->group->seats;
    return (double)visit->length / (seats * seats);
}

static struct visit *weakest(struct selection *selection)
{
    struct visit *found = selection->visits;
    double least = claim(found);
    for (uint32_t i = 1; i < selection->count; i++) {
        double other = claim(&selection->visits[i]);
        if (other < least) {
            least = other;
            found = &selection->visits[i];
        }
    }
    return found;
}

void selection_offer(struct selection *selection, struct visit visit)
{
    if (selection->capacity == 0 || !selection_wants(selection, visit)) {
        return;
    }
    if (selection->count < selection->capacity) {
        visit.group->seats++;
        selection->visits[selection->count++] = visit;
    } else {
        visit.group->seats++;
        struct visit *loser = weakest(selection);
        loser->group->seats--;
        *loser = visit;
    }
    if (selection->count == selection->capacity) {
        selection->weakest_claim = claim(weakest(selection));
    }
}
