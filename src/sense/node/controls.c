// SPDX-License-Identifier: BSD-3-Clause
// Looks at the files and drivers through which clocks and power caps are set.
#include "sense/node/controls.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "sense/node/nvml.h"
#include "sense/node/source.h"

// A control is as open as the least open of its parts.
static void add_part(struct control *control, bool is_writable)
{
    bool is_open = is_writable && control->state != CONTROL_CLOSED;
    control->state = is_open ? CONTROL_WRITABLE : CONTROL_CLOSED;
}

static bool add_file(struct control *control, const char *folder, const char *name)
{
    if (!sysfs_has(folder, name)) {
        return false;
    }
    add_part(control, faccessat(AT_FDCWD, path_join(folder, name).text, W_OK, AT_EACCESS) == 0);
    return true;
}

static struct label format_range(double least_kilohertz, double most_kilohertz)
{
    if (!(least_kilohertz <= most_kilohertz)) {
        return label_format("an unknown range");
    }
    return label_format("%.2f to %.2f GHz", least_kilohertz / 1e6, most_kilohertz / 1e6);
}

static void inspect_cpu_clock(const struct node *node, struct control *control)
{
    double least = NAN;
    double most = NAN;
    for (size_t i = 0; i < node->job_cpus.count; i++) {
        struct path policy = cpufreq_folder(node, node->job_cpus.cpus[i]);
        if (add_file(control, policy.text, "scaling_max_freq")) {
            least = fmin(least, sysfs_number(policy.text, "cpuinfo_min_freq"));
            most = fmax(most, sysfs_number(policy.text, "cpuinfo_max_freq"));
            control->detail = label_format("%s, %s, governor %s", format_range(least, most).text,
                                           sysfs_text(policy.text, "scaling_driver").text,
                                           sysfs_text(policy.text, "scaling_governor").text);
        }
    }
}

static void inspect_turbo(const struct node *node, struct control *control)
{
    static const struct {
        const char *file;
        double when_on;
    } switches[] = {{"intel_pstate/no_turbo", 0}, {"cpufreq/boost", 1}, {"cpu0/cpufreq/boost", 1}};
    struct path cpus = path_join(node->sysfs.text, "devices/system/cpu");
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (add_file(control, cpus.text, switches[i].file)) {
            bool is_on = sysfs_number(cpus.text, switches[i].file) == switches[i].when_on;
            control->detail = label_format("%s (%s)", is_on ? "on" : "off", switches[i].file);
            return;
        }
    }
}

static void inspect_uncore(const struct node *node, struct control *control)
{
    struct path class = path_join(node->sysfs.text, "devices/system/cpu/intel_uncore_frequency");
    struct listing dies = sysfs_list(class.text, "package_*");
    for (size_t i = 0; i < dies.count; i++) {
        struct path die = path_join(class.text, dies.entries[i]->d_name);
        if (add_file(control, die.text, "max_freq_khz")) {
            control->detail = format_range(sysfs_number(die.text, "initial_min_freq_khz"),
                                           sysfs_number(die.text, "initial_max_freq_khz"));
        }
    }
    listing_clear(&dies);
}

static void inspect_zone(const char *zone, struct control *control)
{
    for (int i = 0; sysfs_has(zone, label_format("constraint_%d_name", i).text); i++) {
        struct label name = sysfs_text(zone, label_format("constraint_%d_name", i).text);
        struct label limit = label_format("constraint_%d_power_limit_uw", i);
        if (strcmp(name.text, "long_term") == 0 && add_file(control, zone, limit.text)) {
            double watts = sysfs_number(zone, limit.text) / 1e6;
            control->detail = watts > 0 ? label_format("now %.0f W for a package", watts)
                                        : label_format("none is set");
        }
    }
}

static void inspect_cpu_cap(const struct node *node, struct control *control)
{
    struct path class = path_join(node->sysfs.text, "class/powercap");
    struct listing zones = sysfs_list(class.text, "intel-rapl:*");
    for (size_t i = 0; i < zones.count; i++) {
        struct path zone = path_join(class.text, zones.entries[i]->d_name);
        if (text_starts_with(sysfs_text(zone.text, "name").text, "package-")) {
            inspect_zone(zone.text, control);
        }
    }
    listing_clear(&zones);
}

static bool is_from(const struct gpu *gpu, const struct node_source *source)
{
    return gpu->is_visible && gpu->source == source->name;
}

static void inspect_gpu_clock(const struct node *node, struct control *control)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        if (is_from(gpu, &nvidia_source)) {
            unsigned count = 0;
            unsigned megahertz = 0;
            int status = NVML(node->nvml, memory_clocks, gpu->handle, &count, &megahertz);
            if (status == NVML_DONE || status == NVML_TOO_SMALL) {
                add_part(control, geteuid() == 0);
                control->detail = label_format("through NVML");
            }
        } else if (is_from(gpu, &amdgpu_source) &&
                   add_file(control, gpu->handle, "power_dpm_force_performance_level")) {
            add_file(control, gpu->handle, "pp_dpm_sclk");
            control->detail = label_format("through pp_dpm_sclk");
        }
    }
}

static void inspect_gpu_cap(const struct node *node, struct control *control)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        unsigned least = 0;
        unsigned most = 0;
        if (is_from(gpu, &nvidia_source) &&
            NVML(node->nvml, limit_range, gpu->handle, &least, &most) == NVML_DONE) {
            add_part(control, geteuid() == 0);
            control->detail = label_format("%u to %u W, through NVML", least / 1000, most / 1000);
        } else if (is_from(gpu, &amdgpu_source) &&
                   add_file(control, amdgpu_hwmon_folder(gpu->handle).text, "power1_cap")) {
            control->detail = label_format("through power1_cap");
        }
    }
}

static const struct {
    const char *name;
    void (*inspect)(const struct node *node, struct control *control);
    const char *if_absent;
    const char *remedy;
} kinds[CONTROLS] = {
    {"CPU clock", inspect_cpu_clock, "no cpufreq driver, as in a virtual machine",
     "let users write cpufreq's scaling_min_freq and scaling_max_freq, or allow srun --cpu-freq"},
    {"turbo", inspect_turbo, "no switch", "let users write intel_pstate/no_turbo or cpufreq/boost"},
    {"uncore clock", inspect_uncore, "no intel_uncore_frequency driver",
     "let users write min_freq_khz and max_freq_khz under intel_uncore_frequency"},
    {"CPU power cap", inspect_cpu_cap, "no RAPL limits",
     "let users write powercap's constraint_*_power_limit_uw"},
    {"GPU clock", inspect_gpu_clock, "no GPU that offers it",
     "allow srun --gpu-freq, or grant root on the node, to set GPU clocks"},
    {"GPU power cap", inspect_gpu_cap, "no GPU that offers it",
     "grant root on the node, to cap the GPUs' power"},
};

void controls_inspect(const struct node *node, struct control controls[CONTROLS])
{
    for (size_t i = 0; i < CONTROLS; i++) {
        controls[i] = (struct control){kinds[i].name, CONTROL_ABSENT,
                                       label_format("%s", kinds[i].if_absent), kinds[i].remedy};
        kinds[i].inspect(node, &controls[i]);
    }
}
