// SPDX-License-Identifier: BSD-3-Clause
// Examines the machine for wattif doctor.
#include "cli/measure/checkup.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/units.h"
#include "campaign/environment.h"
#include "energy/dial.h"
#include "probe/cuda/cupti.h"
#include "sense/catalogue.h"
#include "sense/node/facts.h"
#include "sense/node/watch.h"
#include "store/store.h"

// In which the slowest counter moves twice.
#define TRIAL_SECONDS 0.25

static void add(struct checkup *checkup, struct finding finding)
{
    char *mark = strstr(finding.detail.text, REMEDY_MARK);
    if (mark) {
        finding.remedy = reason_format("%s", mark + strlen(REMEDY_MARK));
        *mark = '\0';
    }
    if (*finding.remedy.text) {
        notes_add(&checkup->requests, "%s", finding.remedy.text);
    }
    checkup->is_out_of_memory |= !ARRAY_PUSH(checkup->findings, finding);
}

static void find(struct checkup *checkup, enum topic topic, const char *name, bool is_available,
                 struct reason detail)
{
    add(checkup, (struct finding){topic, label_format("%s", name), is_available, detail, {""}});
}

static void check_counters(struct checkup *checkup)
{
    for (enum facility facility = 0; facility < FACILITIES; facility++) {
        struct facility_state state = catalogue_state(facility);
        add(checkup, (struct finding){TOPIC_COUNTERS, label_format("%s", state.name),
                                      state.is_available, reason_format("%s", state.detail.text),
                                      reason_format("%s", state.remedy)});
    }
}

static bool is_listed(const char *list, const char *name)
{
    return strstr(reason_format(", %s,", list).text, label_format(" %s,", name).text);
}

static void check_meter(struct checkup *checkup, const struct meter *meter, const struct run *trial)
{
    const struct value *energy =
        run_find(trial, scope_part(WHOLE_RUN, PART_METER, meter->name.text), "energy_joules");
    if (!energy || energy->source == SOURCE_UNAVAILABLE) {
        find(checkup, TOPIC_ENERGY, meter->name.text, false,
             reason_format("%s", energy ? energy->note : ""));
        return;
    }
    const char *covers = run_fact(trial, "", FACT_COVERS);
    bool is_added = covers && is_listed(covers, meter->name.text);
    if (is_added) {
        notes_add(&checkup->covers, "%s", meter->name.text);
    }
    find(checkup, TOPIC_ENERGY, meter->name.text, true,
         reason_format("%.1f W now, from %s%s%s",
                       energy->number / run_number(trial, WHOLE_RUN, "watched_seconds"),
                       meter->source, meter->joules.read ? "" : ", as an estimate",
                       is_added ? "" : "; overlaps others, so not in the total"));
}

// A counter is a meter only if it moves, so they are watched for a moment.
static void check_energy(struct checkup *checkup, const struct node *node)
{
    struct watch *watch = watch_start(node, TRIAL_SECONDS, host_steady_seconds());
    if (!watch) {
        checkup->is_out_of_memory = true;
        return;
    }
    process_sleep(node->meters.count > 0 ? TRIAL_SECONDS : 0);
    struct run trial = {0};
    facts_report(node, watch_finish(watch, host_steady_seconds(), "", &trial), "", &trial);
    const char *covers = run_fact(&trial, "", FACT_COVERS);
    const char *shared = run_fact(&trial, "", FACT_SHARED);
    find(checkup, TOPIC_ENERGY, "total", covers,
         covers ? reason_format("covers %s%s%s", covers, shared ? "; shared, as " : "",
                                shared ? shared : "")
                : reason_format("no meter counts here"));
    for (size_t i = 0; i < node->meters.count; i++) {
        check_meter(checkup, &node->meters.items[i], &trial);
    }
    for (size_t i = 0; i < node->gaps.count; i++) {
        find(checkup, TOPIC_ENERGY, node->gaps.items[i].source, false, node->gaps.items[i].why);
    }
    bool is_in_job = getenv("SLURM_JOB_ID");
    if (!covers) {
        find(checkup, TOPIC_ENERGY, "slurm", false,
             reason_format("%s", is_in_job ? "known only after a step: its energy is used if the "
                                             "site has set AcctGatherEnergyType"
                                           : "not in a Slurm job"));
    }
    checkup->is_out_of_memory |= trial.is_out_of_memory;
    run_clear(&trial);
}

static void check_gpus(struct checkup *checkup, const struct node *node)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        struct label memory = label_format(", %s", format_bytes(gpu->memory_bytes).text);
        find(checkup, TOPIC_GPUS, gpu->name.text, gpu->is_visible,
             reason_format("%s%s, driver %s%s", gpu->model.text,
                           isnan(gpu->memory_bytes) ? "" : memory.text, gpu->driver.text,
                           gpu->is_visible ? "" : "; not visible to this job"));
    }
    if (node->gpus.count == 0) {
        find(checkup, TOPIC_GPUS, "devices", false, reason_format("none found"));
    }
    struct cupti cupti;
    wattif_error err;
    bool has_cupti = cupti_load(&cupti, &err) == WATTIF_OK;
    find(checkup, TOPIC_GPUS, "CUPTI", has_cupti,
         reason_format("%s", has_cupti ? "installed, to record CUDA kernels" : err.text));
}

static void check_probes(struct checkup *checkup)
{
    static const struct {
        const char *name;
        const char *file;
    } probes[] = {{"Open MPI", "libwattif-probe-openmpi.so"},
                  {"MPICH", "libwattif-probe-mpich.so"}};
    struct environment environment;
    wattif_error err;
    bool is_found = environment_find_probe(&environment, &err) == WATTIF_OK;
    find(checkup, TOPIC_PROBES, "preloading", is_found,
         reason_format("%s", is_found ? environment.probe_folder.text : err.text));
    for (size_t i = 0; is_found && i < COUNT_OF(probes); i++) {
        bool is_built = sysfs_has(environment.probe_folder.text, probes[i].file);
        find(checkup, TOPIC_PROBES, probes[i].name, is_built,
             reason_format("%s", is_built ? probes[i].file
                                          : "not built; build wattif with its mpicc on the PATH"));
    }
}

// SQLite writes a journal beside the file, and missing folders are made.
static int why_unwritable(struct path path)
{
    if (access(path.text, W_OK) != 0 && errno != ENOENT) {
        return errno;
    }
    for (char *slash; (slash = strrchr(path.text, '/')) && slash > path.text;) {
        *slash = '\0';
        if (access(path.text, W_OK | X_OK) == 0) {
            return 0;
        }
        if (errno != ENOENT) {
            return errno;
        }
    }
    return access(*path.text == '/' ? "/" : ".", W_OK | X_OK) == 0 ? 0 : errno;
}

static void check_store(struct checkup *checkup)
{
    struct path path = store_path();
    int cause = why_unwritable(path);
    struct store *store = NULL;
    wattif_error err;
    wattif_status status = cause ? error_set(&err, WATTIF_ESYSTEM, "%s: %s; set WATTIF_STORE",
                                             path.text, strerror(cause))
                                 : store_open_read_only(path.text, &store, &err);
    store_close(store);
    find(checkup, TOPIC_STORE, "writable", status == WATTIF_OK,
         reason_format("%s", status == WATTIF_OK ? path.text : err.text));
}

static void check_controls(struct checkup *checkup, const struct node *node)
{
    struct panel *panel = panel_open(node);
    checkup->is_out_of_memory |= !panel;
    for (const struct knob *const *knob = knobs; panel && *knob; knob++) {
        struct knob_range range;
        panel_range(panel, *knob, &range);
        find(checkup, TOPIC_CONTROLS, (*knob)->ops->title ? (*knob)->ops->title : (*knob)->name,
             range.access == KNOB_OPEN || range.access == KNOB_BEFORE_START, range.why);
    }
    panel_close(panel, &(wattif_error){""});
}

wattif_status checkup_make(struct checkup *checkup, wattif_error *err)
{
    struct node *node = node_open(host_sysfs());
    if (!node) {
        return error_no_memory(err);
    }
    check_counters(checkup);
    check_energy(checkup, node);
    check_gpus(checkup, node);
    check_probes(checkup);
    check_store(checkup);
    check_controls(checkup, node);
    for (size_t i = 0; i < node->notes.lines.count; i++) {
        notes_add(&checkup->warnings, "%s", node->notes.lines.items[i]);
    }
    node_close(node);
    return checkup->is_out_of_memory ? error_no_memory(err) : WATTIF_OK;
}

void checkup_clear(struct checkup *checkup)
{
    free(checkup->findings.items);
    notes_clear(&checkup->covers);
    notes_clear(&checkup->requests);
    notes_clear(&checkup->warnings);
}
