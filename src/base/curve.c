// SPDX-License-Identifier: BSD-3-Clause
// A factor that depends on a size.
#include "base/curve.h"

#include <string.h>

#include "base/units.h"

static wattif_status parse_point(struct label word, struct curve_point *point, wattif_error *err)
{
    char *factor = strchr(word.text, '=');
    if (!factor) {
        return error_set(err, WATTIF_EINPUT,
                         "'%.80s' is not a size and a factor, such as 64KiB=0.9", word.text);
    }
    *factor++ = '\0';
    wattif_status status = units_parse(word.text, UNIT_BYTES, &point->bytes, err);
    return status == WATTIF_OK ? units_parse(factor, UNIT_NONE, &point->factor, err) : status;
}

wattif_status curve_parse(const char *text, double least, double most, struct curve *curve,
                          wattif_error *err)
{
    static const char separators[] = "[], \t";
    *curve = (struct curve){0};
    for (const char *at = text; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
        if (curve->count == CURVE_MOST_POINTS) {
            return error_set(err, WATTIF_EINPUT, "it takes at most %d sizes", CURVE_MOST_POINTS);
        }
        struct label word = label_format("%.*s", (int)strcspn(at, separators), at);
        double smaller = curve->count ? curve->points[curve->count - 1].bytes : 0;
        struct curve_point *point = &curve->points[curve->count++];
        wattif_status status = parse_point(word, point, err);
        if (status != WATTIF_OK) {
            return status;
        }
        if (!(point->bytes > smaller && point->bytes <= 0x1p50)) {
            return error_set(err, WATTIF_EINPUT,
                             "%.80s is out of order; sizes rise from above 0 to at most 1PiB",
                             word.text);
        }
        if (!(point->factor >= least && point->factor <= most)) {
            return error_set(err, WATTIF_EINPUT,
                             "%.80s is out of range; a factor can be from %g to %g", word.text,
                             least, most);
        }
    }
    return curve->count ? WATTIF_OK
                        : error_set(err, WATTIF_EINPUT,
                                    "give sizes and factors, such as 1KiB=0.4 64KiB=0.9");
}

double curve_divide(const struct curve *curve, double bytes)
{
    if (curve->count == 0) {
        return bytes;
    }
    const struct curve_point *above = curve->points;
    while (above->bytes < bytes && above + 1 < curve->points + curve->count) {
        above++;
    }
    if (above == curve->points || above->bytes <= bytes) {
        return bytes / above->factor;
    }
    const struct curve_point *below = above - 1;
    double share = (bytes - below->bytes) / (above->bytes - below->bytes);
    return (1 - share) * below->bytes / below->factor + share * above->bytes / above->factor;
}
