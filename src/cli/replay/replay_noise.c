// SPDX-License-Identifier: BSD-3-Clause
// Turns the patterns and stored samples of --noise into sources of interruptions.
#include "cli/replay/replay_noise.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "noise/pattern.h"
#include "noise/sampler.h"
#include "store/store.h"

#define REMEDY \
    "give a run of 'wattif noise sample', or a pattern such as periodic:every=1ms,length=25us or " \
    "poisson:every=1s,length=2ms"

// `last` and a name mean the newest such sample, since replays are stored too.
static wattif_status find_sample(struct store *store, const char *word, run_ids *ids,
                                 wattif_error *err)
{
    static const struct pair sampled = {"kind", SAMPLE_KIND};
    struct run_filter filter = {.names = &word,
                                .name_count = strcmp(word, "last") != 0,
                                .where = &sampled,
                                .where_count = 1,
                                .newest = 1};
    if (store_find(store, &filter, ids, err) == WATTIF_OK && ids->count > 0) {
        return WATTIF_OK;
    }
    wattif_status status = store_resolve(store, word, ids, err);
    if (status != WATTIF_EINPUT) {
        return status;
    }
    struct noise_pattern load;
    wattif_error ignored;
    if (noise_pattern_parse(word, &load, &ignored) == WATTIF_OK) {
        return error_set(
            err, WATTIF_EINPUT,
            "that is a load for 'wattif noise make', and a replay takes the "
            "interruptions that a load causes; sample them while it runs, and " REMEDY);
    }
    if (strchr(word, '=')) {
        return error_set(err, WATTIF_EINPUT, "there is no such pattern or run; " REMEDY);
    }
    error_append(err, "; " REMEDY);
    return status;
}

// The CPUs' recordings are joined end to end.
static wattif_status add_recording(const struct run *run, struct interruptions *noise,
                                   wattif_error *err)
{
    ARRAY(struct interruption) all = {0};
    ps_t span = 0;
    for (size_t s = 0; s < run->series.count; s++) {
        const struct run_series *series = &run->series.items[s];
        ps_t start = span;
        for (size_t i = 0; strcmp(series->name, SAMPLE_SERIES) == 0 && i < series->points.count;
             i++) {
            struct point point = series->points.items[i];
            ps_t begin = ps_add(start, ps_from_seconds(fmax(point.seconds, 0)));
            span = ps_add(begin, ps_from_seconds(fmax(point.mean, 0)));
            if (span > begin && !ARRAY_PUSH(all, (struct interruption){begin, span})) {
                free(all.items);
                return error_no_memory(err);
            }
        }
    }
    if (span == 0) {
        free(all.items);
        return error_set(err, WATTIF_EINPUT, "run %s is no recording of interruptions; " REMEDY,
                         run->id);
    }
    return interruptions_add_recorded(noise, all.items, all.count, span, err);
}

static wattif_status add_stored(const char *word, struct interruptions *noise, struct run_id *id,
                                struct notes *notes, wattif_error *err)
{
    struct store *store = NULL;
    run_ids ids = {0};
    struct run run = {0};
    wattif_status status = store_open(store_path().text, &store, notes, err);
    if (status == WATTIF_OK) {
        status = find_sample(store, word, &ids, err);
    }
    if (status == WATTIF_OK && ids.count > 0) {
        *id = ids.items[ids.count - 1];
        status = store_load(store, id->text, DETAIL_ALL, &run, err);
    }
    if (status == WATTIF_OK) {
        status = add_recording(&run, noise, err);
    }
    run_clear(&run);
    free(ids.items);
    store_close(store);
    return status;
}

static wattif_status add_source(const char *word, struct replay_noise *noise, struct notes *notes,
                                wattif_error *err)
{
    if (!*word) {
        return error_set(err, WATTIF_EINPUT, "--noise has an empty source; " REMEDY);
    }
    struct run_id id = {""};
    wattif_status status = interruptions_are_described(word)
                               ? interruptions_add_described(&noise->interruptions, word, err)
                               : add_stored(word, &noise->interruptions, &id, notes, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "--noise %.60s: ", word);
        return status;
    }
    char *before = noise->name;
    noise->name =
        text_format("%s%s%s", before ? before : "", before ? "+" : "", *id.text ? id.text : word);
    free(before);
    return noise->name ? WATTIF_OK : error_no_memory(err);
}

// Up to the next plus that is not an exponent's, as in every=1e+3us.
static size_t source_length(const char *text)
{
    size_t length = strcspn(text, "+");
    while (text[length] && memchr(text, '=', length) && tolower(text[length - 1]) == 'e' &&
           isdigit((unsigned char)text[length + 1])) {
        length += 1 + strcspn(text + length + 1, "+");
    }
    return length;
}

wattif_status replay_noise_load(const char *text, const char *seeds, struct replay_noise *noise,
                                struct notes *notes, wattif_error *err)
{
    if (seeds && !text) {
        return error_set(err, WATTIF_EINPUT,
                         "--seeds says how often to replay with --noise; for one seed of the "
                         "routing and placement, use --seed");
    }
    static const struct setting count = {"--seeds", SETTING_COUNT, .initial = "5", .least = 1,
                                         .most = 10000};
    wattif_status status = setting_parse(&count, &noise->seeds, seeds ? seeds : count.initial, err);
    if (!text || strcasecmp(text, NOISE_NONE) == 0) {
        return status;
    }
    for (bool has_more = true; status == WATTIF_OK && has_more;) {
        size_t length = source_length(text);
        char *word = strndup(text, length);
        status = word ? add_source(text_trim(word), noise, notes, err) : error_no_memory(err);
        free(word);
        has_more = text[length] != '\0';
        text += length + 1;
    }
    return status;
}

void replay_noise_clear(struct replay_noise *noise)
{
    interruptions_clear(&noise->interruptions);
    free(noise->name);
    noise->name = NULL;
}
