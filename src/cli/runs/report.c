// SPDX-License-Identifier: BSD-3-Clause
// wattif report: stored runs as one HTML page.
#include "report/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "base/text.h"
#include "base/units.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/selection.h"
#include "cli/target.h"
#include "report/server.h"

enum {
    FLAG_FILTER,
    FLAG_OUTPUT = FLAG_FILTER + FILTER_FLAG_COUNT,
    FLAG_SERVE,
    FLAG_PORT,
    FLAG_NORC
};

static const struct flag flags[] = {
    FILTER_FLAGS(FLAG_FILTER),
    [FLAG_OUTPUT] = {"output", "FILE", "Write this file, not report.html; - for standard output"},
    [FLAG_SERVE] = {"serve", NULL, "Show the live store to a browser on this host, until Ctrl-C"},
    [FLAG_PORT] = {"port", "N", "Serve on this port, not 8888; 0 for any that is free"},
    [FLAG_NORC] = {"norc", "DIR|FILE", "Show NORC's results, from a folder or zip, not the store"},
};

static const char *output_of(const struct arguments *arguments)
{
    const char *path = arguments_value(arguments, FLAG_OUTPUT);
    return path ? path : "report.html";
}

static wattif_status write_report(struct export_job *job, const char *path, wattif_error *err)
{
    bool is_to_path = strcmp(path, "-") != 0;
    wattif_status status = selection_write(&report_format, job, path, err);
    if (status == WATTIF_OK && job->ids->count == 0) {
        notes_add(&job->notes, "no run matches; make one with 'wattif run -- COMMAND'");
    }
    say_warnings(&job->notes);
    notes_clear(&job->notes);
    if (status == WATTIF_OK && is_to_path) {
        say("wrote %s, with %s run%s; open it in a browser", printable(path, 120).text,
            format_count(job->ids->count).text, plural(job->ids->count));
    }
    return status;
}

static wattif_status write_file(const struct arguments *arguments, struct selection *selection,
                                wattif_error *err)
{
    run_ids ids = {0};
    wattif_status status = open_store(&selection->store, err);
    if (status == WATTIF_OK) {
        status = selection_find(selection, arguments, &ids, err);
    }
    if (status == WATTIF_OK) {
        struct export_job job = {.store = selection->store, .ids = &ids};
        status = write_report(&job, output_of(arguments), err);
    }
    free(ids.items);
    return status;
}

static wattif_status write_norc_file(const struct arguments *arguments, wattif_error *err)
{
    for (size_t i = 0; i < arguments->flags.count; i++) {
        size_t flag = arguments->flags.items[i].index;
        if (flag != FLAG_NORC && flag != FLAG_OUTPUT) {
            return error_set(err, WATTIF_EINPUT, "--%s is for stored runs; give it or --norc",
                             flags[flag].name);
        }
    }
    if (arguments->word_count > 0) {
        return error_set(err, WATTIF_EINPUT, "--norc shows no stored runs; leave out '%s'",
                         arguments->words[0]);
    }
    const char *path = output_of(arguments);
    struct export_job job = {.input_path = arguments_value(arguments, FLAG_NORC)};
    const char *input = text_ends_with(path, ".cubex") ? path : job.input_path;
    wattif_status status = target_check("--output", path, input, err);
    if (status == WATTIF_OK) {
        status = selection_write(&norc_report_format, &job, path, err);
    }
    if (status == WATTIF_OK) {
        say_warnings(&job.notes);
    }
    notes_clear(&job.notes);
    if (status == WATTIF_OK && strcmp(path, "-") != 0) {
        say("wrote %s; open it in a browser", printable(path, 120).text);
    }
    return status;
}

struct served {
    const struct arguments *arguments;
    struct selection *selection;
};

// Without a file it only checks that the store and the names are sound.
static wattif_status write_live_page(void *context, const char *run_id, FILE *file,
                                     wattif_error *err)
{
    const struct served *served = context;
    struct selection *selection = served->selection;
    run_ids ids = {0};
    wattif_status status = store_open_read_only(store_path().text, &selection->store, err);
    if (status == WATTIF_OK) {
        status = selection_find(selection, served->arguments, &ids, err);
    }
    if (status == WATTIF_OK && file) {
        struct export_job job = {.store = selection->store, .ids = &ids, .file = file};
        status = report_write(&job, run_id, err);
        notes_clear(&job.notes);
    }
    free(ids.items);
    store_close(selection->store);
    selection->store = NULL;
    return status;
}

static wattif_status serve(struct served *served, int port, wattif_error *err)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, NULL); // the server's thread inherits this
    struct server server = {.write_page = write_live_page, .context = served};
    wattif_status status = server_start(&server, port, err);
    if (status != WATTIF_OK) {
        return status;
    }
    say("serving until Ctrl-C; from another computer, first run: ssh -L %u:localhost:%u %s",
        server.port, server.port, printable(host_name().text, 64).text);
    printf("http://localhost:%u/?token=%s\n", server.port, server.token);
    fflush(stdout);
    sigwait(&endings, &(int){0});
    server_stop(&server);
    return WATTIF_OK;
}

static wattif_status read_port(const struct arguments *arguments, int *port, wattif_error *err)
{
    const char *text = arguments_value(arguments, FLAG_PORT);
    bool is_served = arguments_value(arguments, FLAG_SERVE);
    if (is_served && arguments_value(arguments, FLAG_OUTPUT)) {
        return error_set(err, WATTIF_EINPUT, "--serve writes no file; give it or --output");
    }
    if (text && !is_served) {
        return error_set(err, WATTIF_EINPUT, "--port is for --serve; add that");
    }
    uint64_t number = 0;
    wattif_status status =
        text ? word_as_count(text, "--port", 0, UINT16_MAX, &number, err) : WATTIF_OK;
    *port = text ? (int)number : SERVER_USUAL_PORT;
    return status;
}

static wattif_status show_store(const struct arguments *arguments, wattif_error *err)
{
    struct selection selection = {0};
    struct served served = {arguments, &selection};
    int port = 0;
    wattif_status status = read_port(arguments, &port, err);
    if (status == WATTIF_OK) {
        status = selection_read(arguments, FLAG_FILTER, &selection, err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, FLAG_SERVE)) {
        status = write_live_page(&served, NULL, NULL, err);
        status = status == WATTIF_OK ? serve(&served, port, err) : status;
    } else if (status == WATTIF_OK) {
        status = write_file(arguments, &selection, err);
    }
    selection_close(&selection);
    return status;
}

static int run(const struct arguments *arguments)
{
    wattif_error err;
    wattif_status status = report_check(&err);
    if (status == WATTIF_OK) {
        status = arguments_value(arguments, FLAG_NORC) ? write_norc_file(arguments, &err)
                                                       : show_store(arguments, &err);
    }
    return conclude(status, &err);
}

const struct command report_command = {
    .name = "report",
    .summary = "Write stored runs as one HTML page with charts, or serve it",
    .usage = "[NAME|RUN...] [OPTION...]\n--norc DIR|FILE [--output FILE]",
    .example = "wattif report melt --since 7d --output melt.html",
    .more_examples = "wattif report --serve",
    .details = MEANING_OF_RUNS,
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
