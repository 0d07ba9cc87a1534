// SPDX-License-Identifier: BSD-3-Clause
// Reading a team's letters, and agreeing on a failure.
#include "base/team.h"

bool team_read(const struct team *team, struct letter_reader *reader)
{
    while (reader->from < team->size && reader->offset == team->incoming[reader->from].count) {
        reader->from++;
        reader->offset = 0;
    }
    if (reader->from == team->size) {
        return false;
    }
    const char *at = team->incoming[reader->from].items + reader->offset;
    memcpy(&reader->letter, at, sizeof reader->letter);
    reader->body = at + sizeof reader->letter;
    reader->offset += sizeof reader->letter + reader->letter.size;
    return true;
}

wattif_status team_agree(struct team *team, wattif_status status, wattif_error *err)
{
    if (!team) {
        return status;
    }
    for (uint32_t to = 0; to < team->size; to++) {
        team->outgoing[to].count = 0;
        if (status != WATTIF_OK) {
            team_write(team, to, status, err->text, strlen(err->text) + 1);
        }
    }
    int64_t votes[TEAM_VOTES] = {status == WATTIF_OK};
    team->exchange(team, votes);
    struct letter_reader reader = {0};
    if (team_read(team, &reader)) {
        return error_set(err, (wattif_status)reader.letter.kind, "%s", reader.body);
    }
    return votes[0] && status == WATTIF_OK ? WATTIF_OK : error_no_memory(err);
}
