// SPDX-License-Identifier: BSD-3-Clause
// Turns a stored tuning into the orders for a run.
#include "campaign/tune/tuned.h"

#include <strings.h>

#include "campaign/tune/result.h"

bool tuned_is_meant(const char *policy)
{
    return policy && strcasecmp(policy, TUNED_POLICY) == 0;
}

wattif_status tuned_apply(const char *name, struct energy_orders *orders, wattif_error *err)
{
    char chosen[KNOB_TEXT_BYTES];
    struct knob_settings settings = {0};
    wattif_status status = result_find(name, chosen, err);
    if (status == WATTIF_OK &&
        (status = knob_settings_parse(&settings, chosen, err)) == WATTIF_OK &&
        (status = knob_settings_parse(&settings, orders->knobs, err)) == WATTIF_OK) {
        knob_settings_format(&settings, orders->knobs);
        return WATTIF_OK;
    }
    error_prefix(err, "--policy " TUNED_POLICY ": ");
    return status;
}
