// SPDX-License-Identifier: BSD-3-Clause
// Seeded random runs with hostile texts come back the same from JSON text and from the store.
#include <float.h>

#include "base/random.h"
#include "scratch.h"
#include "store/run_json.h"
#include "store/utf8.h"

static const char *const texts[] = {
    "plain",
    "'; DROP TABLE run; --",
    "\"\\",
    "a\nb\r\tc",
    "\x1b[2J\x7f\xc2\x9b",
    "%s%n",
    "größe 日本 😀",
    "=1+1",
    "a, b",
    " ",
    "007",
    "1.0",
    "1e3",
    "-0",
    "0.1",
    "12",
    "9007199254740993",
    "1e999",
    "null",
    "}{",
    "",
};

static const char *any_text(struct random *random)
{
    return texts[random_below(random, COUNT_OF(texts))];
}

static double any_number(struct random *random)
{
    static const double edges[] = {0, 0.1, -1, 0x1p53 + 2, 0x1p63, -0x1p63, DBL_MAX, 5e-324, NAN};
    uint64_t bits = random_next(random);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return bits % 2 && isfinite(number) ? number : edges[random_below(random, COUNT_OF(edges))];
}

static struct scope any_scope(struct random *random)
{
    struct scope scope = WHOLE_RUN;
    if (random_below(random, 3)) {
        scope.host = any_text(random);
        scope.rank = (int32_t)random_below(random, 3) - 1;
        scope.thread = (int32_t)random_below(random, 3) - 1;
        scope.kind = (enum part_kind)random_below(random, PART_KINDS);
        scope.part = scope.kind == PART_WHOLE ? "" : any_text(random);
    }
    return scope;
}

static void fill_randomly(struct run *run, uint64_t seed)
{
    struct random stream = random_stream(seed, 0);
    struct random *random = &stream;
    run_begin(run, any_text(random));
    run->name = any_text(random);
    run->trace = any_text(random);
    run->status = (enum run_status)random_below(random, RUN_STATUSES);
    run->exit_status = (int)random_below(random, 256);
    for (uint32_t left = random_below(random, 30); left > 0; left--) {
        run_add_word(run, any_text(random));
        run_set_pair(run, &run->tags, any_text(random), any_text(random));
        run_set_pair(run, &run->parameters, any_text(random), any_text(random));
        run_set_fact(run, any_text(random), any_text(random), any_text(random));
        notes_add(&run->notes, "%s", any_text(random));
        run_put(run, (struct value){any_scope(random), any_text(random), any_number(random),
                                    (enum source)random_below(random, SOURCES), any_text(random)});
        run_add_span(run, (struct span){any_scope(random), any_number(random), any_number(random)});
        struct point points[3];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i] = (struct point){any_number(random), any_number(random), any_number(random)};
        }
        run_add_series(run, any_text(random), any_text(random), any_text(random), points,
                       random_below(random, 4));
    }
}

static void assert_same_number(double a, double b)
{
    assert_true(a == b || (isnan(a) && isnan(b)));
}

static void assert_same_pairs(const pairs *a, const pairs *b)
{
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++) {
        assert_string_equal(a->items[i].key, b->items[i].key);
        assert_string_equal(a->items[i].text, b->items[i].text);
    }
}

static void assert_same_timelines(const struct run *a, const struct run *b)
{
    assert_int_equal(a->series.count, b->series.count);
    for (size_t i = 0; i < a->series.count; i++) {
        const struct run_series *x = &a->series.items[i];
        const struct run_series *y = &b->series.items[i];
        assert_string_equal(x->host, y->host);
        assert_string_equal(x->device, y->device);
        assert_string_equal(x->name, y->name);
        assert_int_equal(x->points.count, y->points.count);
        for (size_t j = 0; j < x->points.count; j++) {
            assert_same_number(x->points.items[j].seconds, y->points.items[j].seconds);
            assert_same_number(x->points.items[j].mean, y->points.items[j].mean);
            assert_same_number(x->points.items[j].peak, y->points.items[j].peak);
        }
    }
    assert_int_equal(a->spans.count, b->spans.count);
    for (size_t i = 0; i < a->spans.count; i++) {
        struct span x = a->spans.items[i];
        struct span y = b->spans.items[i];
        assert_string_equal(x.scope.host, y.scope.host);
        assert_string_equal(x.scope.part, y.scope.part);
        assert_true(x.scope.rank == y.scope.rank && x.scope.thread == y.scope.thread &&
                    x.scope.kind == y.scope.kind);
        assert_same_number(x.start_seconds, y.start_seconds);
        assert_same_number(x.end_seconds, y.end_seconds);
    }
}

static void assert_same_run(const struct run *a, const struct run *b)
{
    const char *labels[][2] = {{a->id, b->id},     {a->batch, b->batch}, {a->kind, b->kind},
                               {a->name, b->name}, {a->host, b->host},   {a->trace, b->trace}};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        assert_string_equal(labels[i][0], labels[i][1]);
    }
    assert_true(a->started_seconds == b->started_seconds && a->status == b->status &&
                a->exit_status == b->exit_status);
    assert_same_pairs(&a->tags, &b->tags);
    assert_same_pairs(&a->parameters, &b->parameters);
    assert_int_equal(a->command.count, b->command.count);
    for (size_t i = 0; i < a->command.count; i++) {
        assert_string_equal(a->command.items[i], b->command.items[i]);
    }
    assert_int_equal(a->notes.lines.count, b->notes.lines.count);
    for (size_t i = 0; i < a->notes.lines.count; i++) {
        assert_string_equal(a->notes.lines.items[i], b->notes.lines.items[i]);
    }
    assert_int_equal(a->facts.count, b->facts.count);
    for (size_t i = 0; i < a->facts.count; i++) {
        struct fact fact = a->facts.items[i];
        assert_string_equal(run_fact(b, fact.host, fact.key), fact.text);
    }
    assert_int_equal(a->values.count, b->values.count);
    for (size_t i = 0; i < a->values.count; i++) {
        struct value value = a->values.items[i];
        const struct value *found = run_find(b, value.scope, value.name);
        assert_non_null(found);
        assert_same_number(found->number, value.number);
        assert_int_equal(found->source, value.source);
        assert_string_equal(found->note, value.note);
    }
    assert_same_timelines(a, b);
}

TEST(runs_come_back_from_json_text)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct run run = {0};
        fill_randomly(&run, seed);
        char *text = NULL;
        size_t size = 0;
        FILE *file = open_memstream(&text, &size);
        json_t *written = run_to_json(&run);
        json_write(file, written, seed % 2 ? JSON_ONE_LINE : 0);
        fclose(file);
        assert_null(strpbrk(text, "\x1b\x7f\r"));
        json_t *parsed = json_loads(text, 0, NULL);
        assert_true(json_equal(parsed, written));
        struct run copy = {0};
        wattif_error err;
        assert_ok(run_from_json(parsed, &copy, &err), &err);
        assert_same_run(&run, &copy);
        json_decref(written);
        json_decref(parsed);
        free(text);
        run_clear(&run);
        run_clear(&copy);
    }
}

TEST(runs_come_back_from_the_store_and_its_inbox)
{
    enum { RUNS = 30 };
    struct run runs[RUNS] = {0};
    wattif_error err;
    for (size_t i = 0; i < RUNS; i++) {
        fill_randomly(&runs[i], 1000 + i);
        if (i == RUNS / 2) {
            setenv("PBS_JOBID", "1", 1);
        }
        struct store_receipt receipt;
        assert_ok(store_keep(scratch_store.text, &runs[i], &receipt, &err), &err);
        assert_int_equal(receipt.is_merged, i < RUNS / 2);
    }
    struct store *store = open_without_warnings();
    for (size_t i = 0; i < RUNS; i++) {
        struct run copy = {0};
        assert_ok(store_load(store, runs[i].id, DETAIL_ALL, &copy, &err), &err);
        assert_same_run(&runs[i], &copy);
        run_clear(&copy);
        run_clear(&runs[i]);
    }
    store_close(store);
}

TEST(a_parameter_is_a_number_only_if_its_text_survives)
{
    static const char *const numbers[] = {"0", "-12", "0.1", "1.0", "2.5e-07"};
    static const char *const others[] = {"007", "1.10", "1e3", "-0", " 1", "9007199254740993", ""};
    for (size_t i = 0; i < COUNT_OF(numbers) + COUNT_OF(others); i++) {
        bool is_number = i < COUNT_OF(numbers);
        json_t *value = parameter_to_json(is_number ? numbers[i] : others[i - COUNT_OF(numbers)]);
        assert_int_equal(json_is_number(value), is_number);
        json_decref(value);
    }
}

TEST(utf8_is_what_jansson_takes_it_to_be)
{
    static const unsigned char bytes[] = {'a',  0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2,
                                          0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff, 0};
    struct random random = random_stream(1, 0);
    for (int i = 0; i < 100000; i++) {
        char text[5] = {0};
        for (size_t j = 0; j < 4; j++) {
            text[j] = (char)bytes[random_below(&random, COUNT_OF(bytes))];
        }
        json_t *string = json_string(text);
        assert_int_equal(utf8_is_valid(text), string != NULL);
        char *mended = utf8_mended(text);
        assert_true(utf8_is_valid(mended) && strlen(mended) == strlen(text));
        free(mended);
        json_decref(string);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_come_back_from_json_text),
        STORE_TEST(runs_come_back_from_the_store_and_its_inbox),
        cmocka_unit_test(a_parameter_is_a_number_only_if_its_text_survives),
        cmocka_unit_test(utf8_is_what_jansson_takes_it_to_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
