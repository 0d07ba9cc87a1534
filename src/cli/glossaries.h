// SPDX-License-Identifier: BSD-3-Clause
// The kinds of things that commands take by name, for help texts and completions.
#ifndef WATTIF_CLI_GLOSSARIES_H
#define WATTIF_CLI_GLOSSARIES_H

#include "cli/command.h"

extern const struct glossary benchmark_glossary;
extern const struct glossary knob_glossary;
extern const struct glossary energy_policy_glossary;
extern const struct glossary demand_policy_glossary;
extern const struct glossary share_policy_glossary;
extern const struct glossary preset_glossary;
extern const struct glossary pattern_glossary;
extern const struct glossary placement_glossary;
extern const struct glossary interruption_glossary;
extern const struct glossary setting_glossary;

#endif
