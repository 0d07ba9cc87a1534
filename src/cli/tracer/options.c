// SPDX-License-Identifier: BSD-3-Clause
// Reads TraceR's options, which are written --name=value with any prefix of the name.
#include "cli/tracer/options.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "base/words.h"
#include "cli/help.h"

enum { DEFAULT_TIMER_FREQUENCY = 5000, LAST_SYNC_MODE = 5, PS_PER_NS = 1000 };

enum option { SYNCH, TIMER_FREQUENCY, LP_IO_DIR, END, HELP, VERSION, FIRST_TUNING };

// Those after FIRST_TUNING tune an engine that is not here, and change no result.
static const char *const names[] = {
    "synch",
    "timer-frequency",
    "lp-io-dir",
    "end",
    "help",
    "version",
    "nkp",
    "extramem",
    "max-opt-lookahead",
    "cons-lookahead",
    "batch",
    "gvt-interval",
    "report-interval",
    "avl-size",
    "buddy-size",
    "lz4-knob",
    "read-buffer",
    "send-buffer",
    "clock-rate",
};

void tracer_options_page(struct page *page)
{
    static const struct definition acting[] = {
        {{"--timer-frequency=N"},
         .meaning =
             "Rank 0 of each job prints its time at every Nth task (default 5000; 0 for never)"},
        {{"--end=NS"}, .meaning = "Stop at this simulated time, in nanoseconds"},
        {{"--lp-io-dir=DIR"}, .meaning = "Write links.csv and nodes.csv in this folder"},
        {{"--synch=1..5"}, .meaning = "All give the same result"},
        {{"--help"}, .meaning = "Show the help"},
        {{"--version"}, .meaning = "Show the version"},
    };
    page_text(page, "It takes TraceR's command line and prints TraceR's lines. 'wattif replay' "
                    "reads the same files, and tells more.");
    page_heading(page, "Options");
    for (size_t i = 0; i < COUNT_OF(acting); i++) {
        page_term(page, &acting[i], PAGE_NAME_WIDTH);
    }
    wattif_error idle = {"Any option may be cut short. These are accepted, and without effect:"};
    for (size_t i = FIRST_TUNING; i < COUNT_OF(names); i++) {
        error_append(&idle, " --%s%c", names[i], i + 1 < COUNT_OF(names) ? ',' : '.');
    }
    page_text(page, idle.text);
    page_heading(page, "Example");
    page_lines(page, "", "mpirun -np 4 traceR --sync=3 -- torus.conf tracer_config");
}

void tracer_options_print_help(void)
{
    struct page page = help_begin(stdout);
    page_lines(&page, "", TRACER_USAGE);
    page_text(&page, TRACER_SUMMARY ".");
    tracer_options_page(&page);
}

// Where a prefix fits several names the first wins, so an option that acts beats one that does not.
static wattif_status find_option(const char *name, size_t *out, wattif_error *err)
{
    struct suggestion suggestion = {.word = name};
    for (*out = 0; *name && *out < COUNT_OF(names); ++*out) {
        if (text_starts_with(names[*out], name)) {
            return WATTIF_OK;
        }
        suggestion_offer(&suggestion, names[*out]);
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "traceR has no option --%s; did you mean --%s?", name,
                         suggestion.best);
    }
    return error_set(err, WATTIF_EINPUT, "traceR has no option --%s; see 'traceR --help'", name);
}

static wattif_status read_option(const char *word, struct tracer_options *out, wattif_error *err)
{
    size_t length = strcspn(word, "=");
    const char *value = word[length] && word[length + 1] ? word + length + 1 : NULL;
    size_t option = 0;
    wattif_status status = find_option(label_format("%.*s", (int)length, word).text, &option, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct label name = label_format("--%s", names[option]);
    if (!value && option != HELP && option != VERSION) {
        return error_set(err, WATTIF_EINPUT, "%s needs a value; write %s=VALUE", name.text,
                         name.text);
    }
    uint64_t mode = 0;
    double number = 0;
    switch (option) {
    case SYNCH:
        return word_as_count(value, name.text, 1, LAST_SYNC_MODE, &mode, err);
    case TIMER_FREQUENCY:
        return word_as_count(value, name.text, 0, UINT32_MAX, &out->timer_frequency, err);
    case LP_IO_DIR:
        out->statistics = value;
        return WATTIF_OK;
    case END:
        status = word_as_number(value, name.text, 1.0 / PS_PER_NS, &number, err);
        out->end_ps = ps_round(number * PS_PER_NS);
        return status;
    case HELP:
        out->wants_help = true;
        return WATTIF_OK;
    case VERSION:
        out->wants_version = true;
        return WATTIF_OK;
    default:
        return word_as_number(value, name.text, 0, &number, err);
    }
}

wattif_status tracer_options_parse(int argc, char **argv, struct tracer_options *out,
                                   wattif_error *err)
{
    *out = (struct tracer_options){.timer_frequency = DEFAULT_TIMER_FREQUENCY};
    bool has_options = true;
    size_t files = 0;
    wattif_status status = WATTIF_OK;
    for (int i = 1; status == WATTIF_OK && i < argc; i++) {
        if (has_options && strcmp(argv[i], "--") == 0) {
            has_options = false;
        } else if (has_options && *argv[i] == '-') {
            status = read_option(argv[i] + strspn(argv[i], "-"), out, err);
        } else {
            *(files++ == 0 ? &out->network : &out->config) = argv[i];
        }
    }
    if (status == WATTIF_OK && files != 2 && !out->wants_help && !out->wants_version) {
        return error_set(err, WATTIF_EINPUT,
                         "traceR takes 2 files, not %zu: traceR [OPTION...] -- NETWORK.conf "
                         "TRACER_CONFIG; see 'traceR --help'",
                         files);
    }
    return status;
}
