// SPDX-License-Identifier: BSD-3-Clause
// A team of threads, in place of MPI.
#include "support/team.h"

#include <pthread.h>
#include <sched.h>

enum { MOST_MEMBERS = 4 };

struct member {
    struct team team;
    mailbox outgoing[MOST_MEMBERS];
    mailbox incoming[MOST_MEMBERS];
    int64_t votes[TEAM_VOTES];

    struct replay_request request;
    struct replay_result result;
    wattif_status status;
    wattif_error err;
};

static struct member members[MOST_MEMBERS];
static pthread_barrier_t meeting;

static void exchange(struct team *team, int64_t votes[TEAM_VOTES])
{
    struct member *self = &members[team->rank];
    memcpy(self->votes, votes, sizeof self->votes);
    pthread_barrier_wait(&meeting);
    for (uint32_t i = 0; i < team->size; i++) {
        mailbox read = self->incoming[i];
        self->incoming[i] = members[i].outgoing[team->rank];
        read.count = 0;
        members[i].outgoing[team->rank] = read;
        for (int v = 0; v < TEAM_VOTES; v++) {
            votes[v] = MIN(votes[v], members[i].votes[v]);
        }
    }
    pthread_barrier_wait(&meeting);
}

static void *work(void *argument)
{
    struct member *self = argument;
    self->status = replay_run(&self->request, &self->result, &self->err);
    return NULL;
}

// On one core, a meeting needs no wake-up from another.
static void start_on_this_core(pthread_t *thread, struct member *member, int core)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    if (pthread_create(thread, &attributes, work, member) != 0) {
        abort();
    }
    pthread_attr_destroy(&attributes);
}

wattif_status replay_in_team(const struct replay_request *request, uint32_t size,
                             struct replay_result *out, wattif_error *err)
{
    pthread_t threads[MOST_MEMBERS];
    int core = sched_getcpu();
    pthread_barrier_init(&meeting, NULL, size);
    for (uint32_t i = 0; i < size; i++) {
        struct member *member = &members[i];
        *member =
            (struct member){.team = {i, size, member->outgoing, member->incoming, exchange, NULL},
                            .request = *request};
        member->request.team = &member->team;
    }
    for (uint32_t i = 0; i < size; i++) {
        start_on_this_core(&threads[i], &members[i], core);
    }
    for (uint32_t i = 0; i < size; i++) {
        pthread_join(threads[i], NULL);
    }
    for (uint32_t i = 0; i < size; i++) {
        for (uint32_t j = 0; j < size; j++) {
            free(members[i].outgoing[j].items);
            free(members[i].incoming[j].items);
        }
        if (i > 0) {
            replay_result_clear(&members[i].result);
        }
    }
    pthread_barrier_destroy(&meeting);
    *out = members[0].result;
    *err = members[0].err;
    return members[0].status;
}
