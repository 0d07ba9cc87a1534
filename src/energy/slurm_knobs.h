// SPDX-License-Identifier: BSD-3-Clause
// Clocks that srun sets for a user who may not.
#ifndef WATTIF_ENERGY_SLURM_KNOBS_H
#define WATTIF_ENERGY_SLURM_KNOBS_H

#include "energy/dial.h"

// srun's flag for the knob, or NULL if it has none.
const char *slurm_knob_flag(const struct knob *knob);

// Asks it of every srun that the program starts, by the variables that stand for those flags.
bool slurm_knobs_give(const struct knob_settings *settings, struct exporter exporter);

// Whether the srun that started this process was asked for the knob.
bool slurm_knob_was_asked(const struct knob *knob);

#endif
