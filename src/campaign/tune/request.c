// SPDX-License-Identifier: BSD-3-Clause
// Reads the flags of a tuning, which its plan keeps as they were typed.
#include "campaign/tune/request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "campaign/sweep/experiment.h"
#include "campaign/sweep/template.h"

static const double USUAL_SLOWDOWN = 0.05;

const char *const tune_goal_names[2] = {[SEARCH_ENERGY] = "energy", [SEARCH_ENERGY_DELAY] = "edp"};

static const char *flag_text(const json_t *flags, const char *name)
{
    return json_string_value(json_object_get(flags, name));
}

static wattif_status read_bound(const struct knob *knob, const char *text, double *value,
                                wattif_error *err)
{
    struct knob_settings settings = {0};
    wattif_status status =
        knob_settings_parse(&settings, label_format("%s=%s", knob->name, text).text, err);
    *value = settings.items[0].value;
    return status;
}

// NAME, NAME=VALUE or NAME=LOW..HIGH, which is cut up in place.
static wattif_status read_wish(char *text, struct knob_wish *wish, wattif_error *err)
{
    *wish = (struct knob_wish){.least = -INFINITY, .most = INFINITY};
    wattif_status status = knob_find(text_trim(strsep(&text, "=")), &wish->knob, err);
    if (status != WATTIF_OK || !text) {
        return status;
    }
    char *dots = strstr(text, "..");
    if (dots) {
        *dots = '\0';
    }
    if ((status = read_bound(wish->knob, text, &wish->least, err)) == WATTIF_OK &&
        (status = read_bound(wish->knob, dots ? dots + 2 : text, &wish->most, err)) == WATTIF_OK &&
        wish->least > wish->most) {
        return error_set(err, WATTIF_EINPUT, "the range of %s must start with its lower end",
                         wish->knob->name);
    }
    return status;
}

static wattif_status add_wish(char *text, struct tune_request *request, wattif_error *err)
{
    struct knob_wish wish;
    wattif_status status = read_wish(text, &wish, err);
    if (status != WATTIF_OK) {
        return status;
    }
    size_t at = 0;
    while (at < request->wish_count && request->wishes[at].knob != wish.knob) {
        at++;
    }
    if (at == SEARCH_MOST_AXES) {
        return error_set(err, WATTIF_EINPUT, "at most %d knobs can be searched together",
                         SEARCH_MOST_AXES);
    }
    request->wishes[at] = wish;
    request->wish_count = MAX(request->wish_count, at + 1);
    return WATTIF_OK;
}

static wattif_status read_wishes(const json_t *texts, struct tune_request *request,
                                 wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(texts); i++) {
        char *copy = strdup(text_at(texts, i));
        status = copy ? WATTIF_OK : error_no_memory(err);
        for (char *rest = copy; status == WATTIF_OK && rest;) {
            status = add_wish(strsep(&rest, ","), request, err);
        }
        free(copy);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "--knob: ");
    }
    return status;
}

static wattif_status read_quantity(const json_t *flags, const char *name, enum unit unit,
                                   double *value, wattif_error *err)
{
    const char *text = flag_text(flags, name);
    if (!text) {
        return WATTIF_OK;
    }
    // The flag's own name says that they are watts.
    bool is_bare = unit == UNIT_WATTS && *text && !text[strspn(text, "0123456789.")];
    wattif_status status = units_parse(text, is_bare ? UNIT_NONE : unit, value, err);
    if (status == WATTIF_OK && !(*value >= 0 && isfinite(*value))) {
        status = error_set(err, WATTIF_EINPUT, "'%.60s' is not 0 or more", text);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "--%s: ", name);
    }
    return status;
}

wattif_status tune_request_read(const json_t *flags, struct tune_request *request,
                                wattif_error *err)
{
    *request = (struct tune_request){.max_slowdown = USUAL_SLOWDOWN,
                                     .accepts_shared = flag_text(flags, "shared-meter") != NULL};
    const char *goal = flag_text(flags, "goal");
    if (goal && strcasecmp(goal, tune_goal_names[SEARCH_ENERGY_DELAY]) == 0) {
        request->goal = SEARCH_ENERGY_DELAY;
        request->max_slowdown = INFINITY;
    } else if (goal && strcasecmp(goal, tune_goal_names[SEARCH_ENERGY]) != 0) {
        return error_set(err, WATTIF_EINPUT, "--goal is energy or edp, not '%.60s'", goal);
    }
    const char *trials = flag_text(flags, "trials");
    uint64_t count = 0;
    wattif_status status =
        trials ? word_as_count(trials, "--trials", 1, SEARCH_MOST_TRIALS, &count, err) : WATTIF_OK;
    request->trials = count;
    if (status == WATTIF_OK) {
        status = read_quantity(flags, "max-slowdown", UNIT_SHARE, &request->max_slowdown, err);
    }
    if (status == WATTIF_OK) {
        status = read_quantity(flags, "base-power", UNIT_WATTS, &request->base_watts, err);
    }
    return status == WATTIF_OK ? read_wishes(json_object_get(flags, "knob"), request, err) : status;
}

static json_t *pairs_json(const pairs *list)
{
    json_t *object = json_object();
    for (size_t i = 0; i < list->count; i++) {
        json_object_set_new(object, list->items[i].key, json_text(list->items[i].text));
    }
    return object;
}

wattif_status tune_plan(const struct run *labelled, json_t *flags, const char *system,
                        const json_t *resources, struct plan *plan, wattif_error *err)
{
    struct entry root = {.kind = ENTRY_MAPPING, .file = ""};
    // On a shared node, other jobs would be on the meters and under the knobs.
    json_t *needs = json_pack("{ss}", "exclusive", "true");
    json_object_update(needs, (json_t *)resources);
    wattif_status status = entry_put(&root, "resources", needs, err);
    if (status == WATTIF_OK &&
        (status = template_put_command(&root, labelled->command.items, labelled->command.count,
                                       err)) == WATTIF_OK &&
        (status = entry_put(&root, "name", json_text(labelled->name), err)) == WATTIF_OK &&
        (status = experiment_plan(&root, (struct experiment_overrides){.system = system}, plan,
                                  err)) == WATTIF_OK &&
        json_object_set_new(plan->json, "tuning",
                            json_pack("{sO so so}", "flags", flags, "tags",
                                      pairs_json(&labelled->tags), "parameters",
                                      pairs_json(&labelled->parameters))) != 0) {
        status = error_no_memory(err);
    }
    entry_clear(&root);
    return status;
}
