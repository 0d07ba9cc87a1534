// SPDX-License-Identifier: BSD-3-Clause
// The paths that need hardware counters, on a made-up PMU.
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/random.h"
#include "counters/pmu.h"
#include "sense/catalogue.h"
#include "sense/counters.h"
#include "sense/native.h"
#include "sense/presets.h"
#include "support/check.h"

#define NS 12e6
#define COUNT(config) (NS * (double)pmu_rate(config))

static char sysfs[] = "/tmp/wattif-sysfs-XXXXXX";
static struct run run;
static wattif_error err;

static void add_cores(const char *name, unsigned type)
{
    struct path folder = path_join(sysfs, label_format("bus/event_source/devices/%s", name).text);
    assert_true(files_make_folders(folder.text));
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(path_join(folder.text, i ? "type" : "cpus").text, "w");
        assert_non_null(file);
        fprintf(file, "%u\n", i ? type : 0);
        fclose(file);
    }
}

static void use_machine(struct pmu machine, bool is_hybrid)
{
    assert_int_equal(pmu.open, 0);
    pmu = machine;
    pmu.core = BIG_CORES;
    files_remove_tree(path_join(sysfs, "bus").text);
    if (is_hybrid) {
        add_cores("cpu_core", BIG_CORES);
        add_cores("cpu_atom", SMALL_CORES);
    }
}

// Counts NS nanoseconds, `small_share` of them on a small core. Gives the system calls of a read.
static unsigned measure(const char *names, enum counted target, double small_share)
{
    struct event_list *events = NULL;
    assert_ok(events_resolve(names, DOMAIN_USER, &events, &err), &err);
    struct counters *counters = counters_open(events, (struct counting){.target = target});
    pmu_run((uint64_t)(NS * (1 - small_share)));
    pmu.core = SMALL_CORES;
    if (small_share > 0) {
        pmu_run((uint64_t)(NS * small_share));
    }
    pmu.core = BIG_CORES;
    uint64_t reading[256];
    pmu.reads = 0;
    counters_read(counters, reading);
    run_clear(&run);
    counters_report(counters, reading, &run, WHOLE_RUN, "");
    counters_derive(&run);
    counters_close(counters);
    events_free(events);
    return pmu.reads;
}

static void expect(const char *name, enum source source, double number, const char *note)
{
    const struct value *value = run_find(&run, WHOLE_RUN, name);
    assert_non_null(value);
    assert_contains(value->note, note);
    assert_int_equal(value->source, source);
    if (isnan(number)) {
        assert_true(isnan(value->number));
    } else {
        assert_near(value->number, number, 1e-6);
    }
}

TEST(a_thread_is_read_with_one_call_for_each_pmu_or_with_rdpmc)
{
    for (int has_rdpmc = 0; has_rdpmc < 2; has_rdpmc++) {
        use_machine((struct pmu){.counters = 4, .has_rdpmc = has_rdpmc}, false);
        assert_int_equal(measure("CYCLES,faults,Instructions,cs,r1c7,cpu-cycles", COUNT_THREAD, 0),
                         2 - has_rdpmc);
        expect("CYCLES", SOURCE_MEASURED, COUNT(0), "");
        expect("cpu-cycles", SOURCE_MEASURED, COUNT(0), "");
        expect("r1c7", SOURCE_MEASURED, COUNT(0x1c7), "");
        expect("faults", SOURCE_MEASURED, COUNT(2), "");
        expect("ipc", SOURCE_MEASURED, 2, "");
    }
}

TEST(multiplexed_counts_are_scaled_and_marked)
{
    for (int way = 0; way < 3; way++) {
        use_machine((struct pmu){.counters = 4, .taken = 1, .has_rdpmc = way == 1}, false);
        measure("cycles,instructions,branches,branch-misses,faults",
                way == 2 ? COUNT_PROCESS : COUNT_THREAD, 0);
        expect("branches", SOURCE_ESTIMATED, COUNT(4), "counted 75% of the time");
        expect("branch_miss_ratio", SOURCE_ESTIMATED, 1.2, "multiplexed");
        expect("faults", SOURCE_MEASURED, COUNT(2), "");
    }
}

TEST(an_event_that_never_ran_is_not_zero)
{
    use_machine((struct pmu){.counters = 2, .taken = 2}, false);
    measure("cycles,instructions", COUNT_THREAD, 0);
    expect("cycles", SOURCE_UNAVAILABLE, NAN, "never scheduled");
    assert_null(run_find(&run, WHOLE_RUN, "ipc"));
}

TEST(kinds_of_core_add_up_without_scaling)
{
    use_machine((struct pmu){.counters = 4}, true);
    measure("instructions,r11,L1-dcache-loads", COUNT_THREAD, 0.5);
    expect("instructions", SOURCE_MEASURED, 0.75 * COUNT(1), "");
    expect("r11", SOURCE_MEASURED, 0.75 * COUNT(0x11), "");
    expect("L1-dcache-loads", SOURCE_ESTIMATED, 0.5 * COUNT(0), "lower bound");
    measure("r1,r2,r3,r4,r5,r6,r7,r8", COUNT_PROCESS, 0.5);
    expect("r8", SOURCE_ESTIMATED, 0.75 * COUNT(8), "counted 50%");
    measure("L1-dcache-loads", COUNT_PROCESS, 1);
    expect("L1-dcache-loads", SOURCE_UNAVAILABLE, NAN, "kind of core");
}

TEST(reasons_tell_no_pmu_from_no_permission)
{
    use_machine((struct pmu){.paranoid = 2}, false);
    measure("cycles:k,PAPI_FP_OPS,faults:k,migrations,task-clock:k", COUNT_THREAD, 0);
    expect("cycles:k", SOURCE_UNAVAILABLE, NAN, why_no_pmu);
    expect("PAPI_FP_OPS", SOURCE_UNAVAILABLE, NAN, why_no_pmu);
    expect("faults:k", SOURCE_UNAVAILABLE, NAN, "perf_event_paranoid <= 1");
    expect("migrations", SOURCE_UNAVAILABLE, NAN, "perf_event_paranoid <= 1");
    expect("task-clock:k", SOURCE_MEASURED, COUNT(1), "");
    assert_contains(catalogue_state(FACILITY_KERNEL_DOMAIN).remedy, "1 or less");
    use_machine((struct pmu){.counters = 4, .paranoid = 3}, false);
    measure("cycles", COUNT_THREAD, 0);
    expect("cycles", SOURCE_UNAVAILABLE, NAN, "perf_event_paranoid <= 2");
    assert_false(catalogue_state(FACILITY_HARDWARE_COUNTERS).is_available);
}

TEST(split_sets_are_few_complete_and_exact)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t dice = hash_mix(seed);
        unsigned count = 1 + dice % 20;
        unsigned copies = 1 + (dice >> 8) % 2;
        use_machine((struct pmu){.counters = 3 + (dice >> 16) % 6, .taken = 1}, seed % 2);
        struct label names = {"faults"};
        for (unsigned i = 0; i < count; i++) {
            label_append(&names, ",r%x", i + 1);
        }
        struct event_list *events = NULL;
        event_sets sets = {0};
        assert_ok(events_resolve(names.text, DOMAIN_USER, &events, &err), &err);
        assert_ok(events_split(events, copies, &sets, &err), &err);
        assert_int_equal(sets.count, CEIL_DIV(count, (pmu.counters - 1) / copies));
        size_t values = 0;
        for (size_t i = 0; i < sets.count; i++) {
            measure(sets.items[i], COUNT_PROCESS, 0);
            expect("faults", SOURCE_MEASURED, COUNT(2), "");
            for (size_t j = 0; j < run.values.count; j++, values++) {
                assert_int_equal(run.values.items[j].source, SOURCE_MEASURED);
            }
            free(sets.items[i]);
        }
        assert_int_equal(values, count + sets.count);
        free(sets.items);
        events_free(events);
    }
}

// libpfm and PAPI are told that this is a Skylake server.
TEST(native_events_have_the_vendors_codes)
{
    if (!strstr(native_cpu().text, "Skylake")) {
        skip();
    }
    use_machine((struct pmu){.counters = 4}, false);
    measure("skx::FP_ARITH:SCALAR_DOUBLE,br_inst_retired:all_branches,amd64_fam17h_zen1::RETIRED_"
            "INSTRUCTIONS",
            COUNT_THREAD, 0);
    expect("skx::FP_ARITH:SCALAR_DOUBLE", SOURCE_MEASURED, COUNT(0x1c7), "");
    expect("br_inst_retired:all_branches", SOURCE_MEASURED, COUNT(0xc4), "");
    expect("amd64_fam17h_zen1::RETIRED_INSTRUCTIONS", SOURCE_UNAVAILABLE, NAN, "this CPU");
    struct event_list *events = NULL;
    assert_int_equal(events_resolve("FP_ARITH:SCALAR_DUBLE", 1, &events, &err), WATTIF_EINPUT);
    assert_contains(err.text, "did you mean 'FP_ARITH:SCALAR_DOUBLE'");
}

TEST(a_derived_preset_weighs_its_native_events)
{
    if (!strstr(native_cpu().text, "Skylake") || papi_why_missing()) {
        skip();
    }
    use_machine((struct pmu){.counters = 4}, false);
    measure("papi_dp_ops", COUNT_THREAD, 0);
    expect("papi_dp_ops", SOURCE_MEASURED,
           COUNT(0x1c7) + 2 * COUNT(0x4c7) + 4 * COUNT(0x10c7) + 8 * COUNT(0x40c7), "");
}

TEST(presets_fall_back_on_generic_events)
{
    if (!papi_why_missing()) {
        skip();
    }
    use_machine((struct pmu){.counters = 4}, false);
    measure("PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L1_DCA,PAPI_DP_OPS", COUNT_THREAD, 0);
    expect("ipc", SOURCE_MEASURED, 2, "");
    expect("PAPI_L1_DCA", SOURCE_MEASURED, COUNT(0) + COUNT(0x100), "");
    expect("PAPI_DP_OPS", SOURCE_UNAVAILABLE, NAN, "PAPI");
}

static void tally(const struct catalogue_entry *entry, void *counts)
{
    assert_true(*entry->name && (*entry->description || entry->kind == EVENT_NATIVE));
    ((size_t *)counts)[entry->kind]++;
}

TEST(the_catalogue_lists_only_what_opens)
{
    for (unsigned counters = 0; counters <= 4; counters += 4) {
        size_t counts[EVENT_KINDS] = {0};
        use_machine((struct pmu){.counters = counters, .paranoid = 2}, false);
        catalogue_visit(tally, counts);
        assert_int_equal(counts[EVENT_SOFTWARE], 8); // not migrations
        assert_int_equal(counts[EVENT_GENERIC] > 0, counters > 0);
        assert_int_equal(counts[EVENT_PRESET] > 0, counters > 0);
        assert_int_equal(counts[EVENT_NATIVE] > 0, counters > 0 && *native_cpu().text);
    }
}

// The argument is the PMU that libpfm is to assume.
int main(int argc, char **argv)
{
    if (!mkdtemp(sysfs)) {
        return 1;
    }
    setenv("WATTIF_SYSFS", sysfs, 1);
    setenv("LIBPFM_FORCE_PMU", argc > 1 ? argv[1] : "skx", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_is_read_with_one_call_for_each_pmu_or_with_rdpmc),
        cmocka_unit_test(multiplexed_counts_are_scaled_and_marked),
        cmocka_unit_test(an_event_that_never_ran_is_not_zero),
        cmocka_unit_test(kinds_of_core_add_up_without_scaling),
        cmocka_unit_test(reasons_tell_no_pmu_from_no_permission),
        cmocka_unit_test(split_sets_are_few_complete_and_exact),
        cmocka_unit_test(native_events_have_the_vendors_codes),
        cmocka_unit_test(a_derived_preset_weighs_its_native_events),
        cmocka_unit_test(presets_fall_back_on_generic_events),
        cmocka_unit_test(the_catalogue_lists_only_what_opens),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    run_clear(&run);
    files_remove_tree(sysfs);
    return failures;
}
