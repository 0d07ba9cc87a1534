// SPDX-License-Identifier: BSD-3-Clause
// The power management counters of Cray and HPE EX nodes.
#include "sense/node/source.h"

#include <math.h>
#include <string.h>

// Whole joules, ten times a second.
#define TRUST_SECONDS 2.0
enum { MOST_TRIES = 4 };

struct guards {
    int freshness; // changes with every update
    int startup;   // changes when the counters are reset
    double started;
};

static double read_joules(const struct sensor *sensor)
{
    struct guards *guards = sensor->context;
    double joules = NAN;
    for (int i = 0; i < MOST_TRIES; i++) {
        double before = sysfs_reread(guards->freshness);
        joules = sysfs_reread(sensor->file);
        if (isnan(before) || before == sysfs_reread(guards->freshness)) {
            break;
        }
    }
    double started = sysfs_reread(guards->startup);
    if (islessgreater(started, guards->started)) {
        guards->started = started;
        return 0; // the fall tells of the reset, however far the new count has got
    }
    return joules;
}

static void add_counter(struct node *node, const char *folder, const char *file,
                        struct guards guards)
{
    struct meter meter = {.name = {"node"}, .reach = REACH_NODE, .trust_seconds = TRUST_SECONDS};
    if (text_ends_with(file, "_energy")) {
        meter.name = label_format("node-%.*s", (int)(strlen(file) - strlen("_energy")), file);
        meter.reach = REACH_OVERLAP;
    } else if (strcmp(file, "energy") != 0) {
        return;
    }
    struct guards *own = node_allocate(node, sizeof *own);
    meter.joules = node_file_sensor(node, folder, file, 1);
    if (!meter.joules.read) {
        meter.fault = reason_unreadable(folder, file);
    } else if (own) {
        *own = guards;
        meter.joules = (struct sensor){read_joules, 1, meter.joules.file, own};
    }
    node_add_meter(node, meter);
}

static void discover(struct node *node)
{
    struct path folder = path_join(node->sysfs.text, "cray/pm_counters");
    struct listing files = sysfs_list(folder.text, "*energy");
    if (files.count == 0) {
        node_add_absence(node, "no pm_counters");
    } else {
        struct guards guards = {node_open_file(node, folder.text, "freshness"),
                                node_open_file(node, folder.text, "startup"),
                                sysfs_number(folder.text, "startup")};
        for (size_t i = 0; i < files.count; i++) {
            add_counter(node, folder.text, files.entries[i]->d_name, guards);
        }
    }
    listing_clear(&files);
}

const struct node_source cray_source = {"cray", discover};
