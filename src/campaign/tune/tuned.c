// SPDX-License-Identifier: BSD-3-Clause
// Turns a stored tuning into the orders for a run.
#include "campaign/tune/tuned.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "campaign/sweep/campaign.h"
#include "campaign/tune/result.h"
#include "campaign/tune/survey.h"
#include "store/run_file.h"
#include "store/store.h"

struct lookup {
    struct label kind;
    struct label other_kind; // for which there is a result
    double newest_seconds;
    struct reason choice;
};

static bool offer(void *context, const struct run *run)
{
    struct lookup *lookup = context;
    const char *kind = run_fact(run, "", FACT_HOST_KIND);
    const char *choice = run_fact(run, "", FACT_CHOICE);
    if (!kind || !choice) {
        return false;
    }
    if (strcmp(kind, lookup->kind.text) != 0) {
        lookup->other_kind = label_format("%s", kind);
    } else if (run->started_seconds >= lookup->newest_seconds) {
        lookup->newest_seconds = run->started_seconds;
        lookup->choice = reason_format("%s", choice);
    }
    return false;
}

// A cluster job leaves its result there. The campaigns of that name tell which files to look for.
static void look_in_inbox(const char *name, struct lookup *lookup)
{
    struct listing campaigns = sysfs_list(campaign_home(name).text, "????????????");
    for (size_t i = 0; i < campaigns.count; i++) {
        char *file = text_format("%s" INBOX_SUFFIX "/wattif-%s.json", store_path().text,
                                 campaigns.entries[i]->d_name);
        if (file) {
            run_file_read(file, offer, lookup, &(wattif_error){0});
        }
        free(file);
    }
    listing_clear(&campaigns);
}

static wattif_status look_in_store(const char *name, struct lookup *lookup, wattif_error *err)
{
    struct store *store = NULL;
    run_ids ids = {0};
    struct run_filter filter = {.names = &name,
                                .name_count = 1,
                                .where = &(struct pair){"kind", TUNING_KIND},
                                .where_count = 1};
    wattif_status status = store_open_unmerged(store_path().text, &store, err);
    if (status == WATTIF_OK) {
        status = store_find(store, &filter, &ids, err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        struct run run = {0};
        if ((status = store_load(store, ids.items[i].text, DETAIL_SUMMARY, &run, err)) ==
            WATTIF_OK) {
            offer(lookup, &run);
        }
        run_clear(&run);
    }
    free(ids.items);
    store_close(store);
    return status;
}

// The settings of the newest result of that name for this kind of host; "" if they change nothing.
// It writes nothing, so every rank on every node may call it.
static wattif_status find_settings(const char *name, char settings[KNOB_TEXT_BYTES],
                                   wattif_error *err)
{
    struct lookup lookup = {.kind = survey_host_kind()};
    // In this order, a result that is being merged meanwhile is not missed.
    look_in_inbox(name, &lookup);
    wattif_status status = look_in_store(name, &lookup, err);
    if (status == WATTIF_OK && !*lookup.choice.text) {
        error_format(err, "'%.80s' has not been tuned on %s", name, lookup.kind.text);
        if (*lookup.other_kind.text) {
            error_append(err, ", only on %s", lookup.other_kind.text);
        }
        error_append(err,
                     "; tune a short input here first, with 'wattif tune --name %.80s -- "
                     "COMMAND'",
                     name);
        return WATTIF_EINPUT;
    }
    snprintf(settings, KNOB_TEXT_BYTES, "%s",
             strcmp(lookup.choice.text, "baseline") == 0 ? "" : lookup.choice.text);
    return status;
}

bool tuned_is_meant(const char *policy)
{
    return policy && strcasecmp(policy, TUNED_POLICY) == 0;
}

wattif_status tuned_apply(const char *name, struct energy_orders *orders, wattif_error *err)
{
    char chosen[KNOB_TEXT_BYTES];
    struct knob_settings settings = {0};
    wattif_status status = find_settings(name, chosen, err);
    if (status == WATTIF_OK &&
        (status = knob_settings_parse(&settings, chosen, err)) == WATTIF_OK &&
        (status = knob_settings_parse(&settings, orders->knobs, err)) == WATTIF_OK) {
        knob_settings_format(&settings, orders->knobs);
        return WATTIF_OK;
    }
    error_prefix(err, "--policy " TUNED_POLICY ": ");
    return status;
}
