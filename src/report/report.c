// SPDX-License-Identifier: BSD-3-Clause
// Writing the page: its frame, and then the runs as JSON.
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "report/bounds.h"

// The run that passes this is the last to get its details.
enum { DETAIL_BYTES = 5 << 20 };

extern const unsigned char report_frame[]; // made by embed.cmake; empty without D3

wattif_status report_check(wattif_error *err)
{
    if (!*report_frame) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "this wattif was built without D3, which draws the charts; install "
                         "node-d3, or configure with -DWATTIF_D3=PATH/d3.min.js, and build again");
    }
    return WATTIF_OK;
}

// In JSON '<' occurs only within strings, where it could end the script element.
static wattif_status write_escaped(FILE *file, const json_t *object, size_t *bytes,
                                   wattif_error *err)
{
    char *text = object ? json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    if (!text) {
        return error_no_memory(err);
    }
    *bytes += strlen(text);
    for (char *rest = text; rest;) {
        fputs(strsep(&rest, "<"), file);
        fputs(rest ? "\\u003c" : "", file);
    }
    free(text);
    return WATTIF_OK;
}

static wattif_status write_run(struct export_job *job, const char *id, bool is_detailed,
                               size_t *bytes, wattif_error *err)
{
    struct run run = {0};
    wattif_status status =
        store_load(job->store, id, is_detailed ? DETAIL_ALL : DETAIL_SUMMARY, &run, err);
    if (status == WATTIF_OK) {
        json_t *object = is_detailed ? bounded_details(&run) : bounded_summary(&run);
        status = write_escaped(job->file, object, bytes, err);
        json_decref(object);
    }
    run_clear(&run);
    return status;
}

static wattif_status write_page(struct export_job *job, wattif_error *err)
{
    fputs((const char *)report_frame, job->file);
    fputs("<script type=\"application/json\" id=\"runs\">[", job->file);
    wattif_status status = WATTIF_OK;
    size_t bytes = 0;
    size_t detailed = 0;
    for (size_t i = job->ids->count; status == WATTIF_OK && !ferror(job->file) && i-- > 0;) {
        bool is_detailed = bytes < DETAIL_BYTES;
        detailed += is_detailed;
        status = write_run(job, job->ids->items[i].text, is_detailed, &bytes, err);
        fputs(i > 0 ? ",\n" : "", job->file);
    }
    fputs("]</script>\n</body>\n</html>\n", job->file);
    if (status == WATTIF_OK && !ferror(job->file) && detailed < job->ids->count) {
        notes_add(&job->notes,
                  "%zu of %zu runs have their details, and the others are only listed; choose "
                  "fewer by name, --where or --since",
                  detailed, job->ids->count);
    }
    return status;
}

const struct export_format report_format = {"html", ".html", write_page};
