// SPDX-License-Identifier: BSD-3-Clause
// Made-up sysfs trees, and runs on them by a made-up clock.
#include "meters/tree.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sense/node/facts.h"

#define HOST "host"

static struct path root;
static struct node *node;
static struct watch *watch;
static struct run run;
static double now_seconds;
static double due_seconds;

int tree_make(void **state)
{
    (void)state;
    static const char *const prefixes[] = {"SLURM_", "CUDA_", "ROCR_", "HIP_",   "GPU_",
                                           "ZE_",    "OMPI_", "PMI",   "WATTIF_"};
    for (size_t i = 0; environ[i];) {
        struct label name = label_format("%.*s", (int)strcspn(environ[i], "="), environ[i]);
        bool is_of_job = false;
        for (size_t j = 0; j < COUNT_OF(prefixes); j++) {
            is_of_job |= text_starts_with(name.text, prefixes[j]);
        }
        i += !is_of_job || unsetenv(name.text) != 0;
    }
    const char *temporary = getenv("TMPDIR");
    root = path_join(temporary ? temporary : "/tmp", "wattif-tree-XXXXXX");
    return mkdtemp(root.text) ? chdir(root.text) : -1;
}

int tree_remove(void **state)
{
    (void)state;
    run_clear(&run);
    return chdir("/") == 0 && files_remove_tree(root.text) ? 0 : -1;
}

void put(const char *path, const char *format, ...)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        struct path folder = path_join(".", path);
        *strrchr(folder.text, '/') = '\0';
        assert_true(files_make_folders(folder.text));
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0755);
    }
    va_list args;
    va_start(args, format);
    int length = vdprintf(file, format, args);
    va_end(args);
    assert_true(length >= 0 && write(file, "\n", 1) == 1 && ftruncate(file, length + 1) == 0);
    close(file);
}

void set_variable(const char *name, const char *value)
{
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

void put_joules(const char *zone, double joules)
{
    put(label_format("class/powercap/intel-rapl:%s/energy_uj", zone).text, "%.0f",
        fmod(round(joules * 1e6), RANGE_UJ));
}

void put_zone(const char *zone, const char *name, double joules)
{
    put(label_format("class/powercap/intel-rapl:%s/name", zone).text, "%s", name);
    put(label_format("class/powercap/intel-rapl:%s/max_energy_range_uj", zone).text, "%.0f",
        RANGE_UJ);
    put_joules(zone, joules);
}

void start(double interval_seconds)
{
    run_clear(&run);
    now_seconds = 0;
    node = node_open(".");
    assert_non_null(node);
    watch = watch_start(node, interval_seconds, START_SECONDS);
    assert_non_null(watch);
    due_seconds = watch_tick(watch, START_SECONDS);
}

void pass(double seconds, void (*load)(double seconds))
{
    double end_seconds = now_seconds + seconds;
    while (now_seconds < end_seconds) {
        now_seconds = MIN(MAX(due_seconds, now_seconds), end_seconds);
        if (load) {
            load(now_seconds);
        }
        due_seconds = now_seconds + watch_tick(watch, START_SECONDS + now_seconds);
        assert_true(due_seconds > now_seconds);
    }
}

void freeze(double seconds)
{
    now_seconds += seconds;
}

const struct run *finish(void)
{
    bool has_cpus = watch_finish(watch, START_SECONDS + now_seconds, HOST, &run);
    facts_report(node, has_cpus, HOST, &run);
    node_close(node);
    return &run;
}

const struct value *energy(const char *meter)
{
    struct scope host = scope_of_host(HOST);
    const struct value *value =
        run_find(&run, meter ? scope_part(host, PART_METER, meter) : host, "energy_joules");
    assert_non_null(value);
    return value;
}

const char *fact(const char *key)
{
    const char *text = run_fact(&run, HOST, key);
    return text ? text : "";
}

const struct run_series *series(const char *device, const char *name)
{
    const struct run_series *found = NULL;
    for (size_t i = 0; i < run.series.count; i++) {
        const struct run_series *each = &run.series.items[i];
        found = strcmp(each->device, device) == 0 && strcmp(each->name, name) == 0 ? each : found;
    }
    assert_non_null(found);
    return found;
}

bool warns(const char *part)
{
    for (size_t i = 0; i < run.notes.lines.count; i++) {
        if (strstr(run.notes.lines.items[i], part)) {
            return true;
        }
    }
    return false;
}
