// SPDX-License-Identifier: BSD-3-Clause
// How busy the node's CPUs are and how much of its memory is in use, from /proc.
#include "sense/node/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/kernel_file.h"

// The kernel writes a line for every CPU and interrupt, however little of /proc/stat is read.
#define STAT_SECONDS_PER_CPU 0.008
// It counts in hundredths of a second.
#define STAT_LEAST_SECONDS 0.1
#define MEMORY_LEAST_SECONDS 0.1

struct ticks {
    double busy;
    double all;
};

static struct ticks read_ticks(int file)
{
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, FIELDS };
    char text[256];
    if (!kernel_file_reread(file, text, sizeof text) || !text_starts_with(text, "cpu ")) {
        return (struct ticks){NAN, NAN};
    }
    struct ticks ticks = {0};
    char *at = text + strlen("cpu ");
    for (int field = USER; field < FIELDS; field++) {
        double count = (double)strtoull(at, &at, 10);
        ticks.all += count;
        ticks.busy += field == IDLE || field == IO_WAIT || field == STEAL ? 0 : count;
    }
    return ticks;
}

static double read_busy_ticks(const struct sensor *sensor)
{
    return read_ticks(sensor->file).busy;
}

// Since the last reading, so the first gives nothing.
static double read_busy_share(const struct sensor *sensor)
{
    struct ticks *last = sensor->context;
    struct ticks before = *last;
    struct ticks now = read_ticks(sensor->file);
    *last = now;
    if (!(before.all > 0 && now.all > before.all)) {
        return NAN;
    }
    double share = (now.busy - before.busy) / (now.all - before.all);
    return MAX(0, MIN(share, 1));
}

static double field_of(const char *text, const char *key)
{
    const char *line = strstr(text, key);
    return line ? (double)strtoull(line + strlen(key), NULL, 10) : NAN;
}

static double read_used_kibibytes(const struct sensor *sensor)
{
    char text[256];
    if (!kernel_file_reread(sensor->file, text, sizeof text)) {
        return NAN;
    }
    return field_of(text, "MemTotal:") - field_of(text, "MemAvailable:");
}

static void discover(struct node *node)
{
    int stat = node_open_file(node, "/proc", "stat");
    struct ticks *last = node_allocate(node, sizeof *last);
    if (stat >= 0 && last) {
        double tick_seconds = 1 / (double)sysconf(_SC_CLK_TCK);
        node->busy_seconds = (struct sensor){read_busy_ticks, tick_seconds, stat, NULL};
        node_add_gauge(node, "cpu", "utilisation_percent",
                       (struct sensor){read_busy_share, 100, stat, last},
                       MAX(STAT_LEAST_SECONDS, STAT_SECONDS_PER_CPU * (double)node->cpu_count));
    }
    int memory = node_open_file(node, "/proc", "meminfo");
    if (memory >= 0) {
        node_add_gauge(node, "node", "memory_bytes",
                       (struct sensor){read_used_kibibytes, 1024, memory, NULL},
                       MEMORY_LEAST_SECONDS);
    }
}

const struct node_source load_source = {"proc", discover};
