// SPDX-License-Identifier: BSD-3-Clause
// Turns the OTF2 library's own complaints, which it would print, into text for our messages.
#ifndef WATTIF_WORKLOAD_OTF2_ERRORS_H
#define WATTIF_WORKLOAD_OTF2_ERRORS_H

#include <otf2/otf2.h>

// Call before using the library. From then on it prints nothing.
void otf2_capture_errors(void);

// The first complaint not yet asked about. The library swallows some, such as a failed last write.
OTF2_ErrorCode otf2_complaint(void);

// Why the last call failed: the first complaint since this was last asked, else what `code` means.
const char *otf2_cause(OTF2_ErrorCode code);

#endif
