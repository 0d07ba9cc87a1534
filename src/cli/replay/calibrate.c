// SPDX-License-Identifier: BSD-3-Clause
// wattif calibrate: times this cluster's MPI, and writes a machine file that replays the same.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/units.h"
#include "campaign/calibrate/fit.h"
#include "cli/commands.h"
#include "cli/mpi_helper.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/target.h"
#include "store/draft.h"

enum { OUTPUT, JSON, AS_RANK };

static const struct flag flags[] = {
    [OUTPUT] = {"output", "FILE", "Write the machine here"},
    [JSON] = JSON_FLAG,
    [AS_RANK] = {"as-rank", NULL, NULL},
};

static const double POOR_FIT = 0.15;

struct calibration {
    struct timings timings;
    struct machine machine;
    struct fit_check checks[2]; // between nodes, and within one
};

static const struct pair_timings *pair_of(const struct calibration *calibration, bool within_node)
{
    return within_node ? &calibration->timings.within : &calibration->timings.between;
}

static wattif_status become_rank(wattif_error *err)
{
    struct path helper;
    wattif_status status = mpi_helper_find("calibrate", &helper, err);
    if (status == WATTIF_OK) {
        execl(helper.text, helper.text, (char *)NULL);
        status = error_set(err, WATTIF_ESYSTEM, "cannot run %s: %s", helper.text, strerror(errno));
    }
    return status;
}

static wattif_status take_timings(const struct arguments *arguments, struct timings *timings,
                                  wattif_error *err)
{
    struct path self = path_join(files_program_folder().text, "wattif");
    char *const ours[] = {self.text, "calibrate", "--as-rank", NULL};
    char **command = calloc(arguments->word_count + COUNT_OF(ours), sizeof *command);
    if (!command) {
        return error_no_memory(err);
    }
    memcpy(command, arguments->words, arguments->word_count * sizeof *command);
    memcpy(command + arguments->word_count, ours, sizeof ours);
    progress_foretell("timing messages", 10);
    wattif_status status = timings_take(command, timings, err);
    free(command);
    return status;
}

// What is checked is the file as it will be read, rounding and all.
static wattif_status fit_and_write(struct calibration *calibration, FILE *file, wattif_error *err)
{
    struct machine *machine = &calibration->machine;
    wattif_status status = fit_machine(&calibration->timings, machine, err);
    char *yaml = status == WATTIF_OK ? fit_as_yaml(&calibration->timings, machine) : NULL;
    if (!yaml) {
        return status == WATTIF_OK ? error_no_memory(err) : status;
    }
    fputs(yaml, file);
    settings_reset(&machine_settings, machine);
    status = machine_read_yaml("the calibrated machine", yaml, machine, err);
    free(yaml);
    for (int within = 0; status == WATTIF_OK && within < 2; within++) {
        status = fit_check(machine, pair_of(calibration, within), within,
                           &calibration->checks[within], err);
        const struct fit_check *check = &calibration->checks[within];
        const char *where = within ? "inside a node" : "between nodes";
        if (status == WATTIF_OK && pair_of(calibration, within)->size_count > 0) {
            fprintf(file, "# Error of the fit %s: %.1f%% in the median, %.1f%% at worst.\n", where,
                    100 * check->median_error, 100 * check->worst_error);
            if (check->median_error > POOR_FIT) {
                say("warning: the file fits the timings %s only to %.0f%%; other work may have "
                    "disturbed them, so try again on idle nodes",
                    where, 100 * check->median_error);
            }
        }
    }
    return status;
}

static json_t *pair_as_json(const struct calibration *calibration, bool within_node)
{
    const struct pair_timings *pair = pair_of(calibration, within_node);
    const struct fit_check *check = &calibration->checks[within_node];
    if (pair->size_count == 0) {
        return json_null();
    }
    json_t *sizes = json_array();
    for (size_t i = 0; i < pair->size_count; i++) {
        const double *measured = pair->sizes[i].seconds;
        const double *predicted = check->predicted_seconds[i];
        json_array_append_new(
            sizes,
            json_pack("{s:I, s:f, s:f, s:f, s:f}", "bytes", (json_int_t)pair->sizes[i].bytes,
                      "one_way_seconds", measured[TRAFFIC_ONE_WAY], "predicted_one_way_seconds",
                      predicted[TRAFFIC_ONE_WAY], "exchange_seconds", measured[TRAFFIC_EXCHANGE],
                      "predicted_exchange_seconds", predicted[TRAFFIC_EXCHANGE]));
    }
    const struct machine *machine = &calibration->machine;
    return json_pack(
        "{s:o, s:f, s:f, s:f, s:I, s:f, s:f, s:o}", "hosts", json_text(pair->hosts.text),
        "latency_seconds", pair->sizes[0].seconds[TRAFFIC_ONE_WAY], "bandwidth_bytes_per_second",
        within_node ? machine->node.memory_bytes_per_s : machine->link.local.bytes_per_s,
        "overhead_seconds", within_node ? machine->node.overhead_s : machine->mpi.overhead_s,
        "eager_limit_bytes", (json_int_t)pair->eager_limit_bytes, "median_error",
        check->median_error, "worst_error", check->worst_error, "sizes", sizes);
}

static void print_pair(const struct calibration *calibration, bool within_node)
{
    const struct pair_timings *pair = pair_of(calibration, within_node);
    const struct fit_check *check = &calibration->checks[within_node];
    const struct machine *machine = &calibration->machine;
    if (pair->size_count == 0) {
        printf("\n%s: not measured; launch two ranks on %s\n",
               within_node ? "Inside a node" : "Between nodes",
               within_node ? "one node" : "different nodes");
        return;
    }
    putchar('\n');
    write_line(stdout, "%s %s: latency %s, bandwidth %s, eager up to %s",
               within_node ? "Inside" : "Between", pair->hosts.text,
               format_seconds(pair->sizes[0].seconds[TRAFFIC_ONE_WAY]).text,
               format_rate(within_node ? machine->node.memory_bytes_per_s
                                       : machine->link.local.bytes_per_s)
                   .text,
               format_bytes(pair->eager_limit_bytes).text);
    struct table table = {.indent = 2};
    static const char *const headings[] = {"size", "one way", "replay", "exchange", "replay"};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        table_column(&table, 'r', headings[i]);
    }
    for (size_t i = 0; i < pair->size_count; i++) {
        table_cell(&table, "%s", format_bytes(pair->sizes[i].bytes).text);
        for (enum traffic traffic = 0; traffic < TRAFFIC_KINDS; traffic++) {
            double measured = pair->sizes[i].seconds[traffic];
            table_cell(&table, "%s", format_seconds(measured).text);
            table_cell(&table, "%s%+.1f%%", fit_uses(pair, i, traffic) ? "fitted " : "",
                       100 * (check->predicted_seconds[i][traffic] / measured - 1));
        }
    }
    table_print(&table);
    printf("  The file fits the timings that it was not made from to %.1f%% in the median, and "
           "%.1f%% at worst.\n",
           100 * check->median_error, 100 * check->worst_error);
}

static wattif_status report(const struct calibration *calibration, const char *path, bool as_json,
                            wattif_error *err)
{
    const char *collectives =
        calibration->machine.mpi.collectives == COLLECTIVES_OPENMPI ? "openmpi" : "mpich";
    if (as_json) {
        return json_print(json_pack("{s:o, s:o, s:s, s:o, s:o}", "file", json_text(path), "library",
                                    json_text(calibration->timings.library.text), "collectives",
                                    collectives, "between_nodes", pair_as_json(calibration, false),
                                    "within_node", pair_as_json(calibration, true)),
                          err);
    }
    write_line(stdout, "Wrote %s for %s, with the collectives of %s", path,
               calibration->timings.library.text, collectives);
    print_pair(calibration, false);
    print_pair(calibration, true);
    return WATTIF_OK;
}

static wattif_status calibrate(const struct arguments *arguments, const char *path,
                               wattif_error *err)
{
    // Opened first, so that a wrong path costs no time on the cluster.
    struct draft draft;
    if (target_check("--output", path, NULL, err) != WATTIF_OK) {
        return WATTIF_EINPUT;
    }
    struct stat about;
    bool is_special = stat(path, &about) == 0 && !S_ISREG(about.st_mode);
    if (is_special || !draft_open(&draft, path)) {
        return error_set(err, WATTIF_EINPUT, "cannot write '%s': %s; give --output another path",
                         path, is_special ? "it is not a plain file" : strerror(errno));
    }
    struct calibration calibration = {0};
    wattif_status status = take_timings(arguments, &calibration.timings, err);
    if (status == WATTIF_OK) {
        status = fit_and_write(&calibration, draft.file, err);
    }
    if (status != WATTIF_OK) {
        draft_discard(&draft);
        return status;
    }
    if (!draft_finish(&draft, true)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot write '%s': %s", path, strerror(errno));
    }
    return report(&calibration, path, arguments_value(arguments, JSON) != NULL, err);
}

static int run(const struct arguments *arguments)
{
    wattif_error err;
    if (arguments_value(arguments, AS_RANK)) {
        return conclude(become_rank(&err), &err);
    }
    const char *path = arguments_value(arguments, OUTPUT);
    if (!path || !*path || arguments->word_count == 0) {
        say("calibrate needs a file and a launcher, as in: %s", calibrate_command.example);
        return EXIT_USAGE;
    }
    process_hold_signals();
    int exit_status = conclude(calibrate(arguments, path, &err), &err);
    process_release_signals();
    return exit_status;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .summary = "Measure this cluster's MPI, and write a machine file for replay",
    .usage = "--output FILE [OPTION...] -- LAUNCHER...",
    .example = "wattif calibrate --output cluster.yaml -- mpirun -np 2",
    .more_examples = "wattif calibrate --output cluster.yaml -- srun --nodes 2 --ntasks-per-node 2",
    .details = "Two ranks on different nodes time the network, and two on one node its inside. "
               "Give the file to 'wattif replay --machine'.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
