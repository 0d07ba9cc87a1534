// SPDX-License-Identifier: BSD-3-Clause
// The pages on machine and experiment files.
#include <string.h>

#include "cli/reference/reference.h"
#include "network/machine.h"

struct key {
    const char *name;
    const char *initial; // NULL if there is none
    const char *help;
};

// A test holds these three lists against the keys that the parsers know.
static const struct key experiment_keys[] = {
    {"command", NULL, "A line, or a list of words; required"},
    {"name", "the file's", "The name of its runs, up to 80 bytes"},
    {"parameters", NULL,
     "For each of up to 20: a value, a list, {from, to, step} or {from, to, factor}"},
    {"knobs", NULL,
     "For each knob of 'wattif run': a value, a list or {from, to, step}, swept like a parameter"},
    {"repeat", "1", "Runs of each combination and set of events"},
    {"events", "the usual ones",
     "One list of events, or a list of lists that are counted in separate runs"},
    {"noise", NULL, "A pattern of 'wattif noise make' or a list of them, with none for quiet runs"},
    {"resources", NULL, "What each run needs; see below"},
    {"hosts", "any", "With each, everything runs on every node of the partition"},
    {"prologue", NULL, "Lines for bash -e, before each execution and not measured"},
    {"epilogue", NULL, "The same, after it"},
    {"environment", NULL, "Names and values of variables"},
    {"tags", NULL, "Names and values that mark the runs"},
    {"warmup", "1",
     "Executions that are not stored, before the first repetition of each combination"},
    {"retries", "0", "Further tries for a run that failed, timed out, was suspended or was lost"},
    {"seed", "1", "Seed of the order of the runs"},
    {"metric", "the time", "What the final table and the fit are about"},
    {"system", "local", "local, slurm, or a system file relative to this one"},
    {"version", "1", "Of the format; wattif refuses one that it does not know"},
};

static const struct key resource_keys[] = {
    {"nodes", NULL, "Slurm's --nodes"},
    {"tasks", NULL, "Slurm's --ntasks"},
    {"tasks_per_node", NULL, "Slurm's --ntasks-per-node"},
    {"cpus", NULL, "Slurm's --cpus-per-task"},
    {"gpus", NULL, "For each node, such as 2 or a100:2"},
    {"memory", NULL, "For each node, such as 4G or 512MiB"},
    {"constraint", NULL, "Slurm's --constraint"},
    {"exclusive", NULL, "With true, no other job shares the nodes"},
    {"time", NULL,
     "For a run with its warm-up, such as 90s, 2h or 1-12:00:00; also enforced locally"},
};

static const struct key system_keys[] = {
    {"scheduler", "slurm", "slurm or local"},
    {"partition", "Slurm's", "The partition of the jobs"},
    {"account", "Slurm's", "The account that is charged"},
    {"launcher", "srun, or locally mpirun -np {tasks}",
     "What {launcher} stands for; may use the resources"},
    {"modules", NULL, "Loaded in each job"},
    {"sbatch", NULL, "More #SBATCH lines, such as --qos=short"},
    {"setup", NULL, "Shell lines for the start of each job"},
    {"max_submitted", "half of MaxJobCount", "The most runs in the queue at once"},
    {"grace", "30s", "How long a result may take to appear after its job has gone"},
    {"host_wait", "6h", "Under hosts: each, how long to wait for a busy node"},
    {"version", "1", "Of the format"},
};

static void list_keys(struct page *page, const char *heading, const struct key *keys, size_t count)
{
    page_heading(page, heading);
    for (const struct key *key = keys; key < keys + count; key++) {
        struct definition row = {label_format("%s", key->name), .meaning = key->help};
        if (key->initial) {
            row.aside = label_format("default %s", key->initial);
        }
        page_term(page, &row, PAGE_NAME_WIDTH);
    }
}

void experiment_file_page(struct page *page)
{
    page_text(
        page,
        "An experiment is a YAML file with a command and the values to try, for 'wattif sweep' and "
        "'wattif noise study'. 'wattif sweep --init' writes one, with a system file.\n\n"
        "  name: sort-scaling\n"
        "  command: \"{launcher} wattif bench sort --size {size}\"\n"
        "  parameters:\n"
        "    ranks: [1, 2, 4]\n"
        "    size: {from: 100000, to: 10000000, factor: 10}\n"
        "  repeat: 5\n"
        "  resources: {tasks: \"{ranks}\", time: 10min}\n\n"
        "The command is split into words first, and then each {name} is replaced by that "
        "parameter's value; no shell reads it. {launcher} gives the system's launcher. "
        "Placeholders also work in resources, environment and tags.\n\n"
        "The command, prologue and epilogue get each parameter as the variable WATTIF_PARAM_name, "
        "with WATTIF_REPETITION (from 1) and WATTIF_WARMUP (1 or 0).");
    list_keys(page, "Keys of an experiment", experiment_keys, COUNT_OF(experiment_keys));
    list_keys(page, "Keys of its resources", resource_keys, COUNT_OF(resource_keys));
    list_keys(page, "Keys of a system file", system_keys, COUNT_OF(system_keys));
}

void machine_file_page(struct page *page)
{
    page_text(page,
              "A machine is a YAML file, for 'wattif replay --machine'. It needs a topology and a "
              "link's bandwidth; the rest has defaults. 'wattif calibrate' writes the file of a "
              "real cluster.\n\n"
              "  topology: {kind: torus, dims: [8, 8, 8]}\n"
              "  link: {bandwidth: 10GB/s, latency: 100ns}  # each direction, each hop\n"
              "  node: {ranks: 1, injection: unlimited}\n"
              "  mpi: {eager_limit: 64KiB, collectives: mpich}\n\n"
              "A setting is named by its section and its key, as in --set link.bandwidth=25GB/s. "
              "Times and rates need a unit. k, M, G and T are powers of 1,000, and Ki, Mi, Gi and "
              "Ti powers of 1,024; B is bytes, and b or bit bits. A rate may be unlimited.");
    page_heading(page, "Settings");
    for (size_t i = 0; i < machine_settings.count; i++) {
        const struct setting *setting = &machine_settings.rows[i];
        struct definition row = {label_format("%s", setting->key), .meaning = setting->help};
        if (setting->type == SETTING_CHOICE) {
            label_append(&row.aside, "%s; ", setting_choices(setting).text);
        }
        label_append(&row.aside, "%s%s", setting->initial ? "default " : "required",
                     setting->initial ? setting->initial : "");
        page_term(page, &row, PAGE_NAME_WIDTH);
    }
}
