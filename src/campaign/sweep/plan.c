// SPDX-License-Identifier: BSD-3-Clause
// Keeps a plan in its file, and numbers its tasks.
#include "campaign/sweep/plan.h"

#include <string.h>

#include "base/bijection.h"

wattif_status plan_adopt(struct plan *plan, json_t *json, wattif_error *err)
{
    *plan = (struct plan){.json = json};
    int version = 0;
    if (json_unpack(json, "{si ss ss ss ss ss ss si si si si sb so so so}", "version", &version,
                    "name", &plan->name, "source", &plan->source, "directory", &plan->directory,
                    "metric", &plan->metric, "prologue", &plan->prologue, "epilogue",
                    &plan->epilogue, "repeat", &plan->repeat, "retries", &plan->retries, "warmup",
                    &plan->warmup, "seed", &plan->seed, "by_host", &plan->is_by_host, "system",
                    &plan->system, "hosts", &plan->hosts, "points", &plan->points) != 0 ||
        version != 1 || plan->repeat < 1 || json_array_size(plan->points) == 0 ||
        plan_task_count(plan) > PLAN_MOST_RUNS) {
        return error_set(err, WATTIF_ESYSTEM, "the plan is damaged, or from a newer wattif");
    }
    return WATTIF_OK;
}

void plan_clear(struct plan *plan)
{
    json_decref(plan->json);
    *plan = (struct plan){0};
}

wattif_status plan_load(const char *folder, struct plan *plan, wattif_error *err)
{
    struct path path = path_join(folder, "plan.json");
    wattif_status status = plan_adopt(plan, json_load_file(path.text, 0, NULL), err);
    if (status != WATTIF_OK) {
        error_prefix(err, "cannot read %s: ", path.text);
        error_append(err, "; remove its folder to start afresh");
    }
    return status;
}

wattif_status plan_save(const char *folder, const struct plan *plan, wattif_error *err)
{
    return json_save(path_join(folder, "plan.json").text, plan->json, err);
}

bool plan_is_tuning(const struct plan *plan)
{
    return json_object_get(plan->json, "tuning") != NULL;
}

static bool agree_on(const json_t *a, const json_t *b, const char *const *keys)
{
    for (; *keys; keys++) {
        if (json_hash(json_object_get(a, *keys)) != json_hash(json_object_get(b, *keys))) {
            return false;
        }
    }
    return true;
}

bool plan_matches(const struct plan *a, const struct plan *b)
{
    static const char *const of_plan[] = {"directory", "prologue", "epilogue", "repeat",
                                          "warmup",    "seed",     "tuning",   NULL};
    static const char *const of_system[] = {"scheduler", "partition", "modules", "setup", NULL};
    static const char *const of_point[] = {"command", "options", "environment", NULL};
    static const char *const of_resources[] = {"nodes", "tasks",      "tasks_per_node", "cpus",
                                               "gpus",  "constraint", "exclusive",      NULL};
    bool matches = a->is_by_host == b->is_by_host && agree_on(a->json, b->json, of_plan) &&
                   agree_on(a->system, b->system, of_system) &&
                   json_array_size(a->points) == json_array_size(b->points);
    for (size_t i = 0; matches && i < json_array_size(a->points); i++) {
        const json_t *left = json_array_get(a->points, i);
        const json_t *right = json_array_get(b->points, i);
        matches = agree_on(left, right, of_point) &&
                  agree_on(json_object_get(left, "resources"), json_object_get(right, "resources"),
                           of_resources);
    }
    return matches;
}

static size_t round_size(const struct plan *plan)
{
    return json_array_size(plan->points) * MAX(json_array_size(plan->hosts), 1);
}

size_t plan_task_count(const struct plan *plan)
{
    return round_size(plan) * (size_t)plan->repeat;
}

struct task plan_task(const struct plan *plan, size_t number)
{
    size_t size = round_size(plan);
    size_t points = json_array_size(plan->points);
    struct bijection order = bijection_make(size, ((uint64_t)plan->seed << 32) + number / size);
    size_t cell = bijection_apply(&order, number % size);
    return (struct task){.point = json_array_get(plan->points, cell % points),
                         .point_index = cell % points,
                         .host_index = cell / points,
                         .host = text_at(plan->hosts, cell / points),
                         .repetition = number / size};
}

int task_executions(const struct plan *plan, struct task task)
{
    return 1 + (task.repetition == 0 ? plan->warmup : 0);
}

struct label task_describe(const struct plan *plan, struct task task)
{
    struct label label = {""};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(json_object_get(task.point, "parameters"), key, value)
    {
        label_append(&label, "%s%s=%.40s", *label.text ? " " : "", key, json_string_value(value));
    }
    if (*text_of(task.point, "noise")) {
        label_append(&label, "%snoise=%.40s", *label.text ? " " : "", text_of(task.point, "noise"));
    }
    if (!*label.text) {
        label = label_format("%s", plan->name);
    }
    if (*task.host) {
        label_append(&label, " on %s", task.host);
    }
    if (plan->repeat > 1) {
        label_append(&label, ", repetition %zu", task.repetition + 1);
    }
    return label;
}
