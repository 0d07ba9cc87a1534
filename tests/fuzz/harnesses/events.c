// SPDX-License-Identifier: BSD-3-Clause
// A list of events, the domains to count in, and one of PAPI's formulas.
#include <string.h>

#include "fuzz/harness.h"
#include "sense/events.h"
#include "sense/formula.h"

wattif_status fuzz_events(struct input input, wattif_error *err)
{
    struct input names = input_part(&input);
    unsigned domains = 0;
    domains_parse(input_text(input_part(&input)), &domains, err);
    double weights[TERMS_MOST];
    formula_weights("DERIVED_POSTFIX", input_text(input), 3, weights);
    // A part of a name may be looked up as a file of sysfs.
    if (strstr(input_text(names), "..")) {
        return WATTIF_OK;
    }
    struct event_list *events = NULL;
    wattif_status status = events_resolve(input_text(names), DOMAIN_USER, &events, err);
    events_free(events);
    return status;
}
