// SPDX-License-Identifier: BSD-3-Clause
// Reporting the blocks of a whole process, which nothing outside it can count.
#ifndef WATTIF_PROBE_BLOCK_TOTALS_H
#define WATTIF_PROBE_BLOCK_TOTALS_H

// A process that enters no block reports nothing, and pays nothing.
void block_totals_start(void);
// At exit, before the last guest_write.
void block_totals_finish(void);

#endif
