// SPDX-License-Identifier: BSD-3-Clause
// Reads and checks a scenario file.
#include "cli/share/scenario.h"

#include <string.h>

#include "base/settings.h"
#include "campaign/sweep/document.h"

enum { CPU = WATTIF_WORKER_CPU, GPU = WATTIF_WORKER_GPU, KINDS = WATTIF_WORKER_KINDS };
enum { MOST_TASKS = 20000000, DEFAULT_TASKS = 1000 };

static const char *const kind_keys[KINDS] = {[CPU] = "cpu", [GPU] = "gpu"};

// A context takes the keys of a phase too, as the defaults of its phases.
enum { WORK, TASKS, TASK_WORK, SPREAD, SPEED, SERIAL, SATURATION, PHASE_KEYS };
enum { NAME = PHASE_KEYS, ARRIVAL, MIN, MAX, GRANULARITY, DECLARED, PHASES, CONTEXT_KEYS };
static const char *const keys[CONTEXT_KEYS] = {
    "work", "tasks",   "task_work",   "spread",      "speed",       "serial",        "saturation",
    "name", "arrival", "min_workers", "max_workers", "granularity", "declare_total", "phases",
};

// Reads a value if it is given and nothing has failed yet.
static void read_value(const struct entry *entry, struct setting setting, void *out,
                       wattif_status *status, wattif_error *err)
{
    const char *text = NULL;
    if (*status == WATTIF_OK) {
        *status = entry_text(entry, &text, err);
    }
    if (text) {
        setting.key = entry->key;
        *status = entry_blame(entry, setting_parse(&setting, out, text, err), err);
    }
}

static struct setting quantity(enum unit unit, double least, double most)
{
    return (struct setting){.type = SETTING_QUANTITY, .unit = unit, .least = least, .most = most};
}

static void read_count(const struct entry *entry, int least, int most, int *out,
                       wattif_status *status, wattif_error *err)
{
    if (*status == WATTIF_OK) {
        *status = entry_count(entry, least, most, out, err);
    }
}

// "8" is short for "{cpu: 8}".
static wattif_status sort_kinds(const struct entry *entry, const struct entry **found,
                                wattif_error *err)
{
    found[CPU] = entry;
    found[GPU] = NULL;
    return !entry || entry->text ? WATTIF_OK : entry_sort(entry, kind_keys, KINDS, found, err);
}

static wattif_status read_phase(const struct entry *place, const struct entry *const *found,
                                scenario_phase *phase, wattif_error *err)
{
    if (!found[WORK]) {
        return entry_error(place, err, "the work is missing; add a line such as 'work: 500'");
    }
    if (found[TASKS] && found[TASK_WORK]) {
        return entry_error(found[TASK_WORK], err, "give tasks or task_work, not both");
    }
    *phase = (scenario_phase){.tasks = DEFAULT_TASKS, .speeds[CPU] = found[SPEED] ? 0 : 1};
    const struct setting amount = quantity(UNIT_NONE, 1e-9, 1e24);
    const struct entry *speeds[KINDS];
    double task_work = 0;
    wattif_status status = sort_kinds(found[SPEED], speeds, err);
    for (int kind = 0; kind < KINDS; kind++) {
        read_value(speeds[kind], amount, &phase->speeds[kind], &status, err);
    }
    read_value(found[WORK], amount, &phase->work, &status, err);
    read_value(found[TASK_WORK], amount, &task_work, &status, err);
    read_count(found[TASKS], 1, MOST_TASKS, &phase->tasks, &status, err);
    read_value(found[SPREAD], quantity(UNIT_SHARE, 0, 0.99), &phase->spread, &status, err);
    read_value(found[SERIAL], quantity(UNIT_SHARE, 0, 1), &phase->serial, &status, err);
    read_value(found[SATURATION], quantity(UNIT_NONE, 1, 1e6), &phase->saturation, &status, err);
    if (task_work > 0) {
        phase->tasks = (int)fmin(MOST_TASKS + 1, fmax(1, round(phase->work / task_work)));
    }
    return status;
}

static wattif_status read_phases(const struct entry *place, const struct entry *const *defaults,
                                 scenario_context *context, wattif_error *err)
{
    size_t count = entry_item_count(defaults[PHASES]);
    if (count > SCENARIO_MOST_PHASES) {
        return entry_error(defaults[PHASES], err, "a context may have %d phases at most",
                           SCENARIO_MOST_PHASES);
    }
    context->phase_count = count ? (int)count : 1;
    wattif_status status = count ? WATTIF_OK : read_phase(place, defaults, context->phases, err);
    for (size_t p = 0; p < count && status == WATTIF_OK; p++) {
        const struct entry *item = entry_item(defaults[PHASES], p);
        const struct entry *found[PHASE_KEYS];
        status = entry_sort(item, keys, PHASE_KEYS, found, err);
        bool has_size = found[TASKS] || found[TASK_WORK];
        for (int key = 0; key < PHASE_KEYS; key++) {
            if (!found[key] && !(has_size && (key == TASKS || key == TASK_WORK))) {
                found[key] = defaults[key];
            }
        }
        status = status == WATTIF_OK ? read_phase(item, found, &context->phases[p], err) : status;
        for (int kind = 0; kind < KINDS && status == WATTIF_OK; kind++) {
            if ((context->phases[p].speeds[kind] > 0) != (context->phases[0].speeds[kind] > 0)) {
                return entry_error(item, err,
                                   "give a %s speed in all of a context's phases or none",
                                   kind_keys[kind]);
            }
        }
    }
    return status;
}

static wattif_status check_context(const struct entry *place, const share_scenario *scenario,
                                   const scenario_context *context, wattif_error *err)
{
    int suitable = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        suitable += context->phases[0].speeds[kind] > 0 ? scenario->workers[kind] : 0;
    }
    if (suitable == 0) {
        return entry_error(place, err,
                           "no worker can run %s; give it a speed for a kind that exists",
                           context->name);
    }
    if (context->max_workers > 0 && context->min_workers > context->max_workers) {
        return entry_error(place, err, "min_workers is above max_workers; lower it");
    }
    int reserved = 0;
    long tasks = 0;
    for (const scenario_context *other = scenario->contexts; other <= context; other++) {
        if (other < context && strcmp(other->name, context->name) == 0) {
            return entry_error(place, err, "two contexts are named %s; rename one", other->name);
        }
        reserved += other->min_workers;
        for (int p = 0; p < other->phase_count; p++) {
            tasks += other->phases[p].tasks;
        }
    }
    if (context->min_workers > suitable ||
        reserved > scenario->workers[CPU] + scenario->workers[GPU]) {
        return entry_error(place, err, "there are too few workers for min_workers; lower it");
    }
    if (tasks > MOST_TASKS) {
        return entry_error(place, err, "a file may have %s tasks at most; make them larger",
                           format_count(MOST_TASKS).text);
    }
    return WATTIF_OK;
}

static wattif_status read_context(const struct entry *entry, share_scenario *scenario,
                                  wattif_error *err)
{
    scenario_context *context = &scenario->contexts[scenario->context_count++];
    const struct entry *found[CONTEXT_KEYS];
    struct label number = label_format("context%d", scenario->context_count - 1);
    const char *name = number.text;
    wattif_status status = entry_sort(entry, keys, CONTEXT_KEYS, found, err);
    status = status == WATTIF_OK ? entry_text(found[NAME], &name, err) : status;
    if (strlen(name) >= sizeof context->name) {
        return entry_error(entry, err, "a name may have %zu bytes at most",
                           sizeof context->name - 1);
    }
    memcpy(context->name, name, strlen(name) + 1);
    context->declares_total = true;
    read_value(found[DECLARED], (struct setting){.type = SETTING_SWITCH}, &context->declares_total,
               &status, err);
    read_value(found[ARRIVAL], quantity(UNIT_SECONDS, 0, 1e9), &context->arrival_seconds, &status,
               err);
    read_count(found[MIN], 0, WATTIF_MOST_WORKERS, &context->min_workers, &status, err);
    read_count(found[MAX], 1, WATTIF_MOST_WORKERS, &context->max_workers, &status, err);
    read_count(found[GRANULARITY], 1, WATTIF_MOST_WORKERS, &context->granularity, &status, err);
    status = status == WATTIF_OK ? read_phases(entry, found, context, err) : status;
    return status == WATTIF_OK ? check_context(entry, scenario, context, err) : status;
}

static wattif_status read_root(const struct entry *root, share_scenario *scenario,
                               wattif_error *err)
{
    enum { VERSION, WORKERS, PERIOD, CONTEXTS, ROOT_KEYS };
    static const char *const root_keys[ROOT_KEYS] = {"version", "workers", "period", "contexts"};
    const struct entry *found[ROOT_KEYS];
    const struct entry *workers[KINDS] = {0};
    wattif_status status = document_check_version(root, err);
    status = status == WATTIF_OK ? entry_sort(root, root_keys, ROOT_KEYS, found, err) : status;
    if (status != WATTIF_OK) {
        return status;
    }
    status = sort_kinds(found[WORKERS], workers, err);
    for (int kind = 0; kind < KINDS; kind++) {
        read_count(workers[kind], 0, WATTIF_MOST_WORKERS, &scenario->workers[kind], &status, err);
    }
    scenario->period_seconds = 0.01;
    read_value(found[PERIOD], quantity(UNIT_SECONDS, 1e-6, 3600), &scenario->period_seconds,
               &status, err);
    int total = scenario->workers[CPU] + scenario->workers[GPU];
    if (status == WATTIF_OK && (total < 1 || total > WATTIF_MOST_WORKERS)) {
        return entry_error(found[WORKERS] ? found[WORKERS] : root, err,
                           "give 1 to %d workers in all, as in 'workers: {cpu: 32, gpu: 2}'",
                           WATTIF_MOST_WORKERS);
    }
    size_t count = entry_item_count(found[CONTEXTS]);
    if (status == WATTIF_OK && (count < 1 || count > WATTIF_MOST_CONTEXTS)) {
        return entry_error(found[CONTEXTS] ? found[CONTEXTS] : root, err,
                           "give 1 to %d contexts, as in 'contexts: [{work: 500}, {work: 80}]'",
                           WATTIF_MOST_CONTEXTS);
    }
    for (size_t c = 0; c < count && status == WATTIF_OK; c++) {
        status = read_context(entry_item(found[CONTEXTS], c), scenario, err);
    }
    return status;
}

wattif_status share_scenario_read(const char *path, share_scenario *scenario, wattif_error *err)
{
    struct entry root = {0};
    wattif_status status = document_read(path, &root, err);
    status = status == WATTIF_OK ? read_root(&root, scenario, err) : status;
    entry_clear(&root);
    return status;
}
