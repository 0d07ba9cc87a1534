// SPDX-License-Identifier: BSD-3-Clause
// A journal, put back on a made-up machine. No GPU's dial is offered, as that would be real.
#include <fcntl.h>

#include "energy/journal.h"
#include "fuzz/harness.h"

static void make_machine(void)
{
#define CPUS "sys/devices/system/cpu/"
    static const char *const files[][2] = {
        {CPUS "online", "0"},
        {CPUS "intel_pstate/no_turbo", "0"},
        {CPUS "cpu0/topology/physical_package_id", "0"},
        {CPUS "cpu0/cpufreq/cpuinfo_min_freq", "800000"},
        {CPUS "cpu0/cpufreq/cpuinfo_max_freq", "3500000"},
        {CPUS "cpu0/cpufreq/scaling_min_freq", "1500000"},
        {CPUS "cpu0/cpufreq/scaling_max_freq", "3000000"},
        {CPUS "cpu0/cpufreq/scaling_governor", "ondemand"},
        {"sys/class/powercap/intel-rapl:0/name", "package-0"},
        {"sys/class/powercap/intel-rapl:0/enabled", "1"},
        {"sys/class/powercap/intel-rapl:0/constraint_0_name", "long_term"},
        {"sys/class/powercap/intel-rapl:0/constraint_0_power_limit_uw", "190000000"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        text_save(files[i][1], files[i][0]);
    }
}

wattif_status fuzz_journal(struct input input, wattif_error *err)
{
    static const struct node node = {.sysfs = {"sys"}, .cpu_count = 1};
    make_machine();
    dials known[KNOB_MOST_SETTINGS] = {0};
    for (size_t i = 0; knobs[i]; i++) {
        known[i] =
            text_starts_with(knobs[i]->name, "cpu.") ? dials_list(knobs[i], &node) : known[i];
    }
    struct journal journal = {.folder = open(".", O_RDONLY | O_CLOEXEC),
                              .file = open(input_save(input, "journal"), O_RDWR | O_CLOEXEC),
                              .name = {"journal"},
                              .is_adopted = true};
    struct recovery recovery = {0};
    journal_replay(&journal, &node, known, &recovery);
    journal_close(&journal);
    wattif_status status = recovery.failures.lines.count > 0
                               ? error_set(err, WATTIF_EINPUT, "%s", *recovery.failures.lines.items)
                               : WATTIF_OK;
    recovery_clear(&recovery);
    for (size_t i = 0; knobs[i]; i++) {
        free(known[i].items);
    }
    return status;
}
