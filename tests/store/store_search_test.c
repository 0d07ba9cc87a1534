// SPDX-License-Identifier: BSD-3-Clause
// Filters and a metric's rows, against a plain loop over the same runs.
#include "base/random.h"
#include "scratch.h"

enum { RUNS = 40 };
static const char *const words[] = {"a", "b", "c"};

static const char *any_word(struct random *random)
{
    return words[random_below(random, COUNT_OF(words))];
}

// Run i starts at second i + 1, but they are stored out of order.
static void make_runs(struct run runs[RUNS], struct random *random)
{
    for (size_t turn = 0; turn < RUNS; turn++) {
        size_t i = turn * 7 % RUNS;
        struct run *run = &runs[i];
        run_begin(run, "run");
        run->started_seconds = (double)i + 1;
        run->name = any_word(random);
        run->host = any_word(random);
        run->status = random_below(random, 5) ? RUN_OK : RUN_KILLED;
        run_set_pair(run, i % 2 ? &run->tags : &run->parameters, any_word(random),
                     any_word(random));
        run_measured(run, WHOLE_RUN, "energy_joules", random_below(random, 5) ? (double)i : NAN);
        run_measured(run, scope_of_host("a"), "energy_joules", -1);
        if (random_below(random, 4)) {
            run_set_fact(run, "", FACT_COVERS, any_word(random));
        }
        keep_merged(run);
    }
}

static const char *label_of(const struct run *run, const char *key)
{
    const char *text = strcmp(key, "host") == 0 ? run->host : pairs_find(&run->parameters, key);
    text = text ? text : pairs_find(&run->tags, key);
    return text ? text : "";
}

static bool matches(const struct run *run, const struct run_filter *filter)
{
    bool is_match = filter->name_count == 0;
    for (size_t i = 0; i < filter->name_count; i++) {
        is_match |= strcmp(run->name, filter->names[i]) == 0;
    }
    for (size_t i = 0; i < filter->where_count; i++) {
        is_match &= strcmp(label_of(run, filter->where[i].key), filter->where[i].text) == 0;
    }
    return is_match && run->started_seconds >= filter->since_seconds;
}

struct expected {
    const struct run *runs[RUNS];
    size_t next;
    const char *by;
};

// They are runs[next] to the last.
static struct expected expect(const struct run runs[RUNS], const struct run_filter *filter,
                              const char *by)
{
    struct expected expected = {.next = RUNS, .by = by};
    for (size_t i = RUNS; i-- > 0 && (!filter->newest || RUNS - expected.next < filter->newest);) {
        bool has_metric =
            runs[i].status == RUN_OK && !isnan(run_number(&runs[i], WHOLE_RUN, "energy_joules"));
        if (matches(&runs[i], filter) && (has_metric || !by)) {
            expected.runs[--expected.next] = &runs[i];
        }
    }
    return expected;
}

static void check_row(void *context, const struct metric_row *row)
{
    struct expected *expected = context;
    assert_true(expected->next < RUNS);
    const struct run *run = expected->runs[expected->next++];
    const char *covers = run_fact(run, "", FACT_COVERS);
    assert_string_equal(row->id, run->id);
    assert_string_equal(row->group, label_of(run, expected->by));
    assert_string_equal(row->covers, covers ? covers : "");
    assert_true(row->started_seconds == run->started_seconds &&
                row->number == run->started_seconds - 1);
}

TEST(random_filters_find_what_a_loop_finds)
{
    struct random random = random_stream(3, 0);
    struct run runs[RUNS] = {0};
    make_runs(runs, &random);
    struct store *store = open_without_warnings();
    size_t found = 0;
    for (int trial = 0; trial < 300; trial++) {
        const char *names[] = {any_word(&random), any_word(&random)};
        struct pair where[] = {{any_word(&random), any_word(&random)}, {"host", any_word(&random)}};
        struct run_filter filter = {names,
                                    random_below(&random, 3),
                                    where,
                                    random_below(&random, 3),
                                    random_below(&random, 2) * random_below(&random, RUNS),
                                    random_below(&random, 4)};
        run_ids ids = {0};
        wattif_error err;
        assert_ok(store_find(store, &filter, &ids, &err), &err);
        struct expected expected = expect(runs, &filter, NULL);
        assert_int_equal(ids.count, RUNS - expected.next);
        for (size_t i = 0; i < ids.count; i++) {
            assert_string_equal(ids.items[i].text, expected.runs[expected.next + i]->id);
        }
        found += ids.count;
        free(ids.items);

        expected = expect(runs, &filter, trial % 2 ? "host" : any_word(&random));
        assert_ok(
            store_metric(store, &filter, "energy_joules", expected.by, check_row, &expected, &err),
            &err);
        assert_int_equal(expected.next, RUNS);
    }
    assert_true(found > 300);
    store_close(store);
    for (size_t i = 0; i < RUNS; i++) {
        run_clear(&runs[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {STORE_TEST(random_filters_find_what_a_loop_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
