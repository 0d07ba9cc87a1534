// SPDX-License-Identifier: BSD-3-Clause
// A program's own quantities over time.
#include "probe/regions/sensors.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "probe/guest.h"
#include "probe/regions/background.h"
#include "probe/regions/names.h"

enum { MOST_SENSORS = 64 };

struct sensor {
    char name[NAME_MOST_BYTES + 1];
    struct series series;
    double (*read)(void *context);
    void *context;
};

static struct state {
    pthread_mutex_t lock; // for the series, and for adding a sensor
    // For the callbacks, and held while one runs. It may call us, or exit.
    pthread_mutex_t watch_lock;
    struct sensor *sensors[MOST_SENSORS];
    atomic_size_t count;
    bool has_lost_sensors;
    bool is_polling;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER, .watch_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

static struct sensor *find_or_add(const char *given_name)
{
    char name[NAME_MOST_BYTES + 1];
    name_copy(name, sizeof name, given_name);
    pthread_mutex_lock(&state.lock);
    struct sensor *sensor = NULL;
    for (size_t i = 0; !sensor && i < state.count; i++) {
        sensor = strcmp(state.sensors[i]->name, name) == 0 ? state.sensors[i] : NULL;
    }
    if (!sensor && state.count < MOST_SENSORS) {
        sensor = calloc(1, sizeof *sensor);
        if (sensor) {
            memcpy(sensor->name, name, strlen(name) + 1);
            state.sensors[state.count] = sensor;
            state.count++;
        }
    }
    state.has_lost_sensors |= !sensor;
    pthread_mutex_unlock(&state.lock);
    return sensor;
}

static void record(struct sensor *sensor, double value)
{
    if (sensor && isfinite(value)) {
        pthread_mutex_lock(&state.lock);
        series_add(&sensor->series, host_date_seconds(), value);
        pthread_mutex_unlock(&state.lock);
    }
}

void sensors_sample(const char *name, double value)
{
    record(find_or_add(name), value);
}

static double poll_sensors(void)
{
    pthread_mutex_lock(&state.watch_lock);
    for (size_t i = 0; i < state.count; i++) {
        struct sensor *sensor = state.sensors[i];
        if (sensor->read) {
            record(sensor, sensor->read(sensor->context));
        }
    }
    pthread_mutex_unlock(&state.watch_lock);
    return MAX(guest_get()->orders.interval_seconds, 1e-3);
}

static void stop_watching(void)
{
    pthread_mutex_lock(&state.watch_lock);
    for (size_t i = 0; i < state.count; i++) {
        state.sensors[i]->read = NULL;
    }
    pthread_mutex_unlock(&state.watch_lock);
}

void sensors_watch(const char *name, double (*read)(void *context), void *context)
{
    struct sensor *sensor = find_or_add(name);
    if (!sensor) {
        return;
    }
    pthread_mutex_lock(&state.watch_lock);
    sensor->read = read;
    sensor->context = context;
    if (read) {
        record(sensor, read(context));
        // Each time, so that it runs before the destructors of all that exists by now.
        atexit(stop_watching);
        double interval_seconds = guest_get()->orders.interval_seconds;
        if (!state.is_polling && interval_seconds > 0) {
            state.is_polling = background_start(poll_sensors, interval_seconds);
        }
    }
    pthread_mutex_unlock(&state.watch_lock);
}

void sensors_report(struct run *piece)
{
    const struct guest *guest = guest_get();
    struct label device = guest->rank == SCOPE_ALL ? label_format("program")
                                                   : label_format("rank-%d", (int)guest->rank);
    pthread_mutex_lock(&state.lock);
    for (size_t i = 0; i < state.count; i++) {
        const struct sensor *sensor = state.sensors[i];
        run_add_series(piece, guest->host.text, device.text, sensor->name, sensor->series.points,
                       sensor->series.count);
    }
    if (state.has_lost_sensors) {
        notes_add(&piece->notes, "only the first %d sensors of a process were recorded",
                  MOST_SENSORS);
    }
    pthread_mutex_unlock(&state.lock);
}

void sensors_forget(void)
{
    state = (struct state){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .watch_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
}
