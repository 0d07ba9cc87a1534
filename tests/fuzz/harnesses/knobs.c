// SPDX-License-Identifier: BSD-3-Clause
// Settings of knobs, which must read back as written, or a built-in policy with its options.
#include <string.h>

#include "energy/knobs.h"
#include "energy/policies/policies.h"
#include "fuzz/harness.h"

static wattif_status choose_policy(struct input input, wattif_error *err)
{
    // Such a word would load a library.
    if (input_has_path(input) || strstr(input_text(input), ".so")) {
        return WATTIF_OK;
    }
    struct chosen_policy chosen = {0};
    wattif_status status = policy_choose(input_text(input), &chosen, err);
    policy_release(&chosen);
    return status;
}

wattif_status fuzz_knobs(struct input input, wattif_error *err)
{
    struct knob_settings settings = {0};
    if (knob_settings_parse(&settings, input_text(input), err) != WATTIF_OK) {
        return choose_policy(input, err);
    }
    char text[KNOB_TEXT_BYTES];
    knob_settings_format(&settings, text);
    struct knob_settings again = {0};
    require(knob_settings_parse(&again, text, err) == WATTIF_OK, err->text);
    for (size_t i = 0; i < settings.count; i++) {
        require(again.items[i].value == settings.items[i].value, "a knob reads back differently");
    }
    return WATTIF_OK;
}
