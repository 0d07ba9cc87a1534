// SPDX-License-Identifier: BSD-3-Clause
// Keeps the transfers of two processes in step when sender and receiver are on different ones.
// Each process tells the other of every end it posts, so both pair them alike and each has its own
// copy of the transfer. Pairing takes no simulated time, and the letters arrive before anything
// that does. A parcel names the transfer by its index at the origin, which is looked up on arrival.
#include "replay/engine.h"

struct post_letter {
    struct envelope envelope;
    uint32_t index;
    enum handle_kind kind;
};

static uint32_t process_of(const struct engine *engine, uint32_t rank)
{
    return engine->network.owners[engine_place_of(engine, rank)];
}

static void write_to(struct engine *engine, uint32_t rank, enum letter_kind kind, const void *body,
                     size_t size)
{
    if (!team_write(engine->network.team, process_of(engine, rank), kind, body, size)) {
        engine_out_of_memory(engine);
    }
}

void remote_tell_post(struct engine *engine, const struct envelope *envelope, handle request)
{
    struct post_letter letter = {*envelope, handle_index(request), handle_kind(request)};
    write_to(engine, letter.kind == HANDLE_SEND ? envelope->to : envelope->from, LETTER_POST,
             &letter, sizeof letter);
}

void remote_tell_received(struct engine *engine, uint32_t index)
{
    write_to(engine, engine->transfers.items[index].ends[HANDLE_SEND].rank, LETTER_RECEIVED, &index,
             sizeof index);
}

static void read_post(struct engine *engine, const struct letter_reader *reader)
{
    struct post_letter letter;
    memcpy(&letter, reader->body, sizeof letter);
    uint32_t index = matching_pair(engine, &letter.envelope, letter.kind);
    if (!index || !ARRAY_RESERVE(engine->aliases[reader->from], (size_t)letter.index + 1)) {
        engine_out_of_memory(engine);
        return;
    }
    engine->aliases[reader->from].items[letter.index] = index;
    // Our receive outlives all that the sender does. A remote receive may still answer a send
    // that is over, so it holds our copy until it says that it has ended.
    if (letter.kind == HANDLE_SEND) {
        transfer_forget(engine, handle_of(HANDLE_SEND, index));
    }
}

// Turns the origin's index into ours, and holds the transfer for what is on its way.
static void adopt(struct engine *engine, uint32_t from, uint32_t *index)
{
    *index = engine->aliases[from].items[*index];
    engine->transfers.items[*index].holders++;
}

void remote_read_letters(struct engine *engine)
{
    struct letter_reader reader = {0};
    while (!engine->calendar->out_of_memory && team_read(engine->network.team, &reader)) {
        if (reader.letter.kind == LETTER_EVENT) {
            struct event event;
            memcpy(&event, reader.body, sizeof event);
            if (event_kind(&event) == EVENT_PROMPT) {
                adopt(engine, reader.from, &event.data[0]);
            }
            calendar_push(engine->calendar, event);
        } else if (reader.letter.kind == LETTER_PARCEL) {
            struct parcel parcel;
            memcpy(&parcel, reader.body, sizeof parcel);
            if (!(parcel.token[1] & TOKEN_OF_TASK)) {
                adopt(engine, reader.from, &parcel.token[0]);
            } else {
                engine->running_ranks++;
            }
            network_expect(&engine->network, &parcel);
        } else if (reader.letter.kind == LETTER_POST) {
            read_post(engine, &reader);
        } else {
            uint32_t index = 0;
            memcpy(&index, reader.body, sizeof index);
            transfer_forget(engine,
                            handle_of(HANDLE_RECEIVE, engine->aliases[reader.from].items[index]));
        }
    }
}
