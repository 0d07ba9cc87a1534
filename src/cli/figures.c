// SPDX-License-Identifier: BSD-3-Clause
// Stored numbers as people read them.
#include "cli/figures.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/units.h"
#include "record/run.h"

struct label format_date(double seconds)
{
    struct label label = label_format("-");
    struct tm date;
    if (fabs(seconds) < 1e12 && localtime_r(&(time_t){(time_t)seconds}, &date)) {
        strftime(label.text, sizeof label.text, "%Y-%m-%d %H:%M", &date);
    }
    return label;
}

static struct label with_prefix(double number, const char *unit)
{
    static const char *const prefixes[] = {"u", "m", "", "k", "M", "G", "T", "P"};
    size_t at = 2;
    for (; at > 0 && number != 0 && fabs(number) < 0.99995; at--) {
        number *= 1000;
    }
    for (; at + 1 < COUNT_OF(prefixes) && fabs(number) >= 999.95; at++) {
        number /= 1000;
    }
    return label_format("%.4g %s%s", number, prefixes[at], unit);
}

static bool has_unit(const char *name, const char *unit)
{
    return strcmp(name, unit + 1) == 0 || text_ends_with(name, unit) ||
           text_ends_with(name, label_format("%s" OUTSIDE_MPI, unit).text);
}

struct label format_metric(const char *name, double number)
{
    static const char *const prefixed[][2] = {{"_joules", "J"},
                                              {"_watts", "W"},
                                              {"_hertz", "Hz"},
                                              {"_bytes_per_second", "B/s"},
                                              {"_flops_per_second", "flop/s"},
                                              {"_keys_per_second", "key/s"}};
    if (!isfinite(number)) {
        return label_format("-");
    }
    for (size_t i = 0; i < COUNT_OF(prefixed); i++) {
        if (has_unit(name, prefixed[i][0])) {
            return with_prefix(number, prefixed[i][1]);
        }
    }
    if (has_unit(name, "_seconds")) {
        return format_seconds(number);
    }
    if (has_unit(name, "_bytes") || strstr(name, "bytes_")) {
        return format_bytes(number);
    }
    if (has_unit(name, "_percent")) {
        return label_format("%.4g%%", number);
    }
    if (has_unit(name, "_celsius")) {
        return label_format("%.3g °C", number);
    }
    if (has_unit(name, "_share") || has_unit(name, "_miss_ratio") || has_unit(name, "_hit_ratio")) {
        return label_format(fabs(number) < 9.995 ? "%.3g%%" : "%.0f%%", 100 * number);
    }
    if (fabs(number) < 999.95 || fabs(number) >= 0x1p63) {
        return label_format("%.4g", number);
    }
    return label_format("%s%s", number < 0 ? "-" : "",
                        format_count((uint64_t)round(fabs(number))).text);
}
