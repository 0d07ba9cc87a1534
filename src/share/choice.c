// SPDX-License-Identifier: BSD-3-Clause
// Finding a policy and its settings from "NAME:KEY=NUMBER,...".
#include "share/choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/plain_locale.h"
#include "base/text.h"
#include "share/policies.h"

typedef const wattif_share_policy *const *policy_list;

static const wattif_share_policy *find(policy_list list, const char *name)
{
    while (list && *list && strcasecmp((*list)->name, name) != 0) {
        list++;
    }
    return list ? *list : NULL;
}

static wattif_status unknown_policy(const char *name, policy_list own, wattif_error *err)
{
    error_format(err, "there is no sharing policy '%s'; choose from", name);
    const policy_list lists[] = {share_policies, own};
    const char *separator = " ";
    for (size_t i = 0; i < 2; i++) {
        for (policy_list list = lists[i]; list && *list; list++) {
            error_append(err, "%s%s", separator, (*list)->name);
            separator = ", ";
        }
    }
    return WATTIF_EINPUT;
}

static double read_number(const char *text)
{
    char *end;
    double number = plain_strtod(text, &end);
    return end == text || *end ? NAN : number;
}

static wattif_status set(const wattif_share_policy *policy, char *item, double *settings,
                         wattif_error *err)
{
    const char *key = text_trim(strsep(&item, "="));
    struct label keys = {""};
    for (size_t i = 0; i < WATTIF_POLICY_SETTINGS && policy->settings[i].key; i++) {
        if (strcasecmp(policy->settings[i].key, key) == 0) {
            const char *value = item ? text_trim(item) : "";
            settings[i] = read_number(value);
            return isfinite(settings[i]) && settings[i] >= 0
                       ? WATTIF_OK
                       : error_set(err, WATTIF_EINPUT,
                                   "%s of the policy %s must be a number from 0, not '%s'", key,
                                   policy->name, value);
        }
        label_append(&keys, "%s%s", i ? ", " : "", policy->settings[i].key);
    }
    return error_set(err, WATTIF_EINPUT, "the policy %s has no setting '%s'; it has %s",
                     policy->name, key, *keys.text ? keys.text : "none");
}

wattif_status share_choose(const char *text, policy_list own, const wattif_share_policy **policy,
                           double settings[WATTIF_POLICY_SETTINGS], wattif_error *err)
{
    for (policy_list list = own; list && *list; list++) {
        if ((*list)->size < sizeof **list || !(*list)->name || !(*list)->decide) {
            return error_set(err, WATTIF_EINPUT,
                             "policies[%td] needs its size, a name and a function", list - own);
        }
    }
    struct label copy = label_format("%s", text);
    if (strlen(text) >= sizeof copy.text) {
        return error_set(err, WATTIF_EINPUT, "a policy with its settings has at most %zu letters",
                         sizeof copy.text - 1);
    }
    char *rest = copy.text;
    const char *name = text_trim(strsep(&rest, ":"));
    const wattif_share_policy *found = *name ? find(own, name) : share_policies[0];
    found = found ? found : find(share_policies, name);
    if (!found) {
        return unknown_policy(name, own, err);
    }
    for (size_t i = 0; i < WATTIF_POLICY_SETTINGS; i++) {
        settings[i] = found->settings[i].initial;
    }
    while (rest && *rest) {
        wattif_status status = set(found, strsep(&rest, ","), settings, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    *policy = found;
    return WATTIF_OK;
}
