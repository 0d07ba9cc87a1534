// SPDX-License-Identifier: BSD-3-Clause
// Gives each replay its clocks, prices it, and writes the plan and the fitted machine.
#include "cli/replay/replay_energy.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/target.h"
#include "network/machine_power.h"
#include "replay/clock_file.h"

static bool has_power(const struct machine *machine)
{
    return machine_has_node_power(machine) || machine_has_network_power(machine);
}

wattif_status replay_energy_fit(struct replay_energy *energy, const char *word,
                                char *const *workloads, struct what_ifs *table, struct notes *notes,
                                wattif_error *err)
{
    size_t machines = MIN(table->machines.count, WHAT_IF_MOST);
    bool is_wanted = word != NULL;
    for (size_t i = 0; i < machines; i++) {
        is_wanted |= !machine_has_node_power(&table->machines.items[i]);
    }
    wattif_status status =
        is_wanted ? replay_power_load(word, workloads, &energy->power, notes, err) : WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < machines; i++) {
        energy->is_fitted[i] = replay_power_apply(&energy->power, &table->machines.items[i]);
    }
    return status;
}

static const char *conflict_of(const struct replay_energy *energy,
                               const struct replay_request *request, size_t rows)
{
    if (energy->plans_clocks && energy->clocks_path) {
        return "--plan-clocks makes a plan and --clocks replays one; give one of them";
    }
    if (energy->plans_clocks && request->noise) {
        return "clocks are planned without noise; save the plan with --write-clocks FILE, then "
               "replay it with --clocks FILE and --noise";
    }
    if ((energy->plan_path || energy->machine_path) && rows > 1) {
        return "--write-clocks and --write-machine describe one replay, but there are several; "
               "give one machine and one placement";
    }
    return NULL;
}

wattif_status replay_energy_open(struct replay_energy *energy, const struct replay_request *request,
                                 const struct what_ifs *table, size_t rows, wattif_error *err)
{
    const char *conflict = conflict_of(energy, request, rows);
    if (conflict) {
        return error_set(err, WATTIF_EINPUT, "%s", conflict);
    }
    energy->rank_count = replay_ranks_before(request, request->job_count);
    for (size_t row = 0; row < what_ifs_count(table); row++) {
        struct what_if what_if;
        what_ifs_get(table, row, &what_if);
        energy->is_in_table |= has_power(&what_if.machine);
    }
    if (!(energy->jobs = calloc(request->job_count + 1, sizeof *energy->jobs))) {
        return error_no_memory(err);
    }
    if (!energy->clocks_path) {
        return WATTIF_OK;
    }
    energy->given_hertz = calloc(energy->rank_count + 1, sizeof *energy->given_hertz);
    energy->plan.rank_hertz = calloc(energy->rank_count + 1, sizeof *energy->plan.rank_hertz);
    return energy->given_hertz && energy->plan.rank_hertz
               ? clock_file_read(energy->clocks_path, energy->given_hertz, energy->rank_count, err)
               : error_no_memory(err);
}

static void warn_of_clock(const struct replay_energy *energy, const struct machine *machine,
                          struct notes *notes)
{
    const struct power_fit *fit = energy->fitted ? &energy->fitted->model.fit : NULL;
    double hertz = machine->node.hertz;
    if (machine_has_node_power(machine) && isnan(machine->power.core_watts)) {
        notes_add(notes,
                  "without power.core a node draws the same at every clock, so only the time "
                  "changes its energy; set it, or fit it to runs at several clocks");
    } else if (fit && (hertz < 0.99 * fit->least_hertz || hertz > 1.01 * fit->most_hertz)) {
        notes_add(notes, "the runs that the power model was fitted to do not reach to %s",
                  format_quantity(hertz, UNIT_HERTZ).text);
    }
}

wattif_status replay_energy_prepare(struct replay_energy *energy, size_t machine_index,
                                    struct replay_request *request, struct notes *notes,
                                    wattif_error *err)
{
    const struct machine *machine = request->machine;
    energy->fitted = energy->is_fitted[machine_index] ? &energy->power : NULL;
    request->counts_ranks = has_power(machine);
    if (energy->given_hertz || !isnan(machine->node.hertz)) {
        warn_of_clock(energy, machine, notes);
    }
    if (energy->plans_clocks) {
        free(energy->plan.rank_hertz);
        request->rank_hertz = energy->plan.rank_hertz = NULL;
        return clock_plan_check(machine, err);
    }
    request->rank_hertz = energy->plan.rank_hertz;
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && energy->given_hertz && i < energy->rank_count; i++) {
        energy->plan.rank_hertz[i] = quantity_or(energy->given_hertz[i], machine_hertz(machine));
        status = machine_check_clock(machine, energy->plan.rank_hertz[i], err);
    }
    return status;
}

wattif_status replay_energy_finish(struct replay_energy *energy,
                                   const struct replay_request *request,
                                   const struct replay_result *result, wattif_error *err)
{
    energy->all = (struct joules){NAN, NAN, NAN};
    for (size_t j = 0; j < request->job_count; j++) {
        energy->jobs[j] = energy->all;
    }
    return !request->counts_ranks || joules_predict(request, result, &energy->all, energy->jobs)
               ? WATTIF_OK
               : error_no_memory(err);
}

static wattif_status close_file(FILE *file, const char *path, wattif_error *err)
{
    if (file && (ferror(file) | fclose(file)) == 0) {
        return WATTIF_OK;
    }
    return error_set(err, file ? WATTIF_ESYSTEM : WATTIF_EINPUT, "cannot write %s: %s", path,
                     strerror(errno));
}

static wattif_status spare(const struct replay_energy *energy, const char *other, wattif_error *err)
{
    wattif_status status = target_check("--write-clocks", energy->plan_path, other, err);
    return status == WATTIF_OK ? target_check("--write-machine", energy->machine_path, other, err)
                               : status;
}

wattif_status replay_energy_check_paths(const struct replay_energy *energy, char *const *workloads,
                                        const struct what_ifs *table, wattif_error *err)
{
    wattif_status status =
        target_check("--write-machine", energy->machine_path,
                     energy->plan_path ? energy->plan_path : energy->clocks_path, err);
    for (; status == WATTIF_OK && *workloads; workloads++) {
        status = spare(energy, *workloads, err);
    }
    struct what_if what_if;
    what_ifs_get(table, 0, &what_if);
    return status == WATTIF_OK && access(what_if.name, F_OK) == 0 ? spare(energy, what_if.name, err)
                                                                  : status;
}

wattif_status replay_energy_write(const struct replay_energy *energy, const struct what_if *what_if,
                                  wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    if (energy->plan_path) {
        FILE *file = fopen(energy->plan_path, "we");
        if (file) {
            clock_file_write(file, energy->plan.rank_hertz, energy->rank_count);
        }
        status = close_file(file, energy->plan_path, err);
    }
    if (status == WATTIF_OK && energy->machine_path) {
        FILE *file = fopen(energy->machine_path, "we");
        if (file && energy->fitted) {
            fputs("# The nodes' power:\n", file);
            replay_power_describe(energy->fitted, "#   ", file);
        }
        if (file) {
            machine_write_yaml(&what_if->machine, file);
        }
        status = close_file(file, energy->machine_path, err);
    }
    return status;
}

void replay_energy_clear(struct replay_energy *energy)
{
    free(energy->given_hertz);
    free(energy->plan.rank_hertz);
    free(energy->jobs);
}
