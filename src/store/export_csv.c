// SPDX-License-Identifier: BSD-3-Clause
// Runs as CSV (RFC 4180, with LF) that a spreadsheet opens without running any of it.
#include <math.h>
#include <string.h>
#include <time.h>

#include "store/export.h"
#include "store/run_json.h"
#include "store/utf8.h"

static const char run_headings[] = "id,batch,kind,name,host,started_utc,status,exit_status,command";
static const char source_headings[] = ",estimated,predicted,energy_covers,energy_shared";
static const char detail_headings[] =
    ",scope_host,rank,thread,part_kind,part,metric,value,source,note";

struct sheet {
    FILE *file;
    // Has every parameter, tag and metric of any run, in the order of their columns.
    struct run columns;
};

static bool is_number(const char *text)
{
    char *end = NULL;
    return isfinite(strtod(text, &end)) && !*end && !text[strspn(text, "+-.0123456789eE")];
}

// Writes the comma before it too.
static void write_cell(FILE *file, const char *prefix, const char *text)
{
    char first = text[strspn(text, " \t\n")];
    bool is_formula = !*prefix && first && strchr("=+-@", first) && !is_number(text);
    const char *quote = strpbrk(text, ",;\"\t\n") ? "\"" : "";
    fprintf(file, ",%s%s", quote, is_formula ? "'" : prefix);
    for (; *text; text++) {
        size_t control = *text == '\n' || *text == '\t' ? 0 : utf8_control_bytes(text);
        if (*text == '"') {
            putc_unlocked('"', file);
        }
        putc_unlocked(control ? '?' : *text, file);
        text += control ? control - 1 : 0;
    }
    fputs(quote, file);
}

static void write_text(FILE *file, const char *text)
{
    write_cell(file, "", text ? text : "");
}

static void write_number(FILE *file, double number)
{
    json_t *value = json_quantity(number);
    fprintf(file, ",%s", json_is_number(value) ? json_number_text(value).text : "");
    json_decref(value);
}

static void add_keys(struct run *columns, pairs *keys, const pairs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        run_set_pair(columns, keys, list->items[i].key, "");
    }
}

static wattif_status add_columns(void *context, const struct run *run, wattif_error *err)
{
    struct run *columns = context;
    add_keys(columns, &columns->parameters, &run->parameters);
    add_keys(columns, &columns->tags, &run->tags);
    for (size_t i = 0; i < run->values.count; i++) {
        run_measured(columns, WHOLE_RUN, run->values.items[i].name, 0);
    }
    return columns->is_out_of_memory ? error_no_memory(err) : WATTIF_OK;
}

static bool is_heading_taken(const char *name)
{
    struct label taken = label_format(",%s%s,", run_headings, source_headings);
    return strstr(taken.text, label_format(",%s,", name).text) || text_starts_with(name, "tag.") ||
           text_starts_with(name, "param.") || text_starts_with(name, "metric.");
}

static void write_headings(const struct sheet *sheet, bool has_details)
{
    const struct run *columns = &sheet->columns;
    fputs(run_headings, sheet->file);
    for (size_t i = 0; i < columns->parameters.count; i++) {
        write_cell(sheet->file, "param.", columns->parameters.items[i].key);
    }
    for (size_t i = 0; i < columns->tags.count; i++) {
        write_cell(sheet->file, "tag.", columns->tags.items[i].key);
    }
    for (size_t i = 0; !has_details && i < columns->values.count; i++) {
        const char *name = columns->values.items[i].name;
        write_cell(sheet->file, is_heading_taken(name) ? "metric." : "", name);
    }
    fprintf(sheet->file, "%s\n", has_details ? detail_headings : source_headings);
}

static void write_pairs(FILE *file, const pairs *keys, const pairs *list)
{
    for (size_t i = 0; i < keys->count; i++) {
        write_text(file, pairs_find(list, keys->items[i].key));
    }
}

static bool write_labels(const struct sheet *sheet, const struct run *run)
{
    struct label date = {0};
    struct tm parts;
    if (fabs(run->started_seconds) < 1e12 &&
        gmtime_r(&(time_t){(time_t)run->started_seconds}, &parts)) {
        strftime(date.text, sizeof date.text, "%Y-%m-%d %H:%M:%S", &parts);
    }
    const char *texts[] = {run->batch, run->kind, run->name,
                           run->host,  date.text, run_status_names[run->status]};
    fputs(run->id, sheet->file);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text(sheet->file, texts[i]);
    }
    write_number(sheet->file, run->exit_status);
    char *command = run_command_line(run);
    bool is_written = command;
    write_text(sheet->file, command);
    free(command);
    write_pairs(sheet->file, &sheet->columns.parameters, &run->parameters);
    write_pairs(sheet->file, &sheet->columns.tags, &run->tags);
    return is_written;
}

static bool write_names_from(FILE *file, const struct run *run, enum source source)
{
    char *names = NULL;
    size_t size = 0;
    FILE *list = open_memstream(&names, &size);
    for (size_t i = 0; list && i < run->values.count; i++) {
        if (run->values.items[i].source == source) {
            fprintf(list, "%s%s", ftell(list) > 0 ? " " : "", run->values.items[i].name);
        }
    }
    bool is_written = list && fclose(list) == 0;
    write_text(file, names);
    free(names);
    return is_written;
}

static wattif_status write_run(void *context, const struct run *run, wattif_error *err)
{
    const struct sheet *sheet = context;
    bool is_written = write_labels(sheet, run);
    for (size_t i = 0; i < sheet->columns.values.count; i++) {
        write_number(sheet->file, run_number(run, WHOLE_RUN, sheet->columns.values.items[i].name));
    }
    is_written &= write_names_from(sheet->file, run, SOURCE_ESTIMATED);
    is_written &= write_names_from(sheet->file, run, SOURCE_PREDICTED);
    write_text(sheet->file, run_fact(run, "", FACT_COVERS));
    write_text(sheet->file, run_fact(run, "", FACT_SHARED));
    fputc('\n', sheet->file);
    return is_written ? WATTIF_OK : error_no_memory(err);
}

static wattif_status write_values(void *context, const struct run *run, wattif_error *err)
{
    const struct sheet *sheet = context;
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        struct scope scope = value->scope;
        if (!write_labels(sheet, run)) {
            return error_no_memory(err);
        }
        write_text(sheet->file, scope.host);
        write_number(sheet->file, scope.rank == SCOPE_ALL ? NAN : (double)scope.rank);
        write_number(sheet->file, scope.thread == SCOPE_ALL ? NAN : (double)scope.thread);
        write_text(sheet->file, part_kind_names[scope.kind]);
        write_text(sheet->file, scope.part);
        write_text(sheet->file, value->name);
        write_number(sheet->file, value->number);
        write_text(sheet->file, source_names[value->source]);
        write_text(sheet->file, value->note);
        fputc('\n', sheet->file);
    }
    return WATTIF_OK;
}

static wattif_status write_sheet(struct export_job *job, wattif_error *err)
{
    struct sheet sheet = {.file = job->file};
    wattif_status status = export_each(job, DETAIL_SUMMARY, add_columns, &sheet.columns, err);
    if (status == WATTIF_OK) {
        write_headings(&sheet, job->has_details);
        status = job->has_details ? export_each(job, DETAIL_VALUES, write_values, &sheet, err)
                                  : export_each(job, DETAIL_SUMMARY, write_run, &sheet, err);
    }
    run_clear(&sheet.columns);
    return status;
}

const struct export_format csv_format = {"csv", ".csv", write_sheet};
