// SPDX-License-Identifier: BSD-3-Clause
// The lists that wattif replay prints for --help and --settings.
#include "cli/replay_help.h"

#include <stdio.h>

#include "replay/interruption_sources.h"
#include "replay/placement.h"
#include "workload/patterns/pattern.h"

static void print_presets(void)
{
    puts("\nPresets, which size themselves to the workload:");
    for (size_t i = 0; i < machine_preset_count; i++) {
        printf("  %-10s %s\n", machine_presets[i].name, machine_presets[i].summary);
    }
}

static void print_options(const struct settings *table)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct setting *setting = &table->rows[i];
        printf("    %-22s %s\n", label_format("%s=%s", setting->key, setting->initial).text,
               setting->help);
    }
}

void replay_help_print(void)
{
    print_presets();
    puts("\nA workload is an OTF2 or BigSim trace, a tracer_config that lists all the jobs, or\n"
         "a pattern such as halo3d:ranks=512,bytes=256KiB,compute=1ms:");
    for (size_t i = 0; i < pattern_kind_count; i++) {
        printf("  %-12s %s\n", pattern_kinds[i]->name, pattern_kinds[i]->summary);
    }
    print_options(&pattern_settings);
    puts("\nPlacements, which take options as in random:level=node:");
    for (size_t i = 0; i < placement_kind_count; i++) {
        printf("  %-12s %s\n", placement_kinds[i]->name, placement_kinds[i]->summary);
    }
    print_options(&placement_settings);
    puts("\nNoise is a run of 'wattif noise sample', or periodic or poisson interruptions, as in\n"
         "periodic:every=1ms,length=25us; put + between several sources:");
    print_options(&interruption_settings);
}

void replay_help_print_settings(void)
{
    for (size_t i = 0; i < machine_settings.count; i++) {
        const struct setting *setting = &machine_settings.rows[i];
        printf("%s = %s", setting->key, setting->initial ? setting->initial : "(required)");
        if (setting->type == SETTING_CHOICE) {
            printf("  (%s)", setting_choices(setting).text);
        }
        printf("\n    %s\n", setting->help);
    }
}
