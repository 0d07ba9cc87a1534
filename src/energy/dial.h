// SPDX-License-Identifier: BSD-3-Clause
// What lies behind a knob: the dials of the hardware, or variables for the program.
#ifndef WATTIF_ENERGY_DIAL_H
#define WATTIF_ENERGY_DIAL_H

#include "energy/panel.h"

// Numbers alone, so that a journal can name neither a file nor a text to write.
struct dial_state {
    int64_t numbers[2];
};

// A knob on one piece of hardware: a cpufreq policy, a package, a GPU. Values are in its unit.
struct dial {
    const struct drive *drive;
    struct label name; // "cpu3"; the same for every process of the host
    struct path folder;
    struct label file; // that holds the value
    const struct nvml *nvml;
    void *handle;
    double least;
    double most;
    double stops[KNOB_MOST_VALUES]; // ascending, if the hardware offers only these
    size_t stop_count;
    struct label detail;
    bool is_writable;
    enum share { SHARE_NONE, SHARE_PART, SHARE_ALL } share; // that the job has of the hardware
    struct dial_state first;
    double target;
};

typedef ARRAY(struct dial) dials;

// One way to turn a knob.
struct drive {
    // Adds the whole host's dials, whoever has them. It only reads.
    void (*list)(const struct node *node, dials *found);
    wattif_status (*save)(const struct dial *dial, struct dial_state *state, wattif_error *err);
    wattif_status (*turn)(const struct dial *dial, double value, wattif_error *err);
    wattif_status (*restore)(const struct dial *dial, struct dial_state state, wattif_error *err);
    double (*read)(const struct dial *dial); // NAN if it cannot
    bool reads_clock;                        // of this moment, for want of the limit
    double grain;                            // the hardware rounds by less than this
    double step;                             // between sensible values, where any would do
    double patience_seconds;                 // until a change shows
};

// Gives a variable to the program on every host; NULL takes it away. False, with errno.
struct exporter {
    bool (*put)(const void *context, const char *variable, const char *value);
    const void *context;
};

struct knob_ops {
    // For a knob of the machine.
    const struct drive *drives[2];
    const char *title;
    const char *if_absent;
    const char *remedy;
    const struct knob *disturbs; // whose dials read differently once this one is turned

    // For a knob of the program.
    void (*range)(const struct node *node, struct knob_range *range);
    bool (*give)(double value, struct exporter exporter);
};

extern const struct knob cpu_turbo_knob, cpu_frequency_knob, cpu_uncore_knob, cpu_power_knob,
    gpu_frequency_knob, gpu_memory_frequency_knob, gpu_power_knob, threads_knob, wait_knob;
extern const struct drive nvidia_clock_drive, nvidia_memory_clock_drive, nvidia_power_drive,
    amdgpu_clock_drive, amdgpu_power_drive;

// The caller frees the items.
dials dials_list(const struct knob *knob, const struct node *node);

// Adds a dial if the file is there. The pointer is valid until the next is added.
struct dial *dial_add_file(dials *found, const struct drive *drive, struct label name,
                           const char *folder, const char *file);

// Keeps an ascending list without twins.
void stops_add(double stops[KNOB_MOST_VALUES], size_t *count, double value);
// The highest value that the dial offers up to that one, or else its lowest.
double dial_settle(const struct dial *dial, double value);

// For the files of its folder. A write that fails does no harm if the file has the number already.
bool dial_may_write(const struct dial *dial, const char *file);
wattif_status dial_load(const struct dial *dial, const char *file, int64_t *out, wattif_error *err);
wattif_status dial_store(const struct dial *dial, const char *file, int64_t number,
                         wattif_error *err);
wattif_status dial_store_text(const struct dial *dial, const char *file, const char *text,
                              wattif_error *err);

// Parts of a drive whose file holds all its state.
wattif_status dial_save_file(const struct dial *dial, struct dial_state *state, wattif_error *err);
wattif_status dial_restore_file(const struct dial *dial, struct dial_state state,
                                wattif_error *err);

// Parts of a drive whose file is an upper limit in kHz, with "max" in its name, beside a "min".
wattif_status limits_save(const struct dial *dial, struct dial_state *state, wattif_error *err);
wattif_status limits_turn(const struct dial *dial, double hertz, wattif_error *err);
wattif_status limits_restore(const struct dial *dial, struct dial_state state, wattif_error *err);
double limits_read(const struct dial *dial);
struct label limits_describe(double least_hertz, double most_hertz);

enum share share_of_cpus(const struct node *node, const struct cpu_list *cpus);
enum share share_of_package(const struct node *node, double package); // NAN for all of them
enum share share_of_gpu(const struct gpu *gpu);

#endif
