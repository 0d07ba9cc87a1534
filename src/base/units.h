// SPDX-License-Identifier: BSD-3-Clause
// Quantities as people write them: 100Gbit/s, 64KiB, 1.5us.
#ifndef WATTIF_BASE_UNITS_H
#define WATTIF_BASE_UNITS_H

#include <stdint.h>

#include "base/text.h"

enum unit {
    UNIT_NONE,
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_BYTES_PER_S,
    UNIT_SHARE,
    UNIT_HERTZ,
    UNIT_WATTS
};

// Gives the value in seconds, bytes, bytes per second, hertz or watts, and 5% as 0.05. All but
// sizes need their unit, except for 0. A rate may be "unlimited", which is INFINITY.
wattif_status units_parse(const char *text, enum unit unit, double *out, wattif_error *err);

// These round to four digits.
struct label format_seconds(double seconds);
struct label format_bytes(double bytes);
struct label format_rate(double bytes_per_s);
struct label format_quantity(double value, enum unit unit);

// 1234567 as "1,234,567".
struct label format_count(uint64_t count);

#endif
