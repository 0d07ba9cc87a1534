// SPDX-License-Identifier: BSD-3-Clause
// Enters blocks in a region, in threads that end, and in children that end in every way.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wattif/counters.h>
#include <wattif/regions.h>

void one_block(void);

static void enter(int blocks)
{
    for (int i = 0; i < blocks; i++) {
        one_block();
    }
}

static void *work(void *unused)
{
    wattif_region_begin("work");
    enter(100000);
    wattif_region_end("work");
    return unused;
}

static void have_child(int way)
{
    if (fork() == 0) {
        enter(1000);
        if (way == 0) {
            exit(0);
        } else if (way == 1) {
            _exit(0);
        }
        raise(SIGKILL);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    wattif_counters *counters = wattif_counters_start("blocks", WATTIF_THREAD_AND_CHILDREN, NULL);
    enter(7);
    for (int way = 0; way < 3; way++) {
        have_child(way);
    }
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    enter(50);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    while (wait(NULL) > 0) {
    }
    printf("%.0f\n", wattif_counters_stop(counters)->value);
    wattif_counters_free(counters);
    if (argc > 1) {
        _exit(0);
    }
    return 0;
}
