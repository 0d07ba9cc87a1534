// SPDX-License-Identifier: BSD-3-Clause
// Quantities as people write them.
#include "base/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/plain_locale.h"

struct scale {
    const char *name;
    double factor;
};

static const struct scale times[] = {
    {"ps", 1e-12}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1},
    {"µs", 1e-6},  {"μs", 1e-6}, {"min", 60},  {"h", 3600},
};
static const struct scale binary_bytes[] = {
    {"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40},
};
static const struct scale bit_rates[] = {
    {"bit/s", 0.125}, {"kbit/s", 125}, {"Mbit/s", 125e3}, {"Gbit/s", 125e6}, {"Tbit/s", 125e9},
};
static const struct scale frequencies[] = {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}};
static const struct scale powers[] = {{"W", 1}, {"kW", 1e3}};
static const struct scale prefixes[] = {
    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"k", 1e3},
    {"M", 1e6},     {"G", 1e9},     {"T", 1e12},    {"", 1},
};
enum { PRINTED_TIMES = 5 };

static const char *const examples[] = {
    [UNIT_NONE] = "a number such as 2 or 0.5",
    [UNIT_SECONDS] = "a time such as 100ns, 1.5us or 2ms",
    [UNIT_BYTES] = "a size such as 512B, 64KiB or 1MB",
    [UNIT_BYTES_PER_S] = "a rate such as 100Gbit/s or 12.5GB/s",
    [UNIT_SHARE] = "a percentage such as 5%",
    [UNIT_HERTZ] = "a frequency such as 2.4GHz or 1200MHz",
    [UNIT_WATTS] = "a power such as 250W",
};

static double factor_of(const char *suffix, const struct scale *scales, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(suffix, scales[i].name) == 0) {
            return scales[i].factor;
        }
    }
    return NAN;
}

// Letter case matters in one place only: B is a byte and b a bit. So "gb/s" and "64kb", where
// the case was evidently not minded, are refused rather than guessed.
static double data_factor(const char *suffix, bool rate)
{
    const struct scale *prefix = prefixes;
    while (strncasecmp(suffix, prefix->name, strlen(prefix->name)) != 0) {
        prefix++;
    }
    const char *rest = suffix + strlen(prefix->name);
    double factor = prefix->factor;
    if (strncasecmp(rest, "bit", 3) == 0) {
        factor /= 8;
        rest += 3;
    } else if (strncasecmp(rest, "byte", 4) == 0) {
        rest += tolower((unsigned char)rest[4]) == 's' ? 5 : 4;
    } else if (*rest == 'B' || (*rest == 'b' && !rate && strlen(prefix->name) == 2)) {
        rest++;
    } else if (*rest == 'b' && rate && (isupper((unsigned char)*suffix) || rest[1] == 'p')) {
        factor /= 8;
        rest++;
    } else {
        return NAN;
    }
    bool per_second = strcasecmp(rest, "/s") == 0 || strcasecmp(rest, "ps") == 0;
    return (rate ? per_second : *rest == '\0') ? factor : NAN;
}

static double suffix_factor(const char *suffix, enum unit unit, double number)
{
    if (*suffix == '\0') {
        return unit == UNIT_NONE || unit == UNIT_BYTES || number == 0 ? 1 : NAN;
    }
    switch (unit) {
    case UNIT_SECONDS:
        return factor_of(suffix, times, COUNT_OF(times));
    case UNIT_HERTZ:
        return factor_of(suffix, frequencies, COUNT_OF(frequencies));
    case UNIT_WATTS:
        return factor_of(suffix, powers, COUNT_OF(powers));
    case UNIT_BYTES:
    case UNIT_BYTES_PER_S:
        return data_factor(suffix, unit == UNIT_BYTES_PER_S);
    default:
        return unit == UNIT_SHARE && strcmp(suffix, "%") == 0 ? 0.01 : NAN;
    }
}

wattif_status units_parse(const char *text, enum unit unit, double *out, wattif_error *err)
{
    if (unit == UNIT_BYTES_PER_S && strcasecmp(text, "unlimited") == 0) {
        *out = INFINITY;
        return WATTIF_OK;
    }
    char *suffix = NULL;
    double number = plain_strtod(text, &suffix);
    bool decimal = suffix > text && strspn(text, "+-.0123456789eE") >= (size_t)(suffix - text);
    double value = number * suffix_factor(suffix + strspn(suffix, " \t"), unit, number);
    if (!decimal || !isfinite(value)) {
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not %s", text, examples[unit]);
    }
    *out = value;
    return WATTIF_OK;
}

static struct label scaled(double value, const struct scale *scales, size_t count)
{
    size_t at = 0;
    while (at + 1 < count && fabs(value) >= scales[at + 1].factor * 0.99995) {
        at++;
    }
    double shown = value / scales[at].factor;
    return shown >= 9999.5 ? label_format("%.0f %s", shown, scales[at].name)
                           : label_format("%.4g %s", shown, scales[at].name);
}

struct label format_seconds(double seconds)
{
    return seconds == 0 ? label_format("0 s") : scaled(seconds, times, PRINTED_TIMES);
}

struct label format_bytes(double bytes)
{
    return scaled(bytes, binary_bytes, COUNT_OF(binary_bytes));
}

struct label format_rate(double bytes_per_s)
{
    return isinf(bytes_per_s) ? label_format("unlimited")
                              : scaled(bytes_per_s, bit_rates, COUNT_OF(bit_rates));
}

struct label format_quantity(double value, enum unit unit)
{
    switch (unit) {
    case UNIT_SECONDS:
        return format_seconds(value);
    case UNIT_BYTES:
        return format_bytes(value);
    case UNIT_BYTES_PER_S:
        return format_rate(value);
    case UNIT_SHARE:
        return label_format("%.10g%%", 100 * value);
    case UNIT_HERTZ:
        return scaled(value, frequencies, COUNT_OF(frequencies));
    case UNIT_WATTS:
        return scaled(value, powers, COUNT_OF(powers));
    default:
        return label_format("%.10g", value);
    }
}

struct label format_count(uint64_t count)
{
    if (count < 1000) {
        return label_format("%" PRIu64, count);
    }
    struct label label = format_count(count / 1000);
    label_append(&label, ",%03" PRIu64, count % 1000);
    return label;
}
