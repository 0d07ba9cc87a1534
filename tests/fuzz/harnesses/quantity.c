// SPDX-License-Identifier: BSD-3-Clause
// A quantity in any unit, a curve, or a list.
#include <math.h>

#include "base/curve.h"
#include "base/settings.h"
#include "fuzz/harness.h"

static bool is_quantity(const char *text, enum unit unit, wattif_error *err)
{
    double value = 0;
    if (units_parse(text, unit, &value, err) != WATTIF_OK) {
        return false;
    }
    require(!isnan(value), "a quantity is not a number");
    require(*format_quantity(value, unit).text, "a quantity is written as nothing");
    return true;
}

wattif_status fuzz_quantity(struct input input, wattif_error *err)
{
    const char *text = input_text(input);
    bool is_known = false;
    for (enum unit unit = UNIT_NONE; unit <= UNIT_WATTS; unit++) {
        is_known |= is_quantity(text, unit, err);
    }
    struct curve curve = {0};
    if (curve_parse(text, 1e-4, 1e3, &curve, err) == WATTIF_OK) {
        require(curve_divide(&curve, 5000) > 0, "a curve makes a size vanish");
        is_known = true;
    }
    static const struct setting list = {"list", SETTING_LIST, .least = 1, .most = UINT32_MAX};
    struct count_list counts;
    if (setting_parse(&list, &counts, text, err) == WATTIF_OK) {
        setting_format(&list, &counts);
        is_known = true;
    }
    return is_known ? WATTIF_OK : WATTIF_EINPUT;
}
