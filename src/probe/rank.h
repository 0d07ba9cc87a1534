// SPDX-License-Identifier: BSD-3-Clause
// What is measured of a rank whatever its MPI: its counts, its use of the CPU, and its host.
#ifndef WATTIF_PROBE_RANK_H
#define WATTIF_PROBE_RANK_H

#include "probe/calls.h"

// The process may be a rank: starts counting, unless that has been done or no wattif is measuring.
void rank_arrive(void);

// It is one. Writes its first piece, and has `report` add to the later ones.
void rank_begin(int rank, int size, rank_reporter *report);

#endif
