// SPDX-License-Identifier: BSD-3-Clause
// A CODES network file.
#include <string.h>

#include "fuzz/harness.h"
#include "fuzz/replays.h"

wattif_status fuzz_codes(struct input input, wattif_error *err)
{
    const char *text = input_text(input);
    if (strcasestr(text, "routing_folder") && input_has_path(input)) {
        return WATTIF_OK;
    }
    struct machine machine;
    struct notes notes = {0};
    wattif_status status = machine_load(text_save(text, "network.conf"), &machine, &notes, err);
    notes_clear(&notes);
    return status == WATTIF_OK ? replay_on(&machine, err) : status;
}
