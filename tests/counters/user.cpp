// SPDX-License-Identifier: BSD-3-Clause
// A user's C++ program that counts with libwattif, directly and through the PAPI wrapper.
#include <wattif/papi_wrapper.h>

#include "touch.h"

int main()
{
    touch_pages(1);
    wattif_counters *counters = wattif_counters_start("faults,cycles", WATTIF_THREAD, nullptr);
    touch_pages(1000);
    const wattif_count *counts = wattif_counters_stop(counters);
    std::cout << counts[0].name << ' ' << counts[0].value << '\n';
    bool is_missing = counts[1].source == WATTIF_COUNT_UNAVAILABLE;
    std::cout << "cycles " << (is_missing ? std::isnan(counts[1].value) : counts[1].value > 0)
              << '\n';
    wattif_counters_free(counters);

    wattif_error err;
    counters = wattif_counters_start("page-falts", WATTIF_THREAD_AND_CHILDREN, &err);
    std::cout << wattif_counters_stop(counters)[0].value << ' ' << err.text << '\n';

    initialize_papi();
    std::vector<std::string> names = {"NO_SUCH_THING", "PAPI_CSR_FAL", "perf::PAGE-FAULTS"};
    papiEvents *events = start_events(names);
    touch_pages(500);
    stop_events(events, names.size());
    stop_events(start_events());
    shutdown_papi();
    std::cout << "wrapper " << events->values[0] << ' ' << events->values[2] << '\n';
}
