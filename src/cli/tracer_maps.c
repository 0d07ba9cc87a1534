// SPDX-License-Identifier: BSD-3-Clause
// Reads the map files that a tracer_config names.
#include "cli/tracer_maps.h"

#include "replay/map_files.h"

wattif_status tracer_maps_read(const struct tracer_config *config, struct workload *const *jobs,
                               struct placement_rule *out, struct notes *notes, wattif_error *err)
{
    size_t count = config->jobs.count;
    const char **paths = calloc(count, sizeof *paths);
    if (!paths) {
        return error_no_memory(err);
    }
    for (size_t j = 0; j < count; j++) {
        paths[j] = config->jobs.items[j].map;
        if (paths[j] && !config->global_map) {
            notes_add(notes, "%s: the global map is NA, so the jobs' maps have no effect",
                      config->path);
        }
    }
    wattif_status status = config->global_map
                               ? map_files_read(config->global_map, paths, jobs, count, out, err)
                               : WATTIF_OK;
    if (status != WATTIF_OK) {
        error_prefix(err, "%s: ", config->path);
    }
    free(paths);
    return status;
}
