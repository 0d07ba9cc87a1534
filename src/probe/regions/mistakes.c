// SPDX-License-Identifier: BSD-3-Clause
// A thread's limits, and the warnings for passing them or misusing regions.
#include "probe/regions/mistakes.h"

#include "probe/regions/names.h"

void mistakes_note(struct mistakes *mistakes, enum mistake mistake, const char *name)
{
    if (!mistakes->was_made[mistake]) {
        name_copy(mistakes->names[mistake], sizeof mistakes->names[mistake], name);
        mistakes->was_made[mistake] = true;
    }
}

static void add_warning(struct notes *notes, enum mistake mistake, const char *name)
{
    switch (mistake) {
    case MISTAKE_NOT_BEGUN:
        notes_add(notes, "the region '%s' was ended where it was not open; that was ignored", name);
        break;
    case MISTAKE_NOT_ENDED:
        notes_add(notes, "the region '%s' was not ended; it counts until what was around it ended",
                  name);
        break;
    case MISTAKE_TOO_DEEP:
        notes_add(notes, "regions and functions over %d deep count as part of the one around them",
                  MOST_DEPTH);
        break;
    case MISTAKE_TOO_MANY_NAMES:
        notes_add(notes,
                  "a thread has over %d regions and metrics; those from '%s' on are left out",
                  MOST_NAMED_NODES, name);
        break;
    case MISTAKE_TOO_MANY_FUNCTIONS:
        notes_add(notes,
                  "a thread has over %d call paths; later ones count as part of their callers",
                  MOST_FUNCTION_NODES);
        break;
    case MISTAKE_NOT_FINITE:
        notes_add(notes, "an amount for the metric '%s' was not finite and was ignored", name);
        break;
    default:
        notes_add(notes, "memory ran out, so some regions are left out");
    }
}

void mistakes_report(const struct mistakes *mistakes, struct notes *notes)
{
    for (enum mistake mistake = 0; mistake < MISTAKES; mistake++) {
        if (mistakes->was_made[mistake]) {
            add_warning(notes, mistake, mistakes->names[mistake]);
        }
    }
}
