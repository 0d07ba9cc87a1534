// SPDX-License-Identifier: BSD-3-Clause
// What can be read on one node: its energy meters, its gauges and its GPUs.
#ifndef WATTIF_SENSE_NODE_NODE_H
#define WATTIF_SENSE_NODE_NODE_H

#include "base/notes.h"
#include "sense/node/sysfs.h"

// One number that can be read again and again. Zeroed, there is none.
struct sensor {
    double (*read)(const struct sensor *sensor); // NAN if it fails this time
    double scale;                                // from what `read` gives to joules, watts, ...
    int file;
    void *context;
};

// The hardware behind a meter, which decides whether a total may add it.
enum reach {
    REACH_NODE,    // all of it
    REACH_MODULE,  // a processor with its memory and its GPU
    REACH_PACKAGE, // a processor, or one die of it
    REACH_MEMORY,
    REACH_GPU,
    REACH_OVERLAP, // lies within another meter or around it, and is never added
    REACHES,
};

// Between the cause in a reason and what would remove it, if only an administrator can.
#define REMEDY_MARK "; ask an administrator to "

struct reason {
    char text[512];
};

struct reason reason_format(const char *format, ...) PRINTF_LIKE(1, 2);

// It has a counter, a reading of power, or both; or else a `fault`.
struct meter {
    struct label name; // "package-0", whichever source reads it
    const char *source;
    enum reach reach;
    struct sensor joules;
    struct sensor watts;
    double range_joules;  // at which the counter wraps: 0 if it does not, NAN if it is not known
    double trust_seconds; // a shorter run spans too few of its updates
    struct label twin;    // a meter whose counter it seems to repeat
    struct reason fault;  // with the remedy
};

struct gauge {
    struct label device; // "cpu", "node", "gpu-0"
    const char *name;    // "clock_hertz"
    struct sensor sensor;
    double least_seconds; // between two readings, because they are dear or change no faster
};

struct gpu {
    struct label name; // "gpu-0"
    const char *source;
    struct label model;
    struct label id; // as *_VISIBLE_DEVICES names it
    struct label driver;
    double memory_bytes; // NAN if it is not known
    bool is_visible;     // to this job; only then has it a meter and gauges
    struct label shared; // why others may be using it, or ""
    void *handle;        // an nvml_device, or the folder of an AMD device
};

// Why a source gave no meter.
struct gap {
    const char *source;
    bool is_absent; // rather than there and out of reach
    struct reason why;
};

struct node {
    struct path sysfs;
    ARRAY(struct meter) meters;
    ARRAY(struct gauge) gauges;
    ARRAY(struct gpu) gpus;
    ARRAY(struct gap) gaps;
    struct notes notes;
    size_t cpu_count;
    struct cpu_list job_cpus;   // its cpuset, whichever CPUs this process is bound to
    struct sensor busy_seconds; // of all CPUs since the boot

    // For the sources.
    const char *source; // that is being asked
    struct nvml *nvml;
    ARRAY(int) files;
    ARRAY(void *) blocks;
};

// Asks every source. It only reads, and its descriptors close on exec. NULL when memory runs out.
struct node *node_open(const char *sysfs);
void node_close(struct node *node); // accepts NULL

// Those that are online.
void node_list_cpus(const char *sysfs, struct cpu_list *list);
size_t node_count_cpus(const char *sysfs);

// NAN if there is no sensor, or it fails this time.
double sensor_read(const struct sensor *sensor);

// Marks the meters that the node's total sums, so that no joule is counted twice, out of those
// that are marked on entry. There is a mark for each meter.
void node_choose_total(const struct node *node, bool *marks);

// What keeps the meters from being read, with the remedy; or that there are none.
struct reason node_why_no_meter(const struct node *node);

#endif
