// SPDX-License-Identifier: BSD-3-Clause
// The sources of meters and gauges, and the services that they share.
#ifndef WATTIF_SENSE_NODE_SOURCE_H
#define WATTIF_SENSE_NODE_SOURCE_H

#include "sense/node/node.h"

struct node_source {
    const char *name;
    void (*discover)(struct node *node);
};

#define NODE_SOURCE(name) extern const struct node_source name;
#include "sense/node/sources.def"
#undef NODE_SOURCE

// RAPL's counters move about every millisecond, and those of a GPU up to a hundred times as seldom.
#define RAPL_TRUST_SECONDS 0.02
#define GPU_TRUST_SECONDS 2.0

struct path cpufreq_folder(const struct node *node, unsigned cpu);
struct path amdgpu_hwmon_folder(const char *device);

// For a file that has just failed to read, from errno.
struct reason reason_unreadable(const char *folder, const char *name);

// The node keeps these until it is closed. They fail as open and calloc do.
int node_keep_file(struct node *node, int file);
int node_open_file(struct node *node, const char *folder, const char *name);
void *node_allocate(struct node *node, size_t bytes);

// A file that starts with a number. If it does not now, there is no sensor and errno says why.
struct sensor node_file_sensor(struct node *node, const char *folder, const char *name,
                               double scale);

// Of two sources for the same hardware the first is kept, unless only the second can be read.
void node_add_meter(struct node *node, struct meter meter);
// Adds a meter whose counter is that file, or else the reason why it cannot be read.
void node_add_counter(struct node *node, struct meter meter, const char *folder, const char *name,
                      double scale);
// Does nothing if there is no sensor.
void node_add_gauge(struct node *node, const char *device, const char *name, struct sensor sensor,
                    double least_seconds);
// Names it. False when memory runs out.
bool node_add_gpu(struct node *node, struct gpu *gpu);

void node_add_absence(struct node *node, const char *why);
void node_add_obstacle(struct node *node, struct reason why);

// Whether a meter of that reach can be read.
bool node_has(const struct node *node, enum reach reach);
// Whether any meter cannot.
bool node_has_fault(const struct node *node);

#endif
