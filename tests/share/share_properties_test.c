// SPDX-License-Identifier: BSD-3-Clause
// What holds under every policy, on seeded random limits, kinds, loads and removals.
#include "base/array.h"
#include "base/random.h"
#include "share/policies.h"
#include "support/check.h"

enum { CONTEXTS = 6, WORKERS = 24, SEEDS = 60, BACKLOG = 400 };
static const double PERIOD_SECONDS = 0.01;

struct code {
    bool is_live;
    bool is_stopped;
    int id;
    wattif_context_options limits;
    int backlog; // to which it fills its queue
    int ready;
    int tasks_a_period[WATTIF_WORKER_KINDS];
    double task_work;
};

// What the test knows without asking the hypervisor: owners come from the callback.
struct world {
    const char *policy;
    uint64_t seed;
    struct random random;
    wattif_share *share;
    double seconds;
    bool is_deciding;
    uint64_t history;
    struct code codes[CONTEXTS];
    int worker_count;
    int owners[WORKERS];
    wattif_worker_kind kinds[WORKERS];
    bool is_fixed[WORKERS];
};

#define HOLDS(world, condition) holds(world, condition, #condition)

static void holds(const struct world *world, bool condition, const char *text)
{
    if (!condition) {
        fail_msg("%s, seed %d, at %.2f s: not %s", world->policy, (int)world->seed, world->seconds,
                 text);
    }
}

static int roll(struct world *world, int bound)
{
    return (int)random_below(&world->random, (uint32_t)bound);
}

static struct code *code_of(struct world *world, int id)
{
    for (struct code *code = world->codes; code < world->codes + CONTEXTS; code++) {
        if (code->is_live && code->id == id) {
            return code;
        }
    }
    return NULL;
}

static int held(const struct world *world, const struct code *code)
{
    int count = 0;
    for (int i = 0; i < world->worker_count; i++) {
        count += world->owners[i] == code->id;
    }
    return count;
}

static bool can_use(const struct code *code, wattif_worker_kind kind)
{
    return !code->limits.kinds || (code->limits.kinds >> kind & 1);
}

static double read_clock(void *user)
{
    return ((struct world *)user)->seconds;
}

static void moved(void *user, int worker, int from, int to)
{
    struct world *world = user;
    HOLDS(world, world->owners[worker] == from && from != to);
    const struct code *giver = code_of(world, from);
    const struct code *taker = code_of(world, to);
    HOLDS(world, to == WATTIF_PARKED || (taker && can_use(taker, world->kinds[worker])));
    HOLDS(world, !(giver && giver->is_stopped) && !(taker && taker->is_stopped));
    HOLDS(world, !world->is_deciding || !world->is_fixed[worker]);
    world->is_fixed[worker] = false;
    world->owners[worker] = to;
    world->history = hash_mix(world->history + (uint64_t)(worker * 100 + to + 1));
}

static void add_code(struct world *world, struct code *code)
{
    *code = (struct code){.is_live = true, .backlog = roll(world, 4) ? BACKLOG : roll(world, 3)};
    code->tasks_a_period[WATTIF_WORKER_CPU] = 1 + roll(world, 3);
    code->tasks_a_period[WATTIF_WORKER_GPU] = 1 + roll(world, 9);
    code->task_work = 1 + roll(world, 8);
    wattif_context_options *limits = &code->limits;
    limits->size = sizeof *limits;
    limits->min_workers = roll(world, 2) * roll(world, 4);
    limits->max_workers = roll(world, 2) * (limits->min_workers + 2 + roll(world, 6));
    limits->granularity = roll(world, 3);
    limits->kinds = (unsigned)(roll(world, 2) * roll(world, 4));
    limits->total_work = roll(world, 2) * 1e9 * (1 + roll(world, 9));
    assert_int_equal(wattif_share_add_context(world->share, limits, &code->id, NULL), WATTIF_OK);
}

static void set_up(struct world *world, const char *policy, uint64_t seed)
{
    *world = (struct world){.policy = policy, .seed = seed, .random = random_stream(seed, 0)};
    wattif_share_options options = {.size = sizeof options,
                                    .policy = policy,
                                    .period_seconds = PERIOD_SECONDS,
                                    .acknowledge_seconds = seed % 3 ? 0 : 3 * PERIOD_SECONDS,
                                    .move = moved,
                                    .clock_seconds = read_clock,
                                    .user = world};
    wattif_error err;
    assert_ok(wattif_share_create(&options, &world->share, &err), &err);
    int contexts = 1 + roll(world, CONTEXTS);
    for (int i = 0; i < contexts; i++) {
        add_code(world, &world->codes[i]);
    }
    world->worker_count = 1 + roll(world, WORKERS);
    for (int i = 0; i < world->worker_count; i++) {
        wattif_worker_kind kind = seed % 2 && !roll(world, 4);
        int owner = roll(world, contexts);
        int id;
        if (wattif_share_add_worker(world->share, kind, owner, &id, NULL) != WATTIF_OK) {
            owner = WATTIF_PARKED;
            assert_ok(wattif_share_add_worker(world->share, kind, owner, &id, &err), &err);
        }
        world->owners[i] = owner;
        world->kinds[i] = kind;
        world->is_fixed[i] = !roll(world, 8);
        assert_ok(wattif_share_fix(world->share, i, world->is_fixed[i], &err), &err);
        assert_ok(wattif_share_set_priority(world->share, 0, i, roll(world, 3) - 1, &err), &err);
    }
}

static void disturb(struct world *world)
{
    struct code *code = &world->codes[roll(world, CONTEXTS)];
    const struct code *other = &world->codes[roll(world, CONTEXTS)];
    int event = roll(world, 12);
    wattif_error err;
    if (!code->is_live) {
        add_code(world, code);
    } else if (event < 2) {
        code->is_live = false;
        assert_ok(wattif_share_remove_context(world->share, code->id, &err), &err);
    } else if (event < 4 && other->is_live && other != code) {
        assert_ok(wattif_share_set_heir(world->share, code->id, other->id, &err), &err);
    } else if (event < 6) {
        code->is_stopped = event == 4;
        assert_ok((code->is_stopped ? wattif_share_stop : wattif_share_start)(world->share,
                                                                              code->id, &err),
                  &err);
    } else if (event < 8) {
        assert_ok(wattif_share_offer(world->share, code->id, &err), &err);
    } else {
        code->backlog = roll(world, 2) ? BACKLOG : roll(world, 3);
    }
}

static void fill_queues(struct world *world)
{
    for (struct code *code = world->codes; code < world->codes + CONTEXTS; code++) {
        for (; code->is_live && code->ready < code->backlog; code->ready++) {
            wattif_share_pushed(world->share, code->id, code->task_work, NULL);
        }
    }
}

static void work_a_period(struct world *world)
{
    fill_queues(world);
    int tasks[WORKERS] = {0};
    for (int i = 0; i < world->worker_count; i++) {
        struct code *code = code_of(world, world->owners[i]);
        if (code) {
            tasks[i] = MIN(code->ready, code->tasks_a_period[world->kinds[i]]);
            code->ready -= tasks[i];
            wattif_share_idle(world->share, i, tasks[i] == 0, NULL);
        }
    }
    world->seconds += PERIOD_SECONDS;
    for (int i = 0; i < world->worker_count; i++) {
        for (const struct code *code = code_of(world, world->owners[i]); tasks[i] > 0; tasks[i]--) {
            wattif_share_completed(world->share, i, code->id, code->task_work, NULL);
        }
    }
    fill_queues(world);
}

// Whether some worker could go to `code` and leave its owner `keep` workers and its minimum.
static bool has_spare(struct world *world, const struct code *code, int keep)
{
    for (int i = 0; i < world->worker_count; i++) {
        const struct code *owner = code_of(world, world->owners[i]);
        if (owner != code && !world->is_fixed[i] && can_use(code, world->kinds[i]) &&
            (!owner || (!owner->is_stopped && held(world, owner) > MAX(owner->limits.min_workers,
                                                                       owner->ready ? keep : 0)))) {
            return true;
        }
    }
    return false;
}

static size_t step(struct world *world)
{
    work_a_period(world);
    int before[CONTEXTS];
    for (int i = 0; i < CONTEXTS; i++) {
        before[i] = held(world, &world->codes[i]);
    }
    world->is_deciding = true;
    size_t moves = wattif_share_decide(world->share);
    world->is_deciding = false;
    for (int i = 0; i < world->worker_count; i++) {
        HOLDS(world, wattif_share_owner(world->share, i) == world->owners[i]);
        HOLDS(world, world->owners[i] == WATTIF_PARKED || code_of(world, world->owners[i]));
    }
    for (int i = 0; i < CONTEXTS; i++) {
        const struct code *code = &world->codes[i];
        int count = held(world, code);
        if (code->is_live && !code->is_stopped) {
            HOLDS(world, !code->limits.max_workers || count <= code->limits.max_workers);
            HOLDS(world, count >= MIN(before[i], code->limits.min_workers));
            HOLDS(world, count >= code->limits.min_workers || !has_spare(world, code, 0));
            HOLDS(world, count > 0 || code->ready == 0 || !has_spare(world, code, 1));
        }
    }
    return moves;
}

static uint64_t run_changing_load(const char *policy, uint64_t seed)
{
    struct world world;
    set_up(&world, policy, seed);
    for (int i = 0; i < 120; i++) {
        disturb(&world);
        step(&world);
    }
    wattif_share_destroy(world.share);
    return world.history;
}

TEST(owners_limits_and_fixed_workers_hold_and_nothing_starves)
{
    for (const wattif_share_policy *const *policy = share_policies; *policy; policy++) {
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            run_changing_load((*policy)->name, seed);
        }
        assert_int_equal(run_changing_load((*policy)->name, 1),
                         run_changing_load((*policy)->name, 1));
    }
}

// Contexts that cannot all have a worker may take turns for ever.
static bool must_take_turns(const struct world *world)
{
    for (const struct code *code = world->codes; code < world->codes + CONTEXTS; code++) {
        if (code->is_live && code->ready > 0 && held(world, code) == 0) {
            return true;
        }
    }
    return false;
}

TEST(a_steady_load_stops_moving)
{
    // In these a context has one or two tasks, which tempts a policy to pass a worker to and fro.
    static const uint64_t few_tasks[] = {176, 282, 343, 531, 835, 1003};
    int restless = 0;
    for (const wattif_share_policy *const *policy = share_policies; *policy; policy++) {
        for (size_t turn = 0; turn < SEEDS + COUNT_OF(few_tasks); turn++) {
            uint64_t seed = turn < SEEDS ? turn : few_tasks[turn - SEEDS];
            struct world world;
            set_up(&world, (*policy)->name, seed);
            int still = 0;
            for (int i = 0; i < 1000 && still < 200; i++) {
                still = step(&world) ? 0 : still + 1;
            }
            wattif_share_entry last = {0};
            while (wattif_share_log(world.share, last.number, &last, 1)) {
            }
            if (still < 200 && !must_take_turns(&world)) {
                print_error("%s, seed %d, still moves: %s\n", world.policy, (int)seed, last.reason);
                restless++;
            }
            wattif_share_destroy(world.share);
        }
    }
    assert_int_equal(restless, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(owners_limits_and_fixed_workers_hold_and_nothing_starves),
        cmocka_unit_test(a_steady_load_stops_moving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
