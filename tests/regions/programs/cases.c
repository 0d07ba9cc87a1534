// SPDX-License-Identifier: BSD-3-Clause
// Uses and misuses of regions; the argument names one.
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <wattif/regions.h>

#include "pages.h"

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void visit(const char *name, unsigned microseconds)
{
    wattif_region_begin(name);
    if (microseconds > 0) {
        usleep(microseconds);
    }
    wattif_region_end(name);
}

static pthread_t start(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, argument) != 0) {
        abort();
    }
    return thread;
}

// Prints two times of its own taking, between which that of "solve" must lie.
static void nested(void)
{
    double before = seconds_now();
    wattif_region_begin("solve");
    double inside = seconds_now();
    for (int step = 1; step <= 3; step++) {
        char name[16] = "exchange";
        wattif_region_begin(name);
        memset(name, 'x', sizeof name - 1);
        usleep(10000);
        wattif_region_add("messages", step);
        wattif_region_add("max_step", step);
        wattif_region_add("min_step", step);
        wattif_run_add("steps", 1);
        wattif_region_end(NULL);
        visit("compute", 0);
    }
    wattif_region_add("wall_seconds", 1000);
    inside = seconds_now() - inside;
    wattif_region_end("solve");
    printf("%.9f %.9f\n", inside, seconds_now() - before);
    wattif_region_add("steps", 0.5);
    visit("exchange", 0);
    for (int i = 0; i < 100000; i++) {
        visit("brief", 0);
    }
}

static double read_count(void *count)
{
    return ++*(atomic_int *)count;
}

static void sensors(void)
{
    static atomic_int count;
    wattif_sensor_sample("residual", 8);
    wattif_sensor_sample("residual", NAN);
    wattif_sensor_sample("residual", 2);
    wattif_sensor_watch("depth", read_count, &count);
    for (int wait = 0; count > 0 && count < 4 && wait < 20000; wait++) {
        usleep(1000);
    }
    wattif_sensor_unwatch("depth");
    usleep(30000);
    printf("%d\n", count);
}

// Enough new names, metrics and samples that the library must find more memory on the way.
static void *touch_in_regions(void *pages)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    char name[250] = "";
    wattif_region_begin("outer");
    touch_pages(7);
    for (size_t i = 0; i < 300; i++) {
        for (size_t at = 0; at + 1 < sizeof name; at++) {
            name[at] = letters[(at == 0 ? i : i / 26) % 26];
        }
        wattif_region_begin(name);
        wattif_region_add(name, 1);
        wattif_sensor_sample("step", (double)i);
        wattif_region_end(name);
    }
    for (int i = 0; i < 2; i++) {
        wattif_region_begin("inner");
        touch_pages(*(const size_t *)pages / 2);
        wattif_region_end("inner");
    }
    wattif_region_end("outer");
    return NULL;
}

static void faults(void)
{
    static size_t pages[] = {1000, 200, 30};
    touch_pages(1);
    pthread_t threads[] = {start(touch_in_regions, &pages[1]), start(touch_in_regions, &pages[2])};
    touch_in_regions(&pages[0]);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static void mismatched(void)
{
    errno = EDOM;
    wattif_region_end("never");
    wattif_region_begin("outer");
    wattif_region_begin("forgotten");
    wattif_region_add("flops", INFINITY);
    wattif_region_end("outer");
    visit("", 0);
    visit("a/b\n\xff", 0);
    wattif_region_begin("last");
    exit(errno == EDOM ? 0 : 1);
}

static void unbounded(void)
{
    for (int depth = 0; depth < 100000; depth++) {
        wattif_region_begin("r");
    }
    for (int depth = 0; depth < 100000; depth++) {
        wattif_region_end("r");
    }
    for (int i = 0; i < 20000; i++) {
        char name[32];
        snprintf(name, sizeof name, "step-%d", i);
        visit(name, 0);
    }
    visit("r", 0);
}

static atomic_bool is_spinning;

static void *spin(void *unused)
{
    wattif_region_begin("spinning");
    for (;; is_spinning = true) {
        visit("turn", 0);
    }
    return unused;
}

static void *leave_open(void *unused)
{
    wattif_region_begin("abandoned");
    pthread_exit(unused);
}

static void *visit_once(void *unused)
{
    visit("task", 0);
    return unused;
}

static void threads(void)
{
    pthread_join(start(leave_open, NULL), NULL);
    for (int i = 0; i < 600; i++) {
        pthread_join(start(visit_once, NULL), NULL);
    }
    start(spin, NULL);
    while (!is_spinning) {
        usleep(1000);
    }
}

static void forked(void)
{
    visit("before", 0);
    wattif_region_begin("around");
    if (fork() == 0) {
        visit("child", 0);
        exit(0);
    }
    int status = 0;
    wait(&status);
    wattif_region_end("around");
    exit(status != 0);
}

static void main_thread_leaves(void)
{
    visit("early", 0);
    pthread_exit(NULL);
}

// Waits until its regions have been saved.
static void killed(void)
{
    visit("done", 0);
    wattif_region_begin("hung");
    const char *is_saved = "grep -qs hung \"$WATTIF_PROBE_SPOOL\"/regions-*.piece";
    for (int wait = 0; wait < 300 && system(is_saved) != 0; wait++) { // NOLINT(cert-env33-c)
        usleep(100000);
    }
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"nested", nested},         {"sensors", sensors},     {"faults", faults},
        {"mismatched", mismatched}, {"unbounded", unbounded}, {"threads", threads},
        {"forked", forked},         {"killed", killed},       {"leaves", main_thread_leaves},
    };
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    return 2;
}
