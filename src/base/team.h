// SPDX-License-Identifier: BSD-3-Clause
// Processes that work in rounds, and write each other letters that arrive at the round's end.
#ifndef WATTIF_BASE_TEAM_H
#define WATTIF_BASE_TEAM_H

#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"

typedef ARRAY(char) mailbox;

// Numbers of which every member learns the least in each round.
enum { TEAM_VOTES = 3 };

struct team {
    uint32_t rank;
    uint32_t size;
    mailbox *outgoing; // one for each member, this one included
    mailbox *incoming;
    // Moves what is in every outgoing box to that member's incoming one, and replaces `votes`.
    // All members call it together.
    void (*exchange)(struct team *team, int64_t votes[TEAM_VOTES]);
    void *transport;
};

struct letter {
    uint32_t kind;
    uint32_t size; // of the body, which follows
};

// False when memory runs out.
static inline bool team_write(struct team *team, uint32_t to, uint32_t kind, const void *body,
                              size_t size)
{
    mailbox *box = &team->outgoing[to];
    struct letter letter = {kind, (uint32_t)size};
    if (!ARRAY_RESERVE(*box, box->count + sizeof letter + size)) {
        return false;
    }
    memcpy(box->items + box->count, &letter, sizeof letter);
    memcpy(box->items + box->count + sizeof letter, body, size);
    box->count += sizeof letter + size;
    return true;
}

// Zeroed, it is before the first letter.
struct letter_reader {
    uint32_t from;
    size_t offset;
    struct letter letter;
    const char *body;
};

// Goes through the last round's letters by sender, each sender's in the order written.
bool team_read(const struct team *team, struct letter_reader *reader);

// Takes a round. If any member failed, all fail with the error of the first. `team` may be NULL.
wattif_status team_agree(struct team *team, wattif_status status, wattif_error *err);

#endif
