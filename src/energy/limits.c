// SPDX-License-Identifier: BSD-3-Clause
// A clock's upper and lower limit, which older kernels never allow to cross.
#include <math.h>
#include <string.h>

#include "energy/dial.h"

enum { CEILING, FLOOR };

static struct label floor_file(const struct dial *dial)
{
    struct label file = dial->file;
    memcpy(strstr(file.text, "max"), "min", strlen("min"));
    return file;
}

wattif_status limits_save(const struct dial *dial, struct dial_state *state, wattif_error *err)
{
    wattif_status status = dial_load(dial, dial->file.text, &state->numbers[CEILING], err);
    return status == WATTIF_OK && sysfs_has(dial->folder.text, floor_file(dial).text)
               ? dial_load(dial, floor_file(dial).text, &state->numbers[FLOOR], err)
               : status;
}

// The floor gives way to the ceiling, and is otherwise where it was at first.
static wattif_status move(const struct dial *dial, struct dial_state first, int64_t kilohertz,
                          wattif_error *err)
{
    struct label floor = floor_file(dial);
    if ((double)first.numbers[FLOOR] * 1e3 <= dial->least || !dial_may_write(dial, floor.text)) {
        return dial_store(dial, dial->file.text, kilohertz, err);
    }
    int64_t low = MIN(first.numbers[FLOOR], kilohertz);
    bool goes_down = (double)kilohertz < sysfs_number(dial->folder.text, floor.text);
    wattif_status status = goes_down ? dial_store(dial, floor.text, low, err) : WATTIF_OK;
    if (status == WATTIF_OK) {
        status = dial_store(dial, dial->file.text, kilohertz, err);
    }
    return status == WATTIF_OK && !goes_down ? dial_store(dial, floor.text, low, err) : status;
}

wattif_status limits_turn(const struct dial *dial, double hertz, wattif_error *err)
{
    return move(dial, dial->first, llround(hertz / 1e3), err);
}

wattif_status limits_restore(const struct dial *dial, struct dial_state state, wattif_error *err)
{
    return move(dial, state, state.numbers[CEILING], err);
}

double limits_read(const struct dial *dial)
{
    return sysfs_number(dial->folder.text, dial->file.text) * 1e3;
}

struct label limits_describe(double least_hertz, double most_hertz)
{
    return least_hertz <= most_hertz
               ? label_format("%.2f to %.2f GHz", least_hertz / 1e9, most_hertz / 1e9)
               : label_format("an unknown range");
}
