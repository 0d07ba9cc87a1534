// SPDX-License-Identifier: BSD-3-Clause
// Reads CUDA_VISIBLE_DEVICES and its relatives as the runtimes do.
#include "sense/node/visible.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "record/launcher.h"
#include "record/spool.h"

// Indices into a set, in the order in which the program sees them.
struct view {
    size_t count;
    size_t gpus[GPUS_MOST];
};

bool is_among_ranks(void)
{
    return getenv(SPOOL_VARIABLE) || launcher_place().size > 1;
}

// False at the end of the list.
static bool next_word(const char **list, struct label *word)
{
    if (!**list) {
        return false;
    }
    size_t length = strcspn(*list, ",");
    struct label raw = label_format("%.*s", (int)MIN(length, sizeof raw.text), *list);
    *word = label_format("%s", text_trim(raw.text));
    *list += length + ((*list)[length] == ',');
    return true;
}

// An id may be cut short, as long as it means only one GPU.
static size_t find_by_id(const struct gpu_set *set, const char *id, size_t length)
{
    size_t found = set->count;
    for (size_t i = 0; length > 0 && i < set->count; i++) {
        if (strncasecmp(set->gpus[i].id.text, id, length) == 0) {
            if (found < set->count) {
                return set->count;
            }
            found = i;
        }
    }
    return found;
}

// `set->count` if the word means no GPU.
static size_t find_gpu(struct gpu_set *set, const struct view *view, const char *word)
{
    if (isdigit((unsigned char)*word)) {
        unsigned long index = strtoul(word, NULL, 10);
        return index < view->count ? view->gpus[index] : set->count;
    }
    if (!text_starts_with(word, "MIG-")) {
        return find_by_id(set, word, strlen(word));
    }
    // Older drivers write MIG-GPU-UUID/INSTANCE/PART.
    const char *parent = word + strlen("MIG-");
    size_t found = find_by_id(set, parent, strcspn(parent, "/"));
    if (found == set->count && set->find_instance) {
        found = set->find_instance(set, word);
    }
    if (found < set->count) {
        set->gpus[found].shared = label_format(SHARED_BY_MIG);
    }
    return found;
}

// The list ends at the first word that means no GPU, such as -1 or NoDevFiles.
static struct view narrow(struct gpu_set *set, const struct view *view, const char *list)
{
    if (!list) {
        return *view;
    }
    struct view narrowed = {0};
    for (struct label word; narrowed.count < GPUS_MOST && next_word(&list, &word);) {
        size_t found = find_gpu(set, view, word.text);
        if (found == set->count) {
            break;
        }
        narrowed.gpus[narrowed.count++] = found;
    }
    return narrowed;
}

static struct view view_of_all(const struct gpu_set *set)
{
    struct view view = {0};
    for (; view.count < set->count; view.count++) {
        view.gpus[view.count] = view.count;
    }
    return view;
}

// Slurm numbers the whole node's GPUs. Where it confines the job, no others can be found at all.
static struct view view_of_slurm(struct gpu_set *set, const char *list, struct notes *warnings)
{
    struct view all = view_of_all(set);
    size_t granted = 0;
    struct label word;
    for (const char *rest = list; next_word(&rest, &word);) {
        granted++;
    }
    if (granted > set->count) {
        notes_add(warnings,
                  "the job has %zu GPUs on a node, but only %zu can be read from inside a task, "
                  "so the energy leaves out the rest; try srun --gpu-bind=none",
                  granted, set->count);
    }
    return granted >= set->count ? all : narrow(set, &all, list);
}

// `own` is what this process sees, and `is_told` whether any variable said so.
static void settle(struct gpu_set *set, struct view own, bool is_told, struct notes *warnings)
{
    const char *step = getenv("SLURM_STEP_GPUS");
    const char *granted = step && *step ? step : getenv("SLURM_JOB_GPUS");
    bool is_rank = is_among_ranks();
    if (granted && *granted && (!is_told || (is_rank && own.count > 0))) {
        own = view_of_slurm(set, granted, warnings);
    } else if (is_rank && own.count == 1 && set->count > 1) {
        notes_add(warnings, "the energy has only the one GPU that a node's first rank can see; "
                            "any that other ranks were given are left out");
    }
    for (size_t i = 0; i < own.count; i++) {
        set->gpus[own.gpus[i]].is_visible = true;
    }
}

void visible_nvidia_gpus(struct gpu_set *set, struct notes *warnings)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool is_by_index = list && isdigit((unsigned char)*list);
    bool is_by_bus = order && strcmp(order, "PCI_BUS_ID") == 0;
    for (size_t i = 1; is_by_index && !is_by_bus && i < set->count; i++) {
        if (strcmp(set->gpus[i].model.text, set->gpus[0].model.text) != 0) {
            notes_add(warnings, "CUDA numbers unlike GPUs by their speed, so the wrong one may "
                                "have been metered; set CUDA_DEVICE_ORDER=PCI_BUS_ID");
        }
    }
    struct view all = view_of_all(set);
    settle(set, narrow(set, &all, list), list != NULL, warnings);
}

// HIP numbers the GPUs that ROCr has left.
void visible_amd_gpus(struct gpu_set *set, struct notes *warnings)
{
    const char *rocr = getenv("ROCR_VISIBLE_DEVICES");
    const char *hip = getenv("HIP_VISIBLE_DEVICES");
    hip = hip ? hip : getenv("CUDA_VISIBLE_DEVICES");
    hip = hip ? hip : getenv("GPU_DEVICE_ORDINAL");
    struct view all = view_of_all(set);
    struct view view = narrow(set, &all, rocr);
    // Slurm gives all of them the same value, and means the same GPUs.
    if (!rocr || !hip || strcmp(rocr, hip) != 0) {
        view = narrow(set, &view, hip);
    }
    settle(set, view, rocr || hip, warnings);
}

// Level Zero lists DEVICE or DEVICE.TILE.
bool visible_intel_gpu(size_t index)
{
    const char *list = getenv("ZE_AFFINITY_MASK");
    bool is_listed = !list || !*list;
    for (struct label word; !is_listed && next_word(&list, &word);) {
        is_listed = isdigit((unsigned char)*word.text) && strtoul(word.text, NULL, 10) == index;
    }
    return is_listed;
}
