// SPDX-License-Identifier: BSD-3-Clause
// Finds what can be read on a node, and keeps one meter for each piece of hardware.
#include "sense/node/source.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sense/node/nvml.h"

static const struct node_source *const sources[] = {
#define NODE_SOURCE(name) &(name),
#include "sense/node/sources.def"
#undef NODE_SOURCE
};

void node_list_cpus(const char *sysfs, struct cpu_list *list)
{
    sysfs_cpus(sysfs, "devices/system/cpu/online", list);
    if (list->count == 0) {
        long count = sysconf(_SC_NPROCESSORS_ONLN);
        for (; (long)list->count < MIN(count, CPUS_MOST); list->count++) {
            list->cpus[list->count] = (uint16_t)list->count;
        }
    }
}

size_t node_count_cpus(const char *sysfs)
{
    struct cpu_list online;
    node_list_cpus(sysfs, &online);
    return online.count;
}

static void list_job_cpus(const char *sysfs, struct cpu_list *list)
{
    static const char *const layouts[][2] = {{"fs/cgroup", "cpuset.cpus.effective"},
                                             {"fs/cgroup/cpuset", "cpuset.effective_cpus"}};
    struct label group = sysfs_text("/proc/self", "cpuset");
    for (size_t i = 0; i < COUNT_OF(layouts) && list->count == 0; i++) {
        struct path folder = path_join(path_join(sysfs, layouts[i][0]).text, group.text);
        sysfs_cpus(folder.text, layouts[i][1], list);
    }
    if (list->count == 0) {
        node_list_cpus(sysfs, list);
    }
}

struct node *node_open(const char *sysfs)
{
    struct node *node = calloc(1, sizeof *node);
    if (!node) {
        return NULL;
    }
    snprintf(node->sysfs.text, sizeof node->sysfs.text, "%s", sysfs);
    node->cpu_count = node_count_cpus(sysfs);
    list_job_cpus(sysfs, &node->job_cpus);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        node->source = sources[i]->name;
        sources[i]->discover(node);
    }
    return node;
}

void node_close(struct node *node)
{
    if (!node) {
        return;
    }
    for (size_t i = 0; i < node->files.count; i++) {
        close(node->files.items[i]);
    }
    for (size_t i = 0; i < node->blocks.count; i++) {
        free(node->blocks.items[i]);
    }
    nvml_close(node->nvml);
    free(node->files.items);
    free(node->blocks.items);
    free(node->meters.items);
    free(node->gauges.items);
    free(node->gpus.items);
    free(node->gaps.items);
    notes_clear(&node->notes);
    free(node);
}

double sensor_read(const struct sensor *sensor)
{
    return sensor->read ? sensor->read(sensor) * sensor->scale : NAN;
}

struct reason reason_format(const char *format, ...)
{
    struct reason reason;
    va_list args;
    va_start(args, format);
    vsnprintf(reason.text, sizeof reason.text, format, args);
    va_end(args);
    return reason;
}

struct reason reason_unreadable(const char *folder, const char *name)
{
    if (errno == EACCES || errno == EPERM) {
        return reason_format("this user may not read %s/%s" REMEDY_MARK
                             "let users read the %s files, for example by a udev rule",
                             folder, name, name);
    }
    return reason_format("cannot read %s/%s: %s", folder, name, strerror(errno));
}

int node_keep_file(struct node *node, int file)
{
    if (file >= 0 && !ARRAY_PUSH(node->files, file)) {
        close(file);
        errno = ENOMEM;
        return -1;
    }
    return file;
}

int node_open_file(struct node *node, const char *folder, const char *name)
{
    return node_keep_file(node,
                          open(path_join(folder, name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

void *node_allocate(struct node *node, size_t bytes)
{
    void *block = calloc(1, bytes);
    if (block && !ARRAY_PUSH(node->blocks, block)) {
        free(block);
        return NULL;
    }
    return block;
}

static double read_file(const struct sensor *sensor)
{
    return sysfs_reread(sensor->file);
}

struct sensor node_file_sensor(struct node *node, const char *folder, const char *name,
                               double scale)
{
    int file = node_open_file(node, folder, name);
    if (file < 0 || isnan(sysfs_reread(file))) {
        return (struct sensor){0};
    }
    return (struct sensor){.read = read_file, .scale = scale, .file = file};
}

// Sources may divide the processors differently, so they are rivals for all of them or none.
static bool are_rivals(const struct meter *a, const struct meter *b)
{
    if (a->reach == REACH_GPU || a->reach == REACH_OVERLAP) {
        return strcmp(a->name.text, b->name.text) == 0;
    }
    return a->reach == b->reach && a->source != b->source;
}

void node_add_meter(struct node *node, struct meter meter)
{
    meter.source = meter.source ? meter.source : node->source;
    bool has_rival = false;
    bool has_faulty_rival = false;
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct meter *other = &node->meters.items[i];
        has_rival |= are_rivals(other, &meter);
        has_faulty_rival |= are_rivals(other, &meter) && *other->fault.text;
    }
    if (has_rival && (!has_faulty_rival || *meter.fault.text)) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < node->meters.count; i++) {
        if (!are_rivals(&node->meters.items[i], &meter)) {
            node->meters.items[kept++] = node->meters.items[i];
        }
    }
    node->meters.count = kept;
    (void)ARRAY_PUSH(node->meters, meter);
}

void node_add_counter(struct node *node, struct meter meter, const char *folder, const char *name,
                      double scale)
{
    meter.joules = node_file_sensor(node, folder, name, scale);
    if (!meter.joules.read) {
        meter.fault = reason_unreadable(folder, name);
    }
    node_add_meter(node, meter);
}

void node_add_gauge(struct node *node, const char *device, const char *name, struct sensor sensor,
                    double least_seconds)
{
    struct gauge gauge = {label_format("%s", device), name, sensor, least_seconds};
    if (sensor.read) {
        (void)ARRAY_PUSH(node->gauges, gauge);
    }
}

bool node_add_gpu(struct node *node, struct gpu *gpu)
{
    gpu->name = label_format("gpu-%zu", node->gpus.count);
    gpu->source = node->source;
    return ARRAY_PUSH(node->gpus, *gpu);
}

void node_add_absence(struct node *node, const char *why)
{
    (void)ARRAY_PUSH(node->gaps, (struct gap){node->source, true, reason_format("%s", why)});
}

void node_add_obstacle(struct node *node, struct reason why)
{
    (void)ARRAY_PUSH(node->gaps, (struct gap){node->source, false, why});
}

bool node_has(const struct node *node, enum reach reach)
{
    for (size_t i = 0; i < node->meters.count; i++) {
        if (node->meters.items[i].reach == reach && !*node->meters.items[i].fault.text) {
            return true;
        }
    }
    return false;
}

bool node_has_fault(const struct node *node)
{
    for (size_t i = 0; i < node->meters.count; i++) {
        if (*node->meters.items[i].fault.text) {
            return true;
        }
    }
    return false;
}

void node_choose_total(const struct node *node, bool *marks)
{
    bool has[REACHES] = {0};
    bool node_counts = false;
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct meter *meter = &node->meters.items[i];
        has[meter->reach] |= marks[i];
        node_counts |= marks[i] && meter->reach == REACH_NODE && meter->joules.read;
    }
    // A power supply's slow average is worth less than the counters of the parts.
    bool by_node = node_counts || (has[REACH_NODE] && !has[REACH_MODULE] && !has[REACH_PACKAGE]);
    bool by_parts = !by_node && !has[REACH_MODULE];
    const bool adds[REACHES] = {
        [REACH_NODE] = by_node,    [REACH_MODULE] = !by_node, [REACH_PACKAGE] = by_parts,
        [REACH_MEMORY] = by_parts, [REACH_GPU] = by_parts,
    };
    for (size_t i = 0; i < node->meters.count; i++) {
        marks[i] &= adds[node->meters.items[i].reach];
    }
}

struct reason node_why_no_meter(const struct node *node)
{
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct meter *meter = &node->meters.items[i];
        if (*meter->fault.text && meter->reach != REACH_OVERLAP) {
            return meter->fault;
        }
    }
    for (size_t i = 0; i < node->gaps.count; i++) {
        if (!node->gaps.items[i].is_absent) {
            return node->gaps.items[i].why;
        }
    }
    if (node->gpus.count > 0 || node->meters.count > 0) {
        return reason_format("no meter covers this job's hardware; see 'wattif doctor'");
    }
    return reason_format("this machine has no energy meter");
}
