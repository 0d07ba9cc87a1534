// SPDX-License-Identifier: BSD-3-Clause
// `ispeed` against the recorded decisions of StarPU's original, and a model of it whose four bugs
// can be mended one by one: B1, an unmeasured first context stops every move; B2, a context at
// speed 0 is passed over; B3, the receiver's maximum is ignored; B4, the sender's minimum is.
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "share_rules/scene.h"
#include "support/check.h"

enum { B1 = 1, B2 = 2, B3 = 4, B4 = 8, ALL_MENDED = 15, MOST = 64 };

struct outcome {
    int to;
    uint64_t workers; // a bit for each id; none for no move
};

struct vector {
    struct scene *scene;
    int ids[MOST];
    struct outcome recorded;
};

static double number(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static struct vector read_vector(const json_t *line)
{
    struct vector vector = {.scene = scene_new()};
    const json_t *contexts = json_object_get(line, "contexts");
    for (size_t c = 0; c < json_array_size(contexts); c++) {
        const json_t *given = json_array_get(contexts, c);
        wattif_context_view *context = scene_context(vector.scene, 0, 1, 1);
        context->window_seconds = number(given, "window_s");
        context->options.worker_sample_work = number(given, "worker_sample_gflop");
        context->options.min_workers = (int)number(given, "min");
        context->options.max_workers = (int)number(given, "max");
        context->options.granularity = (int)number(given, "granularity");
        const json_t *workers = json_object_get(given, "workers");
        for (size_t w = 0; w < json_array_size(workers); w++) {
            const json_t *member = json_array_get(workers, w);
            vector.ids[vector.scene->worker_count] = (int)number(member, "id");
            wattif_worker_view *worker = scene_worker(vector.scene, CPU, (int)c);
            worker->window_work = number(member, "gflop");
            worker->priority = (int)number(member, "priority");
            worker->is_fixed = json_is_true(json_object_get(member, "fixed"));
            context->window_work += worker->window_work;
        }
    }
    const json_t *expected = json_object_get(line, "expect");
    const json_t *moved = json_object_get(expected, "workers");
    for (size_t i = 0; i < json_array_size(moved); i++) {
        vector.recorded.to = (int)number(expected, "to");
        vector.recorded.workers |= UINT64_C(1) << json_integer_value(json_array_get(moved, i));
    }
    return vector;
}

static int model_count(const struct scene *scene, int from, int mended)
{
    const wattif_context_options *options = &scene->contexts[from].options;
    int min = options->min_workers;
    int max = options->max_workers;
    int g = options->granularity;
    int n = scene_size(scene, from);
    int m = 0;
    for (int w = 0; w < scene->worker_count; w++) {
        m += scene->workers[w].owner == from && !scene->workers[w].is_fixed;
    }
    int k = n - m >= min ? m : n - min;
    if (m <= min && !(mended & B4)) {
        k = m;
    } else if (m > max) {
        k = (unsigned)(m - g) > (unsigned)max ? m : m - max;
    } else if (m > g) {
        k = n - g > min ? g : (mended & B4 ? n : m) - min;
    }
    k = lesser(n - k > max ? n - max : k, m);
    return mended & B4 ? lesser(k, n - min) : k;
}

static int model_receiver(const struct scene *scene, const double *speeds, int mended)
{
    if (isnan(speeds[0]) && !(mended & B1)) {
        return -1;
    }
    int to = -1;
    for (int c = 0; c < scene->context_count; c++) {
        bool is_full = scene_size(scene, c) >= scene->contexts[c].options.max_workers;
        if (!isnan(speeds[c]) && !(is_full && mended & B3) &&
            (to < 0 || speeds[c] < speeds[to] || (speeds[to] == 0 && !(mended & B2)))) {
            to = c;
        }
    }
    return to;
}

static struct outcome model(const struct vector *vector, int mended)
{
    const struct scene *scene = vector->scene;
    const struct outcome none = {0};
    double speeds[MOST] = {0};
    double lowest = INFINITY;
    int from = -1;
    for (int c = 0; c < scene->context_count; c++) {
        const wattif_context_view *context = &scene->contexts[c];
        double sample = scene_size(scene, c) * context->options.worker_sample_work;
        double work = context->window_work;
        speeds[c] = work >= sample ? work / context->window_seconds : NAN;
        lowest = fmin(lowest, speeds[c]);
        from = speeds[c] > (from < 0 ? 0 : speeds[from]) ? c : from;
    }
    int to = model_receiver(scene, speeds, mended);
    // A context that can take no worker opens no gap.
    if (from < 0 || to < 0 || to == from ||
        !(speeds[from] / (mended & B3 && mended & B2 ? speeds[to] : lowest) > 3)) {
        return none;
    }
    int count = model_count(scene, from, mended);
    if (mended & B3) {
        count = lesser(count, scene->contexts[to].options.max_workers - scene_size(scene, to));
    }
    struct outcome outcome = {.to = to};
    double moved_speed = 0;
    for (int i = 0; i < count; i++) {
        const wattif_worker_view *next = NULL;
        for (int w = 0; w < scene->worker_count; w++) {
            const wattif_worker_view *it = &scene->workers[w];
            if (it->owner == from && !it->is_fixed && !(outcome.workers >> vector->ids[w] & 1) &&
                (!next || it->priority < next->priority ||
                 (it->priority == next->priority && it->window_work < next->window_work))) {
                next = it;
            }
        }
        if (next) {
            outcome.workers |= UINT64_C(1) << vector->ids[next - scene->workers];
            moved_speed += fmax(next->window_work / scene->contexts[from].window_seconds, 1e-14);
        }
    }
    return count > 0 && speeds[to] + moved_speed <= speeds[from] - moved_speed ? outcome : none;
}

static struct outcome product(const struct vector *vector)
{
    struct outcome outcome = {0};
    int count = scene_step(vector->scene, &share_ispeed);
    for (int i = 0; i < count; i++) {
        assert_int_equal(vector->scene->moves[i].to, vector->scene->moves[0].to);
        outcome.to = vector->scene->moves[i].to;
        outcome.workers |= UINT64_C(1) << vector->ids[vector->scene->moves[i].worker];
    }
    return outcome;
}

static bool same(struct outcome a, struct outcome b)
{
    return a.to == b.to && a.workers == b.workers;
}

// The fewest bugs whose mending turns the recorded outcome into `mended`.
static int explain(const struct vector *vector, struct outcome mended)
{
    int best = ALL_MENDED;
    for (int bugs = 0; bugs < ALL_MENDED; bugs++) {
        if (same(model(vector, bugs), mended) &&
            __builtin_popcount(bugs) < __builtin_popcount(best)) {
            best = bugs;
        }
    }
    return best;
}

static const struct {
    const char *name;
    int bug;
    struct outcome right;
} BUGS[] = {
    {"bug-first-unmeasured", B1, {2, 1 << 2}},
    {"bug-zero-speed-first", B2, {0, 1 << 2}},
    {"bug-receiver-max", B3, {0}},
    {"bug-sender-min", B4, {0}},
    {"bug-sender-min-granularity", B4, {1, 1 << 2}},
};

static void check_vector(const json_t *line, int *differences)
{
    const char *name = json_string_value(json_object_get(line, "name"));
    struct vector vector = read_vector(line);
    struct outcome mended = model(&vector, ALL_MENDED);
    int bugs = explain(&vector, mended);
    if (!same(model(&vector, 0), vector.recorded)) {
        fail_msg("%s: the model with all its bugs is not the original", name);
    }
    if (!same(product(&vector), mended)) {
        fail_msg("%s: ispeed differs by more than B1 to B4", name);
    }
    if (bugs) {
        print_message("%s differs by%s%s%s%s\n", name, bugs & B1 ? " B1" : "",
                      bugs & B2 ? " B2" : "", bugs & B3 ? " B3" : "", bugs & B4 ? " B4" : "");
    }
    for (size_t i = 0; i < sizeof BUGS / sizeof *BUGS; i++) {
        if (strcmp(name, BUGS[i].name) == 0) {
            assert_int_equal(bugs, BUGS[i].bug);
            assert_true(same(mended, BUGS[i].right));
            ++*differences;
            return;
        }
    }
    assert_true(bugs == 0 || strncmp(name, "random-", 7) == 0);
}

static FILE *vectors;

TEST(every_vector_matches_or_a_bug_explains_it)
{
    char *text = NULL;
    size_t capacity = 0;
    int count = 0;
    int differences = 0;
    for (; getline(&text, &capacity, vectors) > 0; count++) {
        json_t *line = json_loads(text, 0, NULL);
        assert_non_null(line);
        check_vector(line, &differences);
        json_decref(line);
    }
    free(text);
    assert_int_equal(count, 217);
    assert_int_equal(differences, 5);
}

int main(void)
{
    char path[4096];
    const char *shared = getenv("SHARED");
    snprintf(path, sizeof path, "%s/share/ispeed_vectors.jsonl", shared ? shared : ".");
    vectors = fopen(path, "re");
    if (!vectors) {
        printf("skipped: the public test files are absent (%s)\n", path);
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_vector_matches_or_a_bug_explains_it)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fclose(vectors);
    return failures;
}
