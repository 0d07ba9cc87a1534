// SPDX-License-Identifier: BSD-3-Clause
// Which setting to try next, and which of those tried looks best.
#ifndef WATTIF_ANALYSE_SEARCH_CHOICE_H
#define WATTIF_ANALYSE_SEARCH_CHOICE_H

#include "analyse/search_belief.h"

// False if no untried setting is worth a run.
bool choose_probe(const struct search *search, const struct evidence *evidence,
                  struct search_setting *probe);

// The trial that seems to cost least, of those that cost less than the baseline and are probably
// within the budget; or NULL. Trial i is left out if bit i of `struck` is set.
const struct trial *choose_winner(const struct search *search, const struct evidence *evidence,
                                  uint64_t struck);

// The logarithm of the goal's ratio to the baseline's.
double search_cost(const struct search *search, double time, double power);

#endif
