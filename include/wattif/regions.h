// SPDX-License-Identifier: BSD-3-Clause
// Named regions, and a program's own metrics and sensors, for `wattif run` to record.
#ifndef WATTIF_REGIONS_H
#define WATTIF_REGIONS_H

// Outside `wattif run` these calls do nothing. Any thread may make them, but no signal handler.
// They copy the names, keep errno and cannot fail: a mistake becomes a warning of the run.

#include <wattif/status.h>

// Binding a function at its first call would touch pages inside a region.
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define WATTIF_REGION_API WATTIF_API __attribute__((noplt))
#endif
#endif
#ifndef WATTIF_REGION_API
#define WATTIF_REGION_API WATTIF_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Regions nest within a thread, and are reported by path: "solve/exchange".
WATTIF_REGION_API void wattif_region_begin(const char *name);
// NULL ends the innermost, whatever its name.
WATTIF_REGION_API void wattif_region_end(const char *name);

// Adds to a metric of this thread's innermost region, or of the run if there is none. A metric
// whose name starts with "max_" or "min_" keeps the largest or smallest amount instead.
WATTIF_REGION_API void wattif_region_add(const char *metric, double amount);
// The same for the run as a whole, from inside any region.
WATTIF_REGION_API void wattif_run_add(const char *metric, double amount);

// Records the present value of a quantity that changes over time. NAN records nothing.
WATTIF_REGION_API void wattif_sensor_sample(const char *sensor, double value);
// Records what `read` returns: now, and then from another thread at the run's interval.
WATTIF_REGION_API void wattif_sensor_watch(const char *sensor, double (*read)(void *context),
                                           void *context);
// When this returns, `read` is not running and will not be called again.
WATTIF_REGION_API void wattif_sensor_unwatch(const char *sensor);

#ifdef __cplusplus
}

namespace wattif
{

// A region that lasts to the end of the scope.
class region
{
  public:
    __attribute__((no_instrument_function)) explicit region(const char *name)
    {
        wattif_region_begin(name);
    }
    __attribute__((no_instrument_function)) ~region()
    {
        wattif_region_end(nullptr);
    }
    region(const region &) = delete;
    region &operator=(const region &) = delete;
};

} // namespace wattif
#endif

#endif
