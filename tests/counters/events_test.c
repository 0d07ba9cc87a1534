// SPDX-License-Identifier: BSD-3-Clause
// Names, domains, formulas and ratios.
#include <stdlib.h>

#include "sense/counters.h"
#include "sense/event_list.h"
#include "sense/presets.h"
#include "support/check.h"

static wattif_error err;

static void expect_refusal(const char *names, const char *text)
{
    struct event_list *events = NULL;
    assert_int_equal(events_resolve(names, DOMAIN_USER, &events, &err), WATTIF_EINPUT);
    assert_contains(err.text, text);
}

TEST(spellings_of_one_event_share_a_counter)
{
    struct event_list *events = NULL;
    assert_ok(events_resolve(" page-faults,,FAULTS , "
                             "perf::PAGE-FAULTS:u=1,PERF_COUNT_SW_PAGE_FAULTS,page_faults:u\r\n",
                             DOMAIN_USER, &events, &err),
              &err);
    assert_int_equal(events_count(events), 5);
    assert_string_equal(events_name(events, 1), "FAULTS");
    assert_int_equal(events->codes.count, 1);
    assert_int_equal(events->codes.items[0].config, 2);
    events_free(events);
}

TEST(bad_names_are_refused_with_advice)
{
    expect_refusal("cycles,instrucions", "did you mean 'instructions'");
    expect_refusal("papi_tot_cic", "did you mean 'PAPI_TOT_CYC'");
    expect_refusal("perf::PAGE-FALTS", "did you mean 'page-faults'");
    expect_refusal("zzzzqqqq", "doctor --events");
    expect_refusal("cycles:u=0", "no domain");
    char many[3 * (EVENTS_MOST + 1) + 1] = "";
    for (size_t i = 0; i + 1 < sizeof many; i++) {
        many[i] = "cs,"[i % 3];
    }
    expect_refusal(many, "more than 128");
    memset(many, 'x', sizeof many - 1);
    expect_refusal(many, "longer than");
}

TEST(domains_come_from_the_flag_or_from_tau)
{
    unsigned domains = 0;
    setenv("TAU_PAPI_DOMAIN", "PAPI_DOM_USER:PAPI_DOM_KERNEL", 1);
    assert_ok(domains_parse(NULL, &domains, &err), &err);
    assert_int_equal(domains, DOMAIN_USER | DOMAIN_KERNEL);
    assert_ok(domains_parse("Kernel", &domains, &err), &err);
    assert_int_equal(domains, DOMAIN_KERNEL);
    setenv("TAU_PAPI_DOMAIN", "usr", 1);
    assert_int_equal(domains_parse(NULL, &domains, &err), WATTIF_EINPUT);
    assert_contains(err.text, "TAU_PAPI_DOMAIN: 'usr'");
    unsetenv("TAU_PAPI_DOMAIN");
    assert_ok(domains_parse(NULL, &domains, &err), &err);
    assert_int_equal(domains, DOMAIN_USER);
}

TEST(only_weighted_sums_are_formulas)
{
    double weights[TERMS_MOST];
    assert_true(formula_weights("DERIVED_POSTFIX", "N0|4|N1|N2|-|*|+|2|/|", 3, weights));
    assert_true(weights[0] == 0.5 && weights[1] == 2 && weights[2] == -2);
    assert_true(formula_weights("DERIVED_SUB", "", 3, weights));
    assert_true(weights[0] == 1 && weights[1] == -1 && weights[2] == -1);
    const char *bad[] = {"N0|N1|/|", "N0|N1|*|", "N0|1|+|", "N2|",
                         "N0|+|",    "N0|0|/|",  "N0|#|*|", ""};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(formula_weights("DERIVED_POSTFIX", bad[i], 2, weights));
    }
}

TEST(ratios_stay_within_a_scope_and_outside_mpi)
{
    struct run run = {0};
    struct scope rank = scope_of_rank("a", 1);
    run_measured(&run, WHOLE_RUN, "cycles", 0);
    run_measured(&run, WHOLE_RUN, "PAPI_TOT_INS", 5);
    run_measured(&run, rank, "cycles", 10);
    run_measured(&run, rank, "PAPI_TOT_INS", 30);
    run_measured(&run, rank, "cycles" OUTSIDE_MPI, 4);
    run_measured(&run, rank, "PAPI_TOT_INS" OUTSIDE_MPI, 2);
    counters_derive(&run);
    assert_null(run_find(&run, WHOLE_RUN, "ipc"));
    assert_near(run_number(&run, rank, "ipc"), 3, 0);
    assert_near(run_number(&run, rank, "ipc" OUTSIDE_MPI), 0.5, 0);
    run_clear(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_event_share_a_counter),
        cmocka_unit_test(bad_names_are_refused_with_advice),
        cmocka_unit_test(domains_come_from_the_flag_or_from_tau),
        cmocka_unit_test(only_weighted_sums_are_formulas),
        cmocka_unit_test(ratios_stay_within_a_scope_and_outside_mpi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
