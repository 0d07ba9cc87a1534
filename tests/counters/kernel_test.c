// SPDX-License-Identifier: BSD-3-Clause
// Known counts from the real kernel. With the argument "nobody", root gives up its rights first.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "counters/touch.h"
#include "sense/catalogue.h"
#include "sense/counters.h"
#include "support/check.h"

enum { CLOCK, FAULTS, SWITCHES, WORDS = 16, NOBODY = 65534 };

static struct event_list *events;
static struct counters *counters;
static uint64_t before[WORDS];
static pthread_barrier_t barrier;

static void start(enum counted target)
{
    counters = counters_open(events, (struct counting){.target = target});
    counters_read(counters, before);
}

static double since_last(size_t event)
{
    static uint64_t now[WORDS];
    counters_read(counters, now);
    for (size_t i = 0; i < WORDS; i++) {
        before[i] = now[i] - before[i];
    }
    double number = counters_count(counters, before, event).number;
    counters_read(counters, before);
    return number;
}

// Behind a leading clock is where a member that is enabled in the wrong order reads 0.
TEST(a_thread_has_exactly_its_faults_from_the_start)
{
    for (size_t trial = 0; trial < 50; trial++) {
        start(COUNT_THREAD);
        touch_pages(100 + trial);
        double faults = since_last(FAULTS);
        counters_close(counters);
        if (trial) {
            assert_near(faults, 100 + (double)trial, 0);
        }
    }
}

static void *touch_in_step(void *unused)
{
    for (int round = 0; round < 2; round++) {
        pthread_barrier_wait(&barrier);
        touch_pages(300);
        pthread_barrier_wait(&barrier);
    }
    pthread_barrier_wait(&barrier);
    return unused;
}

TEST(only_a_process_has_the_faults_of_its_threads)
{
    for (enum counted target = COUNT_THREAD; target <= COUNT_PROCESS; target++) {
        pthread_t thread;
        pthread_barrier_init(&barrier, NULL, 2);
        start(target);
        pthread_create(&thread, NULL, touch_in_step, NULL);
        double faults = 0;
        for (int round = 0; round < 2; round++) {
            pthread_barrier_wait(&barrier);
            touch_pages(20);
            pthread_barrier_wait(&barrier);
            faults = since_last(FAULTS);
        }
        pthread_barrier_wait(&barrier);
        pthread_join(thread, NULL);
        counters_close(counters);
        assert_near(faults, target == COUNT_THREAD ? 20 : 320, 0);
    }
}

static void *read_switches(void *switches)
{
    *(double *)switches = since_last(SWITCHES);
    return NULL;
}

TEST(sleeping_switches_context_whoever_reads_it)
{
    for (int way = 0; way < 3; way++) {
        start(way == 2 ? COUNT_PROCESS : COUNT_THREAD);
        for (int i = 0; i < 10; i++) {
            usleep(1000);
        }
        double switches = 0;
        pthread_t thread;
        if (way == 1) {
            pthread_create(&thread, NULL, read_switches, &switches);
            pthread_join(thread, NULL);
        } else {
            read_switches(&switches);
        }
        counters_close(counters);
        assert_true(switches >= 5 && switches < 500);
    }
}

// The child touches pages before its exec, which do not count, and afterwards, which do.
static double faults_of_child(const char *pages)
{
    int gate[2];
    assert_int_equal(pipe(gate), 0);
    pid_t child = fork();
    if (child == 0) {
        if (read(gate[0], &(char){0}, 1) == 1) {
            touch_pages(5000);
            execl("/proc/self/exe", "kernel_test", "touch", pages, NULL);
        }
        _exit(1);
    }
    counters = counters_open(events, (struct counting){.target = COUNT_CHILD, .child = child});
    memset(before, 0, sizeof before);
    assert_int_equal(write(gate[1], "", 1), 1);
    waitpid(child, NULL, 0);
    double faults = since_last(FAULTS);
    counters_close(counters);
    close(gate[0]);
    close(gate[1]);
    return faults;
}

TEST(a_child_is_counted_from_its_exec)
{
    double start_up = faults_of_child("0");
    assert_true(start_up > 0 && start_up < 5000);
    // Starting takes a few faults more or less, with the addresses that it is given.
    assert_near(faults_of_child("10000") - start_up, 10000, 0.01);
}

TEST(a_descriptor_that_the_program_took_over_is_left_alone)
{
    start(COUNT_THREAD);
    int null = open("/dev/null", O_RDONLY);
    for (int fd = 20; fd < 40; fd++) {
        dup2(null, fd);
    }
    assert_true(isnan(since_last(FAULTS)));
    counters_close(counters);
    for (int fd = 20; fd < 40; fd++) {
        assert_int_equal(close(fd), 0);
    }
    close(null);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        touch_pages(strtoul(argv[2], NULL, 10));
        _exit(0);
    }
    if (argc == 2 && geteuid() == 0 && (setuid(NOBODY) != 0 || prctl(PR_SET_DUMPABLE, 1) != 0)) {
        puts("skipped: cannot become nobody");
        return 77;
    }
    struct facility_state software = catalogue_state(FACILITY_SOFTWARE_EVENTS);
    if (!software.is_available) {
        printf("skipped: %s\n", software.detail.text);
        return 77;
    }
    if (events_resolve("task-clock,faults,cs", DOMAIN_USER, &events, &(wattif_error){0})) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_has_exactly_its_faults_from_the_start),
        cmocka_unit_test(only_a_process_has_the_faults_of_its_threads),
        cmocka_unit_test(sleeping_switches_context_whoever_reads_it),
        cmocka_unit_test(a_child_is_counted_from_its_exec),
        cmocka_unit_test(a_descriptor_that_the_program_took_over_is_left_alone),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    events_free(events);
    return failures;
}
