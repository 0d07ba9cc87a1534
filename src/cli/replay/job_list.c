// SPDX-License-Identifier: BSD-3-Clause
// Loads the jobs of a replay with their edits, and the maps that a tracer_config names.
#include "cli/replay/job_list.h"

#include "campaign/stored_runs.h"
#include "replay/map_files.h"
#include "workload/patterns/pattern.h"

wattif_status job_list_open_config(struct job_list *list, const char *path, wattif_error *err)
{
    wattif_status status = tracer_config_read(path, &list->config, err);
    list->count = list->config.jobs.count;
    list->edits = list->config.edits;
    return status;
}

wattif_status job_list_open(struct job_list *list, char *const *words, size_t count,
                            wattif_error *err)
{
    if (count == 0) {
        return error_set(err, WATTIF_EINPUT,
                         "replay needs a trace or a pattern; see 'wattif replay --help'");
    }
    for (size_t i = 0; i < count; i++) {
        if (tracer_config_is_meant(words[i])) {
            return count == 1
                       ? job_list_open_config(list, words[i], err)
                       : error_set(err, WATTIF_EINPUT,
                                   "%s lists all the jobs, so give no other workload", words[i]);
        }
    }
    if (!(list->edits = calloc(count, sizeof *list->edits))) {
        return error_no_memory(err);
    }
    list->count = count;
    list->words = words;
    return WATTIF_OK;
}

wattif_status job_list_set_iterations(struct job_list *list, const char *text, wattif_error *err)
{
    uint64_t iterations = 0;
    wattif_status status =
        word_as_count(text, "--iterations", 1, EDITS_MOST_ITERATIONS, &iterations, err);
    for (size_t j = 0; j < list->count; j++) {
        list->edits[j].iterations = (uint32_t)iterations;
    }
    return status;
}

wattif_status job_list_add_directives(struct job_list *list, const char *text, wattif_error *err)
{
    char *copy = strdup(text);
    if (!copy) {
        return error_no_memory(err);
    }
    struct words words = {.rest = copy};
    const char *letter = words_next(&words);
    wattif_status status = WATTIF_OK;
    do {
        status = edits_read_directive(letter ? letter : "", &words, list->edits, list->count, err);
    } while (status == WATTIF_OK && (letter = words_next(&words)));
    if (status != WATTIF_OK) {
        error_prefix(err, "--directive '%s': ", text);
    }
    free(copy);
    return status;
}

static wattif_status load_job(struct job_list *list, size_t j, bool is_divided,
                              struct progress *progress, struct notes *notes, wattif_error *err)
{
    struct trace_options options = {progress_of_reading, progress, &list->edits[j], is_divided,
                                    list->names_regions};
    struct workload **job = &list->workloads[j];
    if (!list->words) {
        return tracer_config_load_job(&list->config, j, &options, job, notes, err);
    }
    const char *word = list->words[j];
    struct path trace = path_join("", word);
    bool is_pattern = pattern_is_meant(word);
    // A pattern needs options, so its bare name may be that of a run.
    wattif_status status =
        is_pattern && strchr(word, ':') ? WATTIF_OK : stored_runs_find_trace(word, &trace, err);
    if (!is_pattern || (status == WATTIF_OK && strcmp(trace.text, path_join("", word).text) != 0)) {
        return status == WATTIF_OK
                   ? stored_runs_advise(trace.text,
                                        trace_load(trace.text, &options, job, notes, err), err)
                   : status;
    }
    if (!edits_are_empty(options.edits)) {
        notes_add(notes, "%s: --iterations and --directive have no effect on a pattern", word);
    }
    return pattern_create(word, job, err);
}

static wattif_status read_maps(struct job_list *list, struct notes *notes, wattif_error *err)
{
    const struct tracer_config *config = &list->config;
    const char **paths = calloc(list->count, sizeof *paths);
    if (!paths) {
        return error_no_memory(err);
    }
    for (size_t j = 0; j < list->count; j++) {
        paths[j] = config->jobs.items[j].map;
        if (paths[j] && !config->global_map) {
            notes_add(notes, "%s: the global map is NA, so the jobs' maps have no effect",
                      config->path);
        }
    }
    wattif_status status = WATTIF_OK;
    if (config->global_map) {
        status = map_files_read(config->global_map, paths, list->workloads, list->count,
                                &list->maps, err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s: ", config->path);
    }
    free(paths);
    return status;
}

wattif_status job_list_load(struct job_list *list, struct replay_request *request,
                            struct progress *progress, struct notes *notes, wattif_error *err)
{
    if (!(list->workloads = calloc(list->count, sizeof(struct workload *)))) {
        return error_no_memory(err);
    }

    for (size_t j = 0; j < list->count; j++) {
        wattif_status status = load_job(list, j, request->team != NULL, progress, notes, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    wattif_status status = replay_check_end(list->workloads, list->count, err);
    if (status == WATTIF_OK && !list->words) {
        status = read_maps(list, notes, err);
    }
    request->jobs = list->workloads;
    request->job_count = list->count;
    request->placement = list->maps.servers ? &list->maps : NULL;
    return status;
}

void job_list_clear(struct job_list *list)
{
    for (size_t j = 0; list->workloads && j < list->count; j++) {
        workload_destroy(list->workloads[j]);
    }
    free(list->workloads);
    if (list->words) {
        for (size_t j = 0; j < list->count; j++) {
            edits_clear(&list->edits[j]);
        }
        free(list->edits);
    }
    tracer_config_clear(&list->config);
    placement_rule_clear(&list->maps);
}
