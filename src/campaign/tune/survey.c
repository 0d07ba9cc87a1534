// SPDX-License-Identifier: BSD-3-Clause
// Chooses the knobs of a search from those that are open here and whose effect a meter sees.
#include "campaign/tune/survey.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "campaign/command_line.h"
#include "energy/panel.h"
#include "energy/slurm_knobs.h"
#include "sense/node/facts.h"

enum { MOST_SCANNED_BYTES = 64 << 20 };

struct surveyor {
    char *const *command;
    struct node *node;
    struct panel *panel;
    json_t *survey;
    bool sees_cpu;
    bool sees_gpu;
};

static struct label kind_of(const struct node *node, const struct run *facts)
{
    const char *cpu = run_fact(facts, "", "cpu_model");
    cpu = cpu ? cpu : run_fact(facts, "", "architecture");
    struct label kind = label_format("%s", cpu ? cpu : "an unknown CPU");
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        if (gpu->is_visible && !strstr(kind.text, gpu->model.text)) {
            label_append(&kind, " with %s", gpu->model.text);
        }
    }
    return kind;
}

struct label survey_host_kind(void)
{
    struct node *node = node_open(host_sysfs());
    struct run facts = {0};
    struct label kind = {""};
    if (node) {
        facts_report(node, false, "", &facts);
        kind = kind_of(node, &facts);
    }
    run_clear(&facts);
    node_close(node);
    return kind;
}

// Whether a counter really moves, only the warm-up can tell.
static bool survey_meters(struct surveyor *surveyor)
{
    const struct node *node = surveyor->node;
    bool *marks = calloc(node->meters.count + 1, sizeof *marks);
    if (!marks) {
        return false;
    }
    for (size_t i = 0; i < node->meters.count; i++) {
        marks[i] = !*node->meters.items[i].fault.text;
    }
    node_choose_total(node, marks);
    wattif_error covers = {""};
    bool reaches[REACHES] = {0};
    for (size_t i = 0; i < node->meters.count; i++) {
        if (marks[i]) {
            error_append(&covers, "%s%s", *covers.text ? ", " : "",
                         node->meters.items[i].name.text);
            reaches[node->meters.items[i].reach] = true;
        }
    }
    free(marks);
    if (!*covers.text && getenv("SLURM_JOB_ID") && command_has_launcher(surveyor->command)) {
        error_format(&covers, "slurm");
        reaches[REACH_NODE] = true;
    }
    bool sees_both = reaches[REACH_NODE] || reaches[REACH_MODULE];
    surveyor->sees_cpu = sees_both || reaches[REACH_PACKAGE];
    surveyor->sees_gpu = sees_both || reaches[REACH_GPU];
    struct run facts = {0};
    facts_report(node, surveyor->sees_cpu, "", &facts);
    const char *shared = run_fact(&facts, "", FACT_SHARED);
    surveyor->survey =
        json_pack("{so so so so sb sb s[] s[]}", "host", json_text(host_name().text), "host_kind",
                  json_text(kind_of(node, &facts).text), "covers", json_text(covers.text), "shared",
                  json_text(shared ? shared : ""), "sees_cpu", surveyor->sees_cpu, "sees_node",
                  reaches[REACH_NODE], "knobs", "left_out");
    run_clear(&facts);
    return surveyor->survey != NULL;
}

// These are where GCC's and LLVM's code enters a parallel region.
static bool file_calls_openmp(const char *path)
{
    static const char *const entries[] = {"GOMP_parallel", "__kmpc_fork_call"};
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || access(path, X_OK) != 0) {
        return false;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t bytes = MIN((size_t)about.st_size, MOST_SCANNED_BYTES);
    void *content = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (content == MAP_FAILED) {
        return false;
    }
    bool calls = false;
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        calls = calls || memmem(content, bytes, entries[i], strlen(entries[i]));
    }
    munmap(content, bytes);
    return calls;
}

static bool calls_openmp(char *const *command)
{
    for (; *command; command++) {
        if (file_calls_openmp(command_locate(*command).text)) {
            return true;
        }
    }
    return false;
}

// Those below the present one, or a choice's others; and then the present one.
static json_t *values_to_try(struct knob_wish wish, const struct knob_range *range)
{
    double present = range->present;
    if (isnan(present)) {
        present = wish.knob->choices || range->count == 0 ? -1 : range->values[range->count - 1];
    }
    json_t *values = json_array();
    for (size_t i = 0; i < range->count; i++) {
        double value = range->values[i];
        if (value >= wish.least && value <= wish.most &&
            (wish.knob->choices ? value != present : value > 0 && value < present)) {
            json_array_append_new(values, json_real(value));
        }
    }
    json_array_append_new(values, json_real(present));
    return values;
}

static struct reason why_no_values(const struct knob *knob, const struct knob_range *range)
{
    if (range->count == 0 || isnan(range->present)) {
        return reason_format("it has no such value here");
    }
    return reason_format(
        "there is nothing to try: it is at %s, and takes %zu value%s from %s to %s",
        knob_format((struct knob_setting){knob, range->present}).text, range->count,
        plural(range->count), knob_format((struct knob_setting){knob, range->values[0]}).text,
        knob_format((struct knob_setting){knob, range->values[range->count - 1]}).text);
}

// Adds it to the knobs, or else says why not, in `why` and unless it is absent in the survey.
static bool consider(struct surveyor *surveyor, struct knob_wish wish, struct reason *why)
{
    struct knob_range range;
    panel_range(surveyor->panel, wish.knob, &range);
    bool is_gpu = text_starts_with(wish.knob->name, "gpu.");
    bool is_blind = (surveyor->sees_cpu || surveyor->sees_gpu) &&
                    !(is_gpu ? surveyor->sees_gpu : surveyor->sees_cpu);
    if (range.access < KNOB_OPEN) {
        *why = range.why;
    } else if (range.access == KNOB_BEFORE_START && slurm_knob_flag(wish.knob) &&
               !command_has_srun(surveyor->command)) {
        *why = reason_format("only srun may set it; put srun before the program");
    } else if (is_blind) {
        *why = reason_format("no meter sees the energy of the %s; see 'wattif doctor'",
                             is_gpu ? "GPUs" : "CPUs");
    } else {
        json_t *values = values_to_try(wish, &range);
        if (json_array_size(values) > 1) {
            json_array_append_new(json_object_get(surveyor->survey, "knobs"),
                                  json_pack("{ss so}", "name", wish.knob->name, "values", values));
            return true;
        }
        json_decref(values);
        *why = why_no_values(wish.knob, &range);
    }
    if (range.access != KNOB_ABSENT) {
        json_array_append_new(
            json_object_get(surveyor->survey, "left_out"),
            json_pack("{ss so}", "name", wish.knob->name, "why", json_text(why->text)));
    }
    return false;
}

static bool consider_named(struct surveyor *surveyor, const char *name)
{
    struct knob_wish wish = {.least = -INFINITY, .most = INFINITY};
    struct reason why;
    return knob_find(name, &wish.knob, &(wattif_error){0}) == WATTIF_OK &&
           consider(surveyor, wish, &why);
}

static void choose_knobs(struct surveyor *surveyor)
{
    if (!consider_named(surveyor, "cpu.frequency")) {
        consider_named(surveyor, "cpu.power");
    }
    if (!consider_named(surveyor, "gpu.frequency")) {
        consider_named(surveyor, "gpu.power");
    }
    // How many threads each rank of a launcher has is not known unless it is said.
    bool has_launcher = command_has_launcher(surveyor->command);
    bool has_openmp = calls_openmp(surveyor->command);
    if (getenv("OMP_NUM_THREADS") || (has_openmp && !has_launcher)) {
        consider_named(surveyor, "threads");
    }
    if (has_openmp || has_launcher) {
        consider_named(surveyor, "wait");
    }
}

static wattif_status survey_knobs(struct surveyor *surveyor, const struct tune_request *request,
                                  wattif_error *err)
{
    if (request->wish_count == 0) {
        choose_knobs(surveyor);
    }
    for (size_t i = 0; i < request->wish_count; i++) {
        struct reason why;
        if (!consider(surveyor, request->wishes[i], &why)) {
            return error_set(err, WATTIF_EINPUT, "--knob %s: %s", request->wishes[i].knob->name,
                             why.text);
        }
    }
    return WATTIF_OK;
}

static wattif_status judge(const struct surveyor *surveyor, const struct tune_request *request,
                           wattif_error *err)
{
    const json_t *survey = surveyor->survey;
    if (!*text_of(survey, "covers")) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "tune needs an energy meter, and claims no joules without one: %s; "
                         "--system slurm tunes on a compute node, and 'wattif doctor' tells more",
                         node_why_no_meter(surveyor->node).text);
    }
    if (*text_of(survey, "shared") && !request->accepts_shared) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "other jobs may be on the meter, as %s; " SHARED_METER_REMEDY,
                         text_of(survey, "shared"));
    }
    if (json_array_size(json_object_get(survey, "knobs")) == 0) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "there is no knob to turn here; 'wattif doctor' says what to ask an "
                         "administrator, and --knob threads,wait needs no privilege");
    }
    return WATTIF_OK;
}

wattif_status survey_make(const struct tune_request *request, char *const *command, json_t **survey,
                          wattif_error *err)
{
    struct surveyor surveyor = {.command = command, .node = node_open(host_sysfs())};
    surveyor.panel = surveyor.node ? panel_open(surveyor.node) : NULL;
    wattif_status status = surveyor.panel && survey_meters(&surveyor)
                               ? survey_knobs(&surveyor, request, err)
                               : error_no_memory(err);
    if (status == WATTIF_OK) {
        status = judge(&surveyor, request, err);
    }
    panel_close(surveyor.panel, &(wattif_error){0});
    node_close(surveyor.node);
    *survey = surveyor.survey;
    return status;
}
