// SPDX-License-Identifier: BSD-3-Clause
// The CPUs' highest clock. scaling_max_freq works under every driver and governor.
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/kernel_file.h"
#include "energy/dial.h"
#include "sense/node/source.h"

static const struct drive drive;

static void read_table(struct dial *dial)
{
    char text[4096];
    kernel_file_read(path_join(dial->folder.text, "scaling_available_frequencies").text, text,
                     sizeof text);
    char *at = text;
    for (double kilohertz; (kilohertz = strtod(at, &at)) > 0;) {
        stops_add(dial->stops, &dial->stop_count, kilohertz * 1e3);
    }
}

static void list(const struct node *node, dials *found)
{
    struct cpu_list online;
    struct cpu_list governed;
    bool is_listed[CPUS_MOST] = {0};
    struct label driver = {0};
    double least = NAN;
    double most = NAN;
    node_list_cpus(node->sysfs.text, &online);
    for (size_t i = 0; i < online.count; i++) {
        uint16_t cpu = online.cpus[i];
        struct path policy = cpufreq_folder(node, cpu);
        struct dial *dial = is_listed[cpu]
                                ? NULL
                                : dial_add_file(found, &drive, label_format("cpu%u", cpu),
                                                policy.text, "scaling_max_freq");
        if (!dial) {
            continue;
        }
        sysfs_cpus(policy.text, "affected_cpus", &governed);
        if (governed.count == 0) {
            governed.cpus[governed.count++] = cpu;
        }
        for (size_t j = 0; j < governed.count; j++) {
            is_listed[governed.cpus[j]] = true;
        }
        dial->share = share_of_cpus(node, &governed);
        dial->least = sysfs_number(policy.text, "cpuinfo_min_freq") * 1e3;
        dial->most = sysfs_number(policy.text, "cpuinfo_max_freq") * 1e3;
        if (dial->share == SHARE_NONE) {
            continue;
        }
        read_table(dial);
        if (!*driver.text) {
            driver = label_format("%s, governor %s", sysfs_text(policy.text, "scaling_driver").text,
                                  sysfs_text(policy.text, "scaling_governor").text);
        }
        least = fmin(least, dial->least);
        most = fmax(most, dial->most);
        dial->detail = label_format("%s, %s", limits_describe(least, most).text, driver.text);
    }
}

static const struct drive drive = {
    list,        limits_save,    limits_turn,   limits_restore,
    limits_read, .grain = 100e6, .step = 100e6, .patience_seconds = 0.1};

static const struct knob_ops ops = {
    .drives = {&drive},
    .title = "CPU clock",
    .if_absent = "no cpufreq driver, as in a virtual machine",
    .remedy =
        "let users write cpufreq's scaling_min_freq and scaling_max_freq, or allow srun --cpu-freq",
};

const struct knob cpu_frequency_knob = {"cpu.frequency", UNIT_HERTZ, NULL,
                                        "The CPUs' highest clock, such as 2GHz", &ops};
