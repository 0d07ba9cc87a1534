// SPDX-License-Identifier: BSD-3-Clause
// Touching our own libraries' pages, so that their first use is no page fault of the program's.
#ifndef WATTIF_PROBE_OWN_PAGES_H
#define WATTIF_PROBE_OWN_PAGES_H

enum { SMALLEST_PAGE_BYTES = 4096 };

void own_pages_touch(void);

#endif
