// SPDX-License-Identifier: BSD-3-Clause
// Runs as a JSON array, with one run on each line.
#include "store/export.h"
#include "store/run_json.h"

struct array {
    FILE *file;
    size_t count;
};

static wattif_status write_run(void *context, const struct run *run, wattif_error *err)
{
    struct array *array = context;
    json_t *object = run_to_json(run);
    if (!object) {
        return error_no_memory(err);
    }
    fputs(array->count++ ? ",\n" : "[\n", array->file);
    json_write(array->file, object, JSON_ONE_LINE);
    json_decref(object);
    return WATTIF_OK;
}

static wattif_status write_array(struct export_job *job, wattif_error *err)
{
    struct array array = {job->file, 0};
    wattif_status status = export_each(job, DETAIL_ALL, write_run, &array, err);
    if (status == WATTIF_OK) {
        fputs(array.count ? "\n]\n" : "[]\n", job->file);
    }
    return status;
}

const struct export_format json_format = {"json", ".json", write_array};
