// SPDX-License-Identifier: BSD-3-Clause
// A pattern of noise to make, or a source of interruptions for a replay.
#include "fuzz/harness.h"
#include "fuzz/replays.h"
#include "noise/pattern.h"
#include "replay/interruption_sources.h"

static bool take_step(void *left, struct noise_step step)
{
    require(step.seconds > 0 && step.seconds <= 86400, "a step's time is out of range");
    return --*(int *)left > 0;
}

wattif_status fuzz_noise(struct input input, wattif_error *err)
{
    const char *text = input_text(input);
    if (interruptions_are_described(text)) {
        struct interruptions noise = {0};
        wattif_status status = interruptions_add_described(&noise, text, err);
        if (status == WATTIF_OK) {
            status = replay_small((struct replay_request){.noise = &noise}, err);
        }
        interruptions_clear(&noise);
        return status;
    }
    struct noise_pattern pattern;
    wattif_status status = noise_pattern_parse(text, &pattern, err);
    if (status == WATTIF_OK && !noise_pattern_is_none(&pattern)) {
        noise_pattern_play(&pattern, take_step, &(int){100});
    }
    return status;
}
