// SPDX-License-Identifier: BSD-3-Clause
// Finds a policy by its name or its path, and tells the five states apart.
#include "energy/policies/policies.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"

const wattif_policy *const policies[] = {
#define POLICY(name) &(name),
#include "energy/policies/policies.def"
#undef POLICY
    NULL,
};

static wattif_status find_built_in(const char *name, struct chosen_policy *chosen,
                                   wattif_error *err)
{
    struct suggestion suggestion = {.word = name};
    struct label names = {0};
    for (const wattif_policy *const *policy = policies; *policy; policy++) {
        if (strcasecmp((*policy)->name, name) == 0) {
            chosen->table = **policy;
            return WATTIF_OK;
        }
        suggestion_offer(&suggestion, (*policy)->name);
        label_append(&names, "%s, ", (*policy)->name);
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "there is no policy '%.80s'; did you mean '%s'?", name,
                         suggestion.best);
    }
    return error_set(err, WATTIF_EINPUT,
                     "there is no policy '%.80s'; use %stuned, or a library such as ./mine.so",
                     name, names.text);
}

static wattif_status load(const char *name, struct chosen_policy *chosen, wattif_error *err)
{
    // Without a slash, the linker would search its own folders.
    chosen->library = dlopen(strchr(name, '/') ? name : path_join(".", name).text, RTLD_NOW);
    if (!chosen->library) {
        return error_set(err, WATTIF_EINPUT, "cannot load the policy: %s", dlerror());
    }
    const wattif_policy *table = dlsym(chosen->library, "wattif_policy_table");
    if (!table) {
        return error_set(err, WATTIF_EINPUT,
                         "%s is no policy: it must define wattif_policy_table, from "
                         "<wattif/policy.h>",
                         name);
    }
    memcpy(&chosen->table, table, MIN(table->size, sizeof chosen->table));
    if (table->size % sizeof(void *) != 0 || !chosen->table.name || !chosen->table.start) {
        return error_set(err, WATTIF_EINPUT,
                         "%s: wattif_policy_table needs its size, a name and a start function",
                         name);
    }
    return WATTIF_OK;
}

wattif_status policy_choose(const char *word, struct chosen_policy *out, wattif_error *err)
{
    // A folder's name may have a colon too.
    const char *colon = strstr(word, ".so:");
    colon = colon || text_ends_with(word, ".so") ? colon : word;
    colon = colon ? strchr(colon, ':') : NULL;
    struct path name;
    snprintf(name.text, sizeof name.text, "%.*s", colon ? (int)(colon - word) : PATH_MAX - 1, word);

    struct chosen_policy chosen = {.options = colon ? colon + 1 : ""};
    bool is_library = strchr(name.text, '/') || text_ends_with(name.text, ".so");
    wattif_status status = (is_library ? load : find_built_in)(name.text, &chosen, err);
    if (status == WATTIF_OK && chosen.table.check) {
        error_format(err, "the policy %s refuses its options", chosen.table.name);
        status = chosen.table.check(chosen.options, err);
    } else if (status == WATTIF_OK && *chosen.options) {
        status = error_set(err, WATTIF_EINPUT, "the policy %s takes no options", chosen.table.name);
    }
    if (status != WATTIF_OK) {
        policy_release(&chosen);
        return status;
    }
    *out = chosen;
    return WATTIF_OK;
}

void policy_release(struct chosen_policy *chosen)
{
    if (chosen->library) {
        dlclose(chosen->library);
    }
    *chosen = (struct chosen_policy){0};
}

double policy_working_cores(const wattif_snapshot *snapshot)
{
    double cores = snapshot->cpu_cores - fmax(snapshot->spinning_cores, 0);
    return cores < 0 ? 0 : cores;
}

// A side of which nothing is known counts as working. A thread that waits for the GPU shows that it
// works up to a second before its utilisation does.
wattif_state policy_classify(const wattif_snapshot *snapshot)
{
    bool gpu_waits =
        snapshot->gpu_share < WAITING_SHARE && !(snapshot->waiting_threads >= WAITING_SHARE);
    if (!(policy_working_cores(snapshot) < WAITING_SHARE)) {
        return gpu_waits ? WATTIF_STATE_GPU_IDLE : WATTIF_STATE_BUSY;
    }
    if (snapshot->spinning_cores >= WAITING_SHARE) {
        return WATTIF_STATE_CPU_SPINNING;
    }
    return gpu_waits ? WATTIF_STATE_IDLE : WATTIF_STATE_CPU_IDLE;
}

const char *policy_state_words(wattif_state state)
{
    static const char *const words[POLICY_STATES] = {
        [WATTIF_STATE_IDLE] = "both are idle",
        [WATTIF_STATE_CPU_IDLE] = "the CPU is idle",
        [WATTIF_STATE_GPU_IDLE] = "the GPU is idle",
        [WATTIF_STATE_CPU_SPINNING] = "the CPU spins on the GPU",
        [WATTIF_STATE_BUSY] = "both are busy",
    };
    return words[state];
}

double policy_nearest(const wattif_knob_range *range, double value)
{
    size_t i = 0;
    while (i + 1 < range->count && value > (range->values[i] + range->values[i + 1]) / 2) {
        i++;
    }
    return range->values[i];
}

wattif_status policy_plan_clocks(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                                 wattif_error *err)
{
    const wattif_knob_range *cpu = setup->knobs[WATTIF_CPU_FREQUENCY];
    const wattif_knob_range *gpu = setup->knobs[WATTIF_GPU_FREQUENCY];
    if (cpu->count == 0 && gpu->count == 0) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "the policy needs a clock that it can change while the program runs. "
                         "%s: %s. %s: %s",
                         cpu->name, cpu->why, gpu->name, gpu->why);
    }
    plan->knobs = WATTIF_KNOB_BIT(WATTIF_CPU_FREQUENCY) | WATTIF_KNOB_BIT(WATTIF_GPU_FREQUENCY);
    return WATTIF_OK;
}
