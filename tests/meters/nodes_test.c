// SPDX-License-Identifier: BSD-3-Clause
// Meters of whole nodes and modules, AMD's and Intel's GPUs, and the facts of a node.
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "meters/tree.h"

static void put_cray(double node, double cpu, double accelerator)
{
    put("cray/pm_counters/energy", "%.0f J 1700000000000000 us", node);
    put("cray/pm_counters/cpu_energy", "%.0f J", cpu);
    put("cray/pm_counters/accel0_energy", "%.0f J", accelerator);
    put("cray/pm_counters/freshness", "%.0f", node);
}

TEST(a_cray_node_contains_its_parts_and_its_rapl)
{
    put_cray(1000, 200, 300);
    put_zone("0", "package-0", 0);
    start(0.1);
    pass(3, NULL);
    put_cray(2500, 600, 1000);
    put_joules("0", 390);
    finish();
    assert_total(1500, SOURCE_MEASURED, "node");
    assert_near(energy("node-cpu")->number, 400, 0);
    assert_near(energy("node-accel0")->number, 700, 0);
    assert_near(energy("package-0")->number, 390, 1e-9);
}

TEST(a_cray_reset_is_flagged_even_if_the_count_has_risen)
{
    put_cray(10, 0, 0);
    put("cray/pm_counters/startup", "111");
    start(0.1);
    put("cray/pm_counters/startup", "222");
    put_cray(50, 0, 0);
    pass(3, NULL);
    finish();
    assert_total(50, SOURCE_ESTIMATED, "node");
    assert_true(warns("node was reset"));
}

static void put_power_meter(const char *folder, const char *title, double watts)
{
    put(label_format("class/hwmon/%s/name", folder).text, "power_meter");
    put(label_format("class/hwmon/%s/power1_oem_info", folder).text, "%s", title);
    put(label_format("class/hwmon/%s/power1_average", folder).text, "%.0f", watts * 1e6);
}

TEST(a_power_supply_is_an_estimate_and_yields_to_counters)
{
    put_power_meter("hwmon3/device", "Node", 400);
    start(0.1);
    pass(20, NULL);
    finish();
    assert_total(8000, SOURCE_ESTIMATED, "node");
    assert_contains(energy(NULL)->note, "integrated from samples of power");

    put_zone("0", "package-0", 0);
    start(0.1);
    pass(20, NULL);
    put_joules("0", 3000);
    finish();
    assert_total(3000, SOURCE_MEASURED, "package-0");
    assert_near(energy("node")->number, 8000, 1e-6);
}

static void draw_in_bursts(double seconds)
{
    double phase = fmod(seconds, 15);
    put("class/hwmon/hwmon0/power1_average", "%d000000", phase > 4.95 && phase < 9.95 ? 300 : 10);
}

TEST(power_is_integrated_finely_whatever_the_interval)
{
    put_power_meter("hwmon0", "", 10);
    start(15);
    pass(60, draw_in_bursts);
    finish();
    assert_total(40 * 10 + 20 * 300, SOURCE_ESTIMATED, "node");
    assert_near(series("node", "power_watts")->points.items[0].mean, 6400 / 60.0, 1e-4);
}

static void put_amd_gpu(int card, const char *address, const char *file, double watts)
{
    struct label device = label_format("devices/pci/%s", address);
    put(path_join(device.text, "vendor").text, "0x1002");
    put(path_join(device.text, "unique_id").text, "abc%d", card);
    put(path_join(device.text, "gpu_busy_percent").text, "40");
    put(label_format("%s/hwmon/hwmon7/%s", device.text, file).text, "%.0f", watts * 1e6);
    put(label_format("class/drm/card%d/dev", card).text, "226:%d", card);
    assert_int_equal(symlink(path_join("../../..", device.text).text,
                             label_format("class/drm/card%d/device", card).text),
                     0);
}

TEST(a_grace_module_contains_its_rails_and_its_gpu)
{
    put_power_meter("hwmon1", "Grace Power Socket 0", 120);
    put_power_meter("hwmon2", "CPU Power Socket 0", 90);
    put_power_meter("hwmon3", "SysIO Power Socket 0", 5);
    put_amd_gpu(0, "0000:01:00.0", "power1_average", 300);
    start(0.1);
    pass(10, NULL);
    finish();
    assert_total(4200, SOURCE_ESTIMATED, "grace-0, gpu-0");

    put_power_meter("hwmon0", "Module Power Socket 0", 500);
    start(0.1);
    pass(10, NULL);
    finish();
    assert_total(5000, SOURCE_ESTIMATED, "module-0");
}

static void run_amd_energy(void)
{
    static const char *const labels[] = {"Ecore000", "Ecore001", "Esocket0", "Esocket1"};
    put("class/hwmon/hwmon2/name", "amd_energy");
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        put(label_format("class/hwmon/hwmon2/energy%zu_label", i + 9).text, "%s", labels[i]);
        put(label_format("class/hwmon/hwmon2/energy%zu_input", i + 9).text, "0");
    }
    put("class/hwmon/hwmon2/energy1_label", "Ecore002");
    start(0.1);
    pass(1, NULL);
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        put(label_format("class/hwmon/hwmon2/energy%zu_input", i + 9).text, "%zu0000000", i + 1);
    }
}

TEST(amd_energy_gives_its_sockets_unless_powercap_has_them)
{
    run_amd_energy();
    finish();
    assert_total(70, SOURCE_MEASURED, "package-0, package-1");

    put_zone("0", "package-0", 0);
    put_zone("1", "package-1", 0);
    run_amd_energy();
    put_joules("0", 31);
    put_joules("1", 41);
    finish();
    assert_total(72, SOURCE_MEASURED, "package-0, package-1");
}

TEST(amd_gpus_are_numbered_by_bus_and_narrowed_by_rocr_and_then_hip)
{
    static const struct {
        const char *rocr, *hip, *covers;
        double watts;
    } cases[] = {
        {NULL, NULL, "gpu-0, gpu-1, gpu-2", 700}, {"0", NULL, "gpu-0", 100},
        {NULL, "1,2", "gpu-1, gpu-2", 600},       {"2,1", "0", "gpu-2", 400},
        {"GPU-abc0", NULL, "gpu-2", 400},         {"1", "1", "gpu-1", 200},
    };
    put_amd_gpu(0, "0000:c1:00.0", "power1_average", 400);
    put_amd_gpu(1, "0000:03:00.0", "power1_input", 100);
    put_amd_gpu(2, "0000:83:00.0", "power1_average", 200);
    put("class/drm/card0-DP-1/device/vendor", "0x1002");
    put("class/drm/card3/device/vendor", "0x1a03");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_variable("ROCR_VISIBLE_DEVICES", cases[i].rocr);
        set_variable("HIP_VISIBLE_DEVICES", cases[i].hip);
        start(0.1);
        pass(3, NULL);
        finish();
        assert_total(3 * cases[i].watts, SOURCE_ESTIMATED, cases[i].covers);
    }
    assert_near(series("gpu-1", "utilisation_percent")->points.items[0].mean, 40, 0);
    assert_true(warns("leaves out the processors"));
}

TEST(a_gpu_inside_the_processor_is_not_added_to_it)
{
    put_amd_gpu(0, "0000:04:00.0", "power1_input", 25);
    put("devices/pci/0000:04:00.0/hwmon/hwmon7/in1_label", "vddnb");
    put_zone("0", "package-0", 0);
    start(0.1);
    pass(1, NULL);
    put_joules("0", 24);
    finish();
    assert_total(24, SOURCE_MEASURED, "package-0");
}

TEST(an_intel_gpu_counts_its_card_and_obeys_the_affinity_mask)
{
    put("class/hwmon/hwmon0/name", "i915");
    put("class/hwmon/hwmon0/energy1_input", "0");
    put("class/hwmon/hwmon1/name", "xe");
    put("class/hwmon/hwmon1/energy1_input", "0");
    put("class/hwmon/hwmon1/energy2_input", "0");
    set_variable("ZE_AFFINITY_MASK", "1.0");
    start(0.1);
    pass(3, NULL);
    put("class/hwmon/hwmon0/energy1_input", "5000000");
    put("class/hwmon/hwmon1/energy1_input", "90000000");
    put("class/hwmon/hwmon1/energy2_input", "70000000");
    finish();
    assert_total(90, SOURCE_MEASURED, "gpu-1");
}

static const char *sharing(void)
{
    start(0.1);
    put_joules("0", 1e5);
    finish();
    put_joules("0", 0);
    return fact(FACT_SHARED);
}

TEST(a_job_with_part_of_the_node_shares_its_meters)
{
    put_zone("0", "package-0", 0);
    put("devices/system/cpu/online", "0-63");
    assert_string_equal(sharing(), "");
    set_variable("SLURM_JOB_CPUS_PER_NODE", "64(x2)");
    set_variable("SLURM_CPUS_ON_NODE", "4");
    assert_string_equal(sharing(), "");
    set_variable("SLURM_JOB_CPUS_PER_NODE", "64,4");
    assert_string_equal(sharing(), "Slurm gave the job 4 of the node's 64 CPUs");
    set_variable("SLURM_JOB_CPUS_PER_NODE", NULL);
    set_variable("SLURM_CPUS_ON_NODE", NULL);
    struct label group = sysfs_text("/proc/self", "cpuset");
    put(path_join(path_join("fs/cgroup", group.text).text, "cpuset.cpus.effective").text, "2-4,9");
    assert_string_equal(sharing(), "the job may use 4 of the node's 64 CPUs");
}

TEST(the_clock_is_the_mean_over_the_cpus_and_the_governor_a_fact)
{
    put("devices/system/cpu/online", "0-1");
    put("devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "1000000");
    put("devices/system/cpu/cpu1/cpufreq/scaling_cur_freq", "3000000");
    put("devices/system/cpu/cpu0/cpufreq/scaling_governor", "schedutil");
    put("class/hwmon/hwmon4/name", "k10temp");
    put("class/hwmon/hwmon4/temp1_input", "61500");
    start(0.1);
    finish();
    assert_near(series("cpu", "clock_hertz")->points.items[0].mean, 2e9, 0);
    assert_near(series("package-0", "temperature_celsius")->points.items[0].mean, 61.5, 1e-9);
    assert_true(series("node", "memory_bytes")->points.items[0].mean > 1e6);
    assert_string_equal(fact("governor"), "schedutil");
}

TEST(describing_the_hardware_leaves_the_environment_and_the_binding_alone)
{
    cpu_set_t before;
    cpu_set_t after;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    set_variable("HWLOC_PLUGINS_PATH", NULL);
    int next_file = dup(0);
    close(next_file);
    start(0.1);
    finish();
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
    assert_null(getenv("HWLOC_PLUGINS_PATH"));
    assert_int_equal(dup(0), next_file);
    assert_int_equal(strtol(fact("threads"), NULL, 10), sysconf(_SC_NPROCESSORS_ONLN));
    assert_contains(fact("kernel"), "Linux ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_cray_node_contains_its_parts_and_its_rapl),
        TREE_TEST(a_cray_reset_is_flagged_even_if_the_count_has_risen),
        TREE_TEST(a_power_supply_is_an_estimate_and_yields_to_counters),
        TREE_TEST(power_is_integrated_finely_whatever_the_interval),
        TREE_TEST(a_grace_module_contains_its_rails_and_its_gpu),
        TREE_TEST(amd_energy_gives_its_sockets_unless_powercap_has_them),
        TREE_TEST(amd_gpus_are_numbered_by_bus_and_narrowed_by_rocr_and_then_hip),
        TREE_TEST(a_gpu_inside_the_processor_is_not_added_to_it),
        TREE_TEST(an_intel_gpu_counts_its_card_and_obeys_the_affinity_mask),
        TREE_TEST(a_job_with_part_of_the_node_shares_its_meters),
        TREE_TEST(the_clock_is_the_mean_over_the_cpus_and_the_governor_a_fact),
        TREE_TEST(describing_the_hardware_leaves_the_environment_and_the_binding_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
