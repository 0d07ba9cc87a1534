// SPDX-License-Identifier: BSD-3-Clause
// The topics of the manual, and what wattif(1) says beyond --help.
#include <string.h>

#include "cli/commands.h"
#include "cli/reference/reference.h"
#include "cli/tracer/options.h"

static const char *const exit_statuses[][2] = {
    {"0", "Done"},
    {"1", "Failed"},
    {"2", "Bad usage or input"},
    {"3", "A --check found something"},
    {"125", "wattif itself failed in 'wattif run' or 'wattif share run', which otherwise end as "
            "their program did"},
    {"126", "That program cannot be executed"},
    {"127", "That program was not found"},
};

static const char *const variables[][2] = {
    {"WATTIF_STORE",
     "The store's file (default wattif/runs.db under XDG_DATA_HOME, or else under ~/.local/share)"},
    {"WATTIF_SPOOL", "Where ranks write while they run; all hosts must see it (default a hidden "
                     "folder in the trace or the working folder)"},
    {"WATTIF_STATE",
     "The folder for the journal of knobs and the table of shared cores (default the first of "
     "/run/wattif, /run/lock and /dev/shm that all may write and that has the sticky bit)"},
    {"WATTIF_SYSFS", "Where sysfs is mounted (default /sys)"},
    {"WATTIF_MPI", "openmpi or mpich: the MPI of benchmarks, parallel replay and network noise, if "
                   "wattif guesses wrongly"},
    {"WATTIF_BLAS", "The BLAS library of 'wattif bench matmul' (default the first that is found)"},
    {"WATTIF_NOISE_LAUNCHER",
     "The command that starts the ranks of network noise, such as mpirun -np 8"},
    {"WATTIF_SHARE_POLICY", "The policy of a program that shares workers through the library and "
                            "names none (default finish)"},
};

static void list(struct page *page, const char *const rows[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct definition row = {label_format("%s", rows[i][0]), .meaning = rows[i][1]};
        page_term(page, &row, PAGE_NAME_WIDTH);
    }
}

static void overview(struct page *page)
{
    page_overview(page);
    page_heading(page, "Conventions");
    page_text(page, "Results go to stdout, and messages to stderr. Long work shows its progress on "
                    "a terminal. Every command that prints results takes --json, whose keys carry "
                    "their units: seconds, joules, bytes, hertz and watts.\n\n"
                    "Quantities take units, as in 100Gbit/s, 12.5GB/s, 64KiB, 1.5us, 2GHz, 150W "
                    "and 5%. --set changes a model, and --knob the real machine.\n\n"
                    "A value is measured, estimated, predicted, or unavailable with the reason; a "
                    "missing one is never 0.");
    page_heading(page, "Exit status");
    list(page, exit_statuses, COUNT_OF(exit_statuses));
    page_heading(page, "Environment");
    list(page, variables, COUNT_OF(variables));
}

static void tracer_usage(struct page *page)
{
    page_lines(page, "", TRACER_USAGE);
}

const struct command *any_command_at(size_t index)
{
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        if (index-- == 0) {
            return command;
        }
        for (size_t j = 0; command->subcommands && command->subcommands[j]; j++) {
            if (index-- == 0) {
                return command->subcommands[j];
            }
        }
    }
    return NULL;
}

struct topic topic_at(size_t index)
{
    static const struct topic first = {
        {"wattif"},
        1,
        OVERVIEW_SUMMARY,
        NULL,
        page_overview_usage,
        overview,
        "wattif-COMMAND(1) for each command, traceR(1), wattif-machine(5), wattif-experiment(5)"};
    static const struct topic last[] = {
        {{"traceR"},
         1,
         TRACER_SUMMARY,
         NULL,
         tracer_usage,
         tracer_options_page,
         "wattif(1), wattif-replay(1)"},
        {{"wattif-machine"},
         5,
         "The file that describes a machine for replay",
         NULL,
         NULL,
         machine_file_page,
         "wattif(1), wattif-replay(1), wattif-calibrate(1)"},
        {{"wattif-experiment"},
         5,
         "The files that describe a campaign and where it runs",
         NULL,
         NULL,
         experiment_file_page,
         "wattif(1), wattif-sweep(1), wattif-noise-study(1)"},
    };
    if (index-- == 0) {
        return first;
    }
    const struct command *command = any_command_at(index);
    if (command) {
        return (struct topic){label_format("wattif %s", command->name), 1, command->summary,
                              command,
                              .see_also = "wattif(1) for exit statuses and the environment, "
                                          "wattif-machine(5), wattif-experiment(5)"};
    }
    for (size_t i = 0; any_command_at(i); i++) {
        index--;
    }
    return index < COUNT_OF(last) ? last[index] : (struct topic){0};
}

struct label topic_file_name(const struct topic *topic)
{
    struct label name = topic->title;
    for (char *space; (space = strchr(name.text, ' '));) {
        *space = '-';
    }
    return name;
}

bool topic_has_usage(const struct topic *topic)
{
    return topic->command || topic->usage;
}

void topic_usage(const struct topic *topic, struct page *page)
{
    if (topic->command) {
        page_usage(page, topic->command);
    } else if (topic->usage) {
        topic->usage(page);
    }
}

void topic_body(const struct topic *topic, struct page *page)
{
    if (topic->command) {
        page_command(page, topic->command);
    } else {
        topic->body(page);
    }
}
