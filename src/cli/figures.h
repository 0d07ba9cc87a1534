// SPDX-License-Identifier: BSD-3-Clause
// Stored numbers as people read them.
#ifndef WATTIF_CLI_FIGURES_H
#define WATTIF_CLI_FIGURES_H

#include "base/text.h"

// As "2026-05-31 14:05", in local time.
struct label format_date(double seconds);
// With the unit that the metric's name ends in, or as a count; "-" for NAN.
struct label format_metric(const char *name, double number);

#endif
