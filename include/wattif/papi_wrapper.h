// SPDX-License-Identifier: BSD-3-Clause
// The five calls of HPC-Cluster-Benchmarking's PAPI wrapper, for C++ programs written against it.
#ifndef WATTIF_PAPI_WRAPPER_H
#define WATTIF_PAPI_WRAPPER_H

// values[i] always belongs to the i-th name. An event that cannot be counted is -1 there, and is
// named once on stderr. Results belong to the wrapper.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <list>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include <wattif/counters.h>

#define MAX_NUM_EVENTS 30
#define DEFAULT_NUM_EVENTS 5

struct papiEvents {
    int eventSet;
    long long values[MAX_NUM_EVENTS];
};

namespace wattif_papi
{

struct measurement : papiEvents {
    wattif_counters *counters;
    std::vector<std::size_t> places; // in `values`, of each event that `counters` has
};

struct state {
    std::mutex mutex;
    std::list<measurement> measurements;
    std::set<std::string> reported;
};

inline state &shared()
{
    static state one;
    return one;
}

inline void report(const std::string &problem)
{
    std::lock_guard<std::mutex> lock(shared().mutex);
    if (shared().reported.insert(problem).second) {
        std::cerr << "wattif: " + problem + "\n";
    }
}

inline bool is_one_known_event(const std::string &name)
{
    if (name.find(',') != std::string::npos ||
        name.find_first_not_of(" \t\r\n") == std::string::npos) {
        report("'" + name + "' is not the name of one event");
        return false;
    }
    wattif_error err;
    wattif_counters *trial = wattif_counters_start(name.c_str(), WATTIF_THREAD, &err);
    const bool is_known = trial != nullptr;
    wattif_counters_free(trial);
    if (!is_known) {
        report(err.text);
    }
    return is_known;
}

} // namespace wattif_papi

inline void initialize_papi()
{
}

inline papiEvents *start_events(const std::vector<std::string> &eventNames)
{
    using namespace wattif_papi;
    std::unique_lock<std::mutex> lock(shared().mutex);
    shared().measurements.emplace_back();
    measurement &events = shared().measurements.back();
    events.eventSet = static_cast<int>(shared().measurements.size()) - 1;
    lock.unlock();

    std::fill_n(events.values, MAX_NUM_EVENTS, -1);
    std::string names;
    for (std::size_t i = 0; i < eventNames.size(); i++) {
        if (i >= MAX_NUM_EVENTS) {
            report(eventNames[i] + " is not counted: there is room for MAX_NUM_EVENTS values");
        } else if (is_one_known_event(eventNames[i])) {
            names += eventNames[i] + ",";
            events.places.push_back(i);
        }
    }
    wattif_error err;
    if (!names.empty() &&
        !(events.counters = wattif_counters_start(names.c_str(), WATTIF_THREAD, &err))) {
        report(err.text);
    }
    return &events;
}

inline papiEvents *start_events()
{
    return start_events(
        {"PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_L1_DCM", "PAPI_L2_DCA", "PAPI_L2_DCH"});
}

// All events are stopped, whatever the second argument says.
inline void stop_events(papiEvents *started, const unsigned int = DEFAULT_NUM_EVENTS)
{
    auto *events = static_cast<wattif_papi::measurement *>(started);
    if (!events) {
        return;
    }
    const wattif_count *counts = wattif_counters_stop(events->counters);
    for (std::size_t i = 0; i < wattif_counters_size(events->counters); i++) {
        const std::string name = counts[i].name;
        if (counts[i].source == WATTIF_COUNT_UNAVAILABLE) {
            wattif_papi::report(name + " is unavailable, and reads -1: " + counts[i].note);
            continue;
        }
        if (counts[i].source == WATTIF_COUNT_ESTIMATED) {
            wattif_papi::report(name + " is an estimate: it had a counter for part of the time");
        }
        events->values[events->places[i]] = std::llround(counts[i].value);
    }
    wattif_counters_free(events->counters);
    events->counters = nullptr;
}

// Stops what still counts. The values can still be read, as programs do, until the process ends.
inline void shutdown_papi()
{
    std::lock_guard<std::mutex> lock(wattif_papi::shared().mutex);
    for (wattif_papi::measurement &events : wattif_papi::shared().measurements) {
        wattif_counters_free(events.counters);
        events.counters = nullptr;
    }
}

#endif
