// SPDX-License-Identifier: BSD-3-Clause
// The formats of an export, and the file that takes it.
#include "store/export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/database.h"
#include "store/draft.h"

static const struct export_format *const formats[] = {&csv_format, &json_format, &extrap_format,
                                                      &store_format};

wattif_status export_format_find(const char *name, const char *path,
                                 const struct export_format **out, wattif_error *err)
{
    struct label choices = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (name ? strcasecmp(name, formats[i]->name) == 0
                 : path && text_ends_with(path, formats[i]->suffix)) {
            *out = formats[i];
            return WATTIF_OK;
        }
        label_append(&choices, "%s%s", i ? "|" : "", formats[i]->name);
    }
    if (name) {
        return error_set(err, WATTIF_EINPUT, "--format takes %s, not '%s'", choices.text, name);
    }
    return error_set(err, WATTIF_EINPUT, "export needs --format %s", choices.text);
}

wattif_status export_each(struct export_job *job, enum run_detail detail, export_visit *visit,
                          void *context, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    // Whoever closes the file tells of its error.
    for (size_t i = 0; status == WATTIF_OK && i < job->ids->count && !ferror(job->file); i++) {
        struct run run = {0};
        status = store_load(job->store, job->ids->items[i].text, detail, &run, err);
        if (status == WATTIF_OK) {
            status = visit(context, &run, err);
        }
        run_clear(&run);
        if (job->progress) {
            job->progress(job->context, (double)(i + 1) / (double)job->ids->count);
        }
    }
    return status;
}

static wattif_status cannot_write(const char *path, wattif_error *err)
{
    return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path, strerror(errno));
}

// A pipe, a device or a descriptor cannot be replaced.
static wattif_status export_to_stream(const struct export_format *format, struct export_job *job,
                                      const char *path, wattif_error *err)
{
    job->file = fopen(path, "ae");
    if (!job->file) {
        return cannot_write(path, err);
    }
    wattif_status status = format->write(job, err);
    bool is_written = !ferror(job->file);
    is_written &= fclose(job->file) == 0;
    return status == WATTIF_OK && !is_written ? cannot_write(path, err) : status;
}

wattif_status export_to_path(const struct export_format *format, struct export_job *job,
                             const char *path, wattif_error *err)
{
    struct stat about;
    struct path target = path_join("", path);
    if (stat(path, &about) == 0) {
        if (!S_ISREG(about.st_mode) || strcmp(path, "/dev/stdout") == 0 ||
            text_starts_with(path, "/dev/fd/")) {
            return export_to_stream(format, job, path, err);
        }
        if (access(path, W_OK) != 0 || !realpath(path, target.text)) {
            return cannot_write(path, err);
        }
    }
    struct draft draft;
    if (!draft_open(&draft, target.text)) {
        return cannot_write(path, err);
    }
    job->file = draft.file;
    job->draft_path = draft.hidden.text;
    wattif_status status = format->write(job, err);
    job->draft_path = NULL;
    if (status != WATTIF_OK) {
        draft_discard(&draft);
        return status;
    }
    return draft_finish(&draft, true) ? WATTIF_OK : cannot_write(path, err);
}
