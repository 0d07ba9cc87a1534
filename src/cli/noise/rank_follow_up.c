// SPDX-License-Identifier: BSD-3-Clause
// Writing the experiment that measures a ranking's recommended counters.
#include "cli/noise/rank_follow_up.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/textfile.h"
#include "campaign/sweep/campaign.h"
#include "campaign/sweep/follow_up.h"
#include "cli/command.h"
#include "cli/output.h"

static bool holds(const char *path, const char *text)
{
    char *old = NULL;
    bool is_same =
        textfile_read(path, &old, &(wattif_error){0}) == WATTIF_OK && strcmp(old, text) == 0;
    free(old);
    return is_same;
}

static wattif_status create(const char *path, const char *text, wattif_error *err)
{
    FILE *file = fopen(path, "wxe");
    if (!file && errno == EEXIST) {
        return holds(path, text)
                   ? WATTIF_OK
                   : error_set(err, WATTIF_EINPUT,
                               "%s is there already, and stays as it is; 'wattif noise rank "
                               "--follow-up FILE' writes the follow-up elsewhere",
                               path);
    }
    bool is_written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && is_written) {
        return WATTIF_OK;
    }
    error_format(err, "cannot write %s: %s", path, strerror(errno));
    if (file) {
        unlink(path);
    }
    return WATTIF_ESYSTEM;
}

// A count and its part outside MPI come from one event.
static json_t *events_of(const json_t *counters)
{
    json_t *events = json_array();
    for (size_t i = 0; i < json_array_size(counters); i++) {
        struct label event = event_behind(text_at(counters, i));
        bool is_new = *event.text;
        for (size_t j = 0; is_new && j < json_array_size(events); j++) {
            is_new = strcmp(text_at(events, j), event.text) != 0;
        }
        if (is_new) {
            json_array_append_new(events, json_string(event.text));
        }
    }
    return events;
}

static wattif_status write_file(const struct feed *feed, const json_t *counters, const char *name,
                                const char *path, wattif_error *err)
{
    json_t *events = events_of(counters);
    const char *best = text_at(counters, 0);
    struct follow_up follow_up = {&feed->plan, feed->runs.items[0].labels[NORC_BENCHMARK], name,
                                  strcmp(best, feed->kind->wall_time) == 0 ? "wall_seconds" : best,
                                  events};
    char *text = NULL;
    wattif_status status = follow_up_text(&follow_up, &text, err);
    if (status == WATTIF_OK) {
        status = create(path, text, err);
    }
    free(text);
    json_decref(events);
    return status;
}

wattif_status noise_follow_up(const struct feed *feed, const json_t *counters, const char *path,
                              json_t *object, wattif_error *err)
{
    json_object_set_new(object, "follow_up", json_null());
    if (json_array_size(counters) == 0 || (!path && !feed->plan.json)) {
        return path ? error_set(err, WATTIF_ESYSTEM,
                                "no counter is recommended, so %s is not written", path)
                    : WATTIF_OK;
    }
    struct label name = label_format(
        "%.70s-extrap", feed->is_stored ? feed->name : feed->runs.items[0].labels[NORC_BENCHMARK]);
    struct path file = path_join("", path ? path : "");
    if (!path) {
        struct label leaf = label_format("%.150s.yaml", basename(campaign_home(name.text).text));
        file = path_join(feed->plan.directory, leaf.text);
    }
    wattif_status status = write_file(feed, counters, name.text, file.text, err);
    fflush(stdout);
    if (status == WATTIF_OK) {
        json_object_set_new(object, "follow_up", json_text(file.text));
        say("%s measures the recommended counters for Extra-P", file.text);
    } else if (!path) {
        say("warning: %s", err->text);
    }
    return path ? status : WATTIF_OK;
}
