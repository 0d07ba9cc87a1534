// SPDX-License-Identifier: BSD-3-Clause
// Checks described and recorded sources of interruptions, and lists them.
#include "replay/interruption_sources.h"

#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "base/options.h"

static const double MOST_SHARE = 0.99;

struct description {
    double every_s;
    double length_s;
    enum lengths lengths;
    enum phase phase;
};

#define AT(field) offsetof(struct description, field)

static const struct setting rows[] = {
    {"every", SETTING_QUANTITY, UNIT_SECONDS, AT(every_s), "auto", 1e-7, 3600,
     .help = "The period, or the mean time between arrivals; needed"},
    {"length", SETTING_QUANTITY, UNIT_SECONDS, AT(length_s), "auto", 1e-9, 3600,
     .help = "How long an interruption takes, or their mean; needed"},
    {"shape", SETTING_CHOICE, UNIT_NONE, AT(lengths), "fixed", .choices = "fixed|exponential",
     .help = "Of the lengths: fixed or exponential"},
    {"phase", SETTING_CHOICE, UNIT_NONE, AT(phase), "random", .choices = "random|together",
     .help = "Periodic: random for each rank, or together"},
};
const struct settings interruption_settings = {rows, COUNT_OF(rows)};

static const struct described_kind {
    const char *name;
    const char *keys;
    enum arrivals arrivals;
} kinds[] = {
    {"periodic", "every length shape phase", ARRIVALS_PERIODIC},
    {"poisson", "every length shape", ARRIVALS_POISSON},
};

static const struct described_kind *find_kind(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcasecmp(options_name(word).text, kinds[i].name) == 0) {
            return &kinds[i];
        }
    }
    return NULL;
}

bool interruptions_are_described(const char *word)
{
    return find_kind(word) != NULL;
}

static wattif_status add(struct interruptions *noise, struct interruption_source source,
                         wattif_error *err)
{
    if (noise->count == INTERRUPTION_MOST_SOURCES) {
        return error_set(err, WATTIF_EINPUT, "there can be at most %d sources",
                         INTERRUPTION_MOST_SOURCES);
    }
    double share = interruptions_share(noise) + (double)source.length_ps / (double)source.every_ps;
    if (share > MOST_SHARE) {
        return error_set(err, WATTIF_EINPUT,
                         "the interruptions would take %.4g%% of the time, and the limit is %g%%; "
                         "make them shorter or rarer",
                         100 * share, 100 * MOST_SHARE);
    }
    noise->sources[noise->count++] = source;
    return WATTIF_OK;
}

wattif_status interruptions_add_described(struct interruptions *noise, const char *word,
                                          wattif_error *err)
{
    const struct described_kind *kind = find_kind(word);
    struct description given;
    wattif_status status = options_parse(&interruption_settings, kind->keys, word, &given, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (isnan(given.every_s) || isnan(given.length_s)) {
        return error_set(err, WATTIF_EINPUT,
                         "say how often and how long, as in %s:every=1ms,length=25us", kind->name);
    }
    return add(noise,
               (struct interruption_source){.arrivals = kind->arrivals,
                                            .lengths = given.lengths,
                                            .phase = given.phase,
                                            .every_ps = ps_from_seconds(given.every_s),
                                            .length_ps = ps_from_seconds(given.length_s)},
               err);
}

wattif_status interruptions_add_recorded(struct interruptions *noise, struct interruption *recorded,
                                         size_t count, ps_t span_ps, wattif_error *err)
{
    struct interruption_source source = {.arrivals = ARRIVALS_RECORDED,
                                         .every_ps = span_ps,
                                         .recorded = recorded,
                                         .recorded_count = count};
    bool is_sound = span_ps < PS_LIMIT;
    for (size_t i = 0; is_sound && i < count; i++) {
        is_sound = recorded[i].begin >= (i > 0 ? recorded[i - 1].end : 0) &&
                   recorded[i].begin < recorded[i].end && recorded[i].end <= span_ps;
        source.length_ps += recorded[i].end - recorded[i].begin;
    }
    wattif_status status = WATTIF_OK;
    if (!is_sound) {
        status = error_set(err, WATTIF_EINPUT,
                           "its interruptions overlap or are out of order or range; sample again");
    } else if (count > 0) {
        status = add(noise, source, err);
    }
    if (status != WATTIF_OK || count == 0) {
        free(recorded);
    }
    return status;
}

void interruptions_clear(struct interruptions *noise)
{
    for (size_t i = 0; i < noise->count; i++) {
        free(noise->sources[i].recorded);
    }
    noise->count = 0;
}
