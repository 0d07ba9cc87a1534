// SPDX-License-Identifier: BSD-3-Clause
// Writing the page: its frame, and then the runs and topics as JSON.
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "report/bounds.h"
#include "report/topics.h"

// The run that passes this is the last to get its details.
enum { DETAIL_BYTES = 5 << 20 };

extern const unsigned char report_frame[]; // made by embed.cmake; empty without D3

wattif_status report_check(wattif_error *err)
{
    if (!*report_frame) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "this wattif was built without D3, which draws the charts; install "
                         "node-d3 or give -DWATTIF_D3=PATH/d3.min.js, and build with "
                         "-DWATTIF_WITH_D3=ON");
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

static wattif_status write_run(struct export_job *job, const struct run *summary, bool is_detailed,
                               size_t *bytes, wattif_error *err)
{
    struct run run = {0};
    wattif_status status =
        is_detailed ? store_load(job->store, summary->id, DETAIL_ALL, &run, err) : WATTIF_OK;
    if (status == WATTIF_OK) {
        json_t *object = is_detailed ? bounded_details(&run) : bounded_summary(summary);
        status = write_escaped(job->file, object, bytes, err);
        json_decref(object);
    }
    run_clear(&run);
    return status;
}

static wattif_status write_runs(struct export_job *job, const struct topic_source *source,
                                const char *wanted_id, wattif_error *err)
{
    fputs("<script type=\"application/json\" id=\"runs\">[", job->file);
    wattif_status status = WATTIF_OK;
    size_t bytes = 0;
    size_t detailed = 0;
    for (size_t i = source->run_count; status == WATTIF_OK && !ferror(job->file) && i-- > 0;) {
        bool is_detailed =
            bytes < DETAIL_BYTES || (wanted_id && strcmp(source->runs[i].id, wanted_id) == 0);
        detailed += is_detailed;
        status = write_run(job, &source->runs[i], is_detailed, &bytes, err);
        fputs(i > 0 ? ",\n" : "", job->file);
    }
    fputs("]</script>\n", job->file);
    if (status == WATTIF_OK && !ferror(job->file) && detailed < source->run_count) {
        notes_add(&job->notes,
                  "%zu of %zu runs have their details, and the others are only listed; choose "
                  "fewer by name, --where or --since",
                  detailed, source->run_count);
    }
    return status;
}

// The topics come first, so that nothing is written if they fail.
static wattif_status write_source(struct export_job *job, const struct topic_source *source,
                                  const char *wanted_id, wattif_error *err)
{
    json_t *topics = NULL;
    wattif_status status = topics_gather(source, &topics, err);
    if (status == WATTIF_OK) {
        fputs((const char *)report_frame, job->file);
        status = write_runs(job, source, wanted_id, err);
    }
    if (status == WATTIF_OK) {
        fputs("<script type=\"application/json\" id=\"topics\">", job->file);
        status = write_escaped(job->file, topics, &(size_t){0}, err);
        fputs("</script>\n</body>\n</html>\n", job->file);
    }
    json_decref(topics);
    return status;
}

wattif_status report_write(struct export_job *job, const char *wanted_id, wattif_error *err)
{
    struct run *runs = calloc(job->ids->count + 1, sizeof *runs);
    if (!runs) {
        return error_no_memory(err);
    }
    struct topic_source source = {.store = job->store, .runs = runs, .run_count = job->ids->count};
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < source.run_count; i++) {
        status = store_load(job->store, job->ids->items[i].text, DETAIL_SUMMARY, &runs[i], err);
        if (job->progress) {
            job->progress(job->context, (double)(i + 1) / (double)source.run_count);
        }
    }
    if (status == WATTIF_OK) {
        status = write_source(job, &source, wanted_id, err);
    }
    for (size_t i = 0; i < source.run_count; i++) {
        run_clear(&runs[i]);
    }
    free(runs);
    return status;
}

static wattif_status write_page(struct export_job *job, wattif_error *err)
{
    return report_write(job, NULL, err);
}

static wattif_status write_norc_page(struct export_job *job, wattif_error *err)
{
    struct topic_source source = {.norc_path = job->input_path, .notes = &job->notes};
    return write_source(job, &source, NULL, err);
}

const struct export_format report_format = {"html", ".html", write_page};
const struct export_format norc_report_format = {"html", ".html", write_norc_page};
