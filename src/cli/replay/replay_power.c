// SPDX-License-Identifier: BSD-3-Clause
// Finds the runs that a power model is fitted to, and enters the fit in machines.
#include "cli/replay/replay_power.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "campaign/stored_runs.h"
#include "cli/output.h"
#include "network/machine_power.h"
#include "workload/patterns/pattern.h"

static const double POOR_FIT = 0.1;

static const struct fitted_setting {
    const char *key;
    size_t offset;
} fitted_settings[POWER_FITTED_SETTINGS] = {
    {"power.node", offsetof(struct power_fit, node_watts)},
    {"power.core", offsetof(struct power_fit, core_watts)},
    {"power.core_waiting", offsetof(struct power_fit, waiting_watts)},
    {"power.exponent", offsetof(struct power_fit, exponent)},
    {"node.nominal_frequency", offsetof(struct power_fit, nominal_hertz)},
    {"node.frequency_share", offsetof(struct power_fit, clocked_share)},
};

static double fitted_value(const struct replay_power *power, size_t index)
{
    const void *field = (const char *)&power->model.fit + fitted_settings[index].offset;
    return *(const double *)field;
}

// A name means all its executed runs, and `last` the newest of any name.
static wattif_status load_runs(struct store *store, const char *word, runs *list, wattif_error *err)
{
    static const struct pair executed = {"kind", "run"};
    struct run_filter filter = {&word, strcmp(word, "last") != 0, &executed, 1,
                                .newest = POWER_MOST_SAMPLES};
    run_ids ids = {0};
    wattif_status status = store_find(store, &filter, &ids, err);
    if (status == WATTIF_OK && ids.count == 0) {
        status = store_resolve(store, word, &ids, err);
    }
    if (status == WATTIF_OK && !ARRAY_RESERVE(*list, ids.count)) {
        status = error_no_memory(err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        struct run *run = &list->items[list->count++];
        status = store_load(store, ids.items[i].text, DETAIL_SUMMARY, run, err);
        // Only the hosts' facts tell which clock held, and whether a knob failed.
        if (status == WATTIF_OK && power_run_is_usable(run)) {
            run_clear(run);
            status = store_load(store, ids.items[i].text, DETAIL_VALUES, run, err);
        }
    }
    free(ids.items);
    return status;
}

// Zeroed but for the clock, there is none.
struct traced_run {
    struct label name;
    double hertz;
    uint32_t cores_per_rank;
    bool has_energy;
};

static bool may_be_run(const char *word)
{
    return access(word, F_OK) != 0 && !pattern_is_meant(word);
}

// A workload that cannot be found is reported when it is loaded.
static struct traced_run find_traced(struct store *store, const char *word)
{
    struct traced_run traced = {.hertz = NAN};
    runs list = {0};
    struct run run = {0};
    wattif_error ignored;
    size_t left = load_runs(store, word, &list, &ignored) == WATTIF_OK ? list.count : 0;
    while (left > 0 && !*list.items[left - 1].trace) {
        left--;
    }
    if (left > 0 &&
        store_load(store, list.items[left - 1].id, DETAIL_VALUES, &run, &ignored) == WATTIF_OK) {
        double cores = run_number(&run, WHOLE_RUN, "cpu_seconds") /
                       run_number(&run, WHOLE_RUN, "wall_seconds") /
                       run_number(&run, WHOLE_RUN, "ranks");
        traced =
            (struct traced_run){label_format("%s", run.name), power_run_hertz(&run),
                                isfinite(cores) ? (uint32_t)fmin(fmax(round(cores), 1), 4096) : 0,
                                run_number(&run, WHOLE_RUN, "energy_joules") > 0};
    }
    run_clear(&run);
    runs_clear(&list);
    return traced;
}

static wattif_status fit_runs(struct store *store, const char *word, double hertz,
                              struct replay_power *out, struct notes *notes, wattif_error *err)
{
    runs list = {0};
    out->name = label_format("%s", word);
    wattif_status status = load_runs(store, word, &list, err);
    if (status == WATTIF_OK && list.count > 0 && strcmp(word, "last") == 0) {
        out->name = label_format("%s", list.items[list.count - 1].name);
        runs_clear(&list);
        list = (runs){0};
        status = load_runs(store, out->name.text, &list, err);
    }
    if (status == WATTIF_OK && !power_model_fit(&list, hertz, &out->model, notes) &&
        out->was_asked_for) {
        status = error_set(err, WATTIF_EINPUT,
                           "no run of '%.80s' ended well with a measured energy and no knob but "
                           "cpu.frequency; 'wattif doctor' says which meters work here",
                           out->name.text);
    }
    if (out->model.fit.rms_error > POOR_FIT) {
        notes_add(notes,
                  "the power model fits the runs of %s only to %.0f%%; they may be of different "
                  "programs or kinds of host",
                  out->name.text, 100 * out->model.fit.rms_error);
    }
    runs_clear(&list);
    return status;
}

wattif_status replay_power_load(const char *word, char *const *workloads, struct replay_power *out,
                                struct notes *notes, wattif_error *err)
{
    while (*workloads && !may_be_run(*workloads)) {
        workloads++;
    }
    if (word ? strcasecmp(word, "none") == 0 : !*workloads) {
        return WATTIF_OK;
    }
    struct store *store = NULL;
    wattif_status status = store_open(store_path().text, &store, notes, err);
    struct traced_run traced = {.hertz = NAN};
    if (status == WATTIF_OK && *workloads) {
        traced = find_traced(store, *workloads);
    }
    out->was_asked_for = word != NULL;
    out->cores_per_rank = traced.cores_per_rank;
    if (status == WATTIF_OK && (word || traced.has_energy)) {
        status = fit_runs(store, word ? word : traced.name.text, traced.hertz, out, notes, err);
    }
    store_close(store);
    if (status != WATTIF_OK && word) {
        error_prefix(err, "--power: ");
    }
    return word ? status : WATTIF_OK;
}

bool replay_power_apply(const struct replay_power *power, struct machine *machine)
{
    if (power->model.runs == 0 || (machine_has_node_power(machine) && !power->was_asked_for)) {
        return false;
    }
    // The figures hold only together, so none of the machine's own stays among them.
    machine->power.core_watts = machine->power.waiting_watts = NAN;
    machine->power.exponent = POWER_USUAL_EXPONENT;
    machine->power.cores_per_rank = count_or(power->cores_per_rank, machine->power.cores_per_rank);
    for (size_t i = 0; i < POWER_FITTED_SETTINGS; i++) {
        const struct setting *setting = NULL;
        wattif_error ignored;
        // By way of text, so that they are the rounded figures that are printed.
        if (!isnan(fitted_value(power, i)) &&
            settings_find(&machine_settings, fitted_settings[i].key, &setting, &ignored) ==
                WATTIF_OK) {
            setting_parse(setting, machine,
                          format_quantity(fitted_value(power, i), setting->unit).text, &ignored);
        }
    }
    return true;
}

size_t replay_power_undetermined(const struct replay_power *power,
                                 const char *keys[POWER_FITTED_SETTINGS])
{
    size_t count = 0;
    for (size_t i = 0; i < POWER_FITTED_SETTINGS; i++) {
        if (isnan(fitted_value(power, i))) {
            keys[count++] = fitted_settings[i].key;
        }
    }
    return count;
}

void replay_power_describe(const struct replay_power *power, const char *indent, FILE *file)
{
    const struct power_model *model = &power->model;
    const struct power_fit *fit = &model->fit;
    struct label clocks = {""};
    if (fit->least_hertz < fit->most_hertz) {
        clocks = label_format(" at %s to %s", format_quantity(fit->least_hertz, UNIT_HERTZ).text,
                              format_quantity(fit->most_hertz, UNIT_HERTZ).text);
    }
    struct label error = isnan(fit->rms_error)
                             ? label_format("too few to tell the error")
                             : label_format("error %.1f%%, at worst %.1f%%", 100 * fit->rms_error,
                                            100 * fit->worst_error);
    write_line(file, "%sfitted to %zu run%s of %s%s; %s", indent, model->runs, plural(model->runs),
               power->name.text, clocks.text, error.text);
    write_line(file, "%sthe meters covered %s%s", indent, model->covers.text,
               model->is_shared ? ", shared with other jobs" : "");
    const char *keys[POWER_FITTED_SETTINGS];
    size_t count = replay_power_undetermined(power, keys);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%s%s%s%s", i ? "" : indent, i ? ", " : "the runs do not determine ", keys[i],
                i + 1 == count ? "\n" : "");
    }
}
