// SPDX-License-Identifier: BSD-3-Clause
// Tells whether one of an archive's files is whole. The OTF2 library does not notice a short
// read: it takes what its buffer held before for records, and may go round in it for ever.
#ifndef WATTIF_WORKLOAD_OTF2_ENDING_H
#define WATTIF_WORKLOAD_OTF2_ENDING_H

#include <stdint.h>

// A number of records that the file is too small to hold, or 0 if it is cut short.
// UINT64_MAX if it cannot be opened, which is for the library to judge.
// `stem` is the anchor's path without ".otf2".
uint64_t ending_of_definitions(const char *stem);
uint64_t ending_of_location(const char *stem, uint64_t location, const char *suffix);

#endif
