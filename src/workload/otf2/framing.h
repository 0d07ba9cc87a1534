// SPDX-License-Identifier: BSD-3-Clause
// Tells whether the records of an archive's file stay within their lengths. The OTF2 library
// believes the counts in them: it allocates for billions of items, and reads on past its buffer.
#ifndef WATTIF_WORKLOAD_OTF2_FRAMING_H
#define WATTIF_WORKLOAD_OTF2_FRAMING_H

#include <otf2/otf2.h>
#include <stdbool.h>

#define FRAMING_FAULT "a record is longer than it says"

// A file that cannot be opened, or is big-endian, passes and is for the library to judge.
// `stem` is the anchor's path without ".otf2".
bool framing_of_definitions(OTF2_Reader *reader, const char *stem);
bool framing_of_local_definitions(OTF2_Reader *reader, const char *stem, uint64_t location);
bool framing_of_events(OTF2_Reader *reader, const char *stem, uint64_t location);

#endif
