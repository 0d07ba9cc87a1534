// SPDX-License-Identifier: BSD-3-Clause
// Prints the size of each kind of OpenMP team: on one CPU, on all again, and once more on one.
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static void print_teams(void)
{
    int plain = 0;
    int named = 0;
    int sections = 0;
    int reduced = 0;
    int loop[100];
    long sum = 0;
#pragma omp parallel reduction(+ : plain)
    plain++;
#pragma omp parallel num_threads(3) reduction(+ : named)
    named++;
#pragma omp parallel sections
    {
        sections = omp_get_num_threads();
    }
#pragma omp parallel reduction(task, + : reduced)
    reduced++;
#pragma omp parallel for schedule(dynamic, 3)
    for (int i = 0; i < 100; i++) {
        loop[i] = i * omp_get_num_threads();
    }
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 100; i++) {
        loop[i] += i * omp_get_num_threads();
    }
    for (int i = 0; i < 100; i++) {
        sum += loop[i];
    }
    printf("%d %d %d %d %g;", plain, named, sections, reduced, (double)sum / 9900);
}

int main(void)
{
    cpu_set_t masks[2];
    omp_get_num_procs();
    sched_getaffinity(0, sizeof masks[1], &masks[1]);
    CPU_ZERO(&masks[0]);
    CPU_SET(sched_getcpu(), &masks[0]);
    for (int phase = 0; phase < 3; phase++) {
        sched_setaffinity(0, sizeof masks[0], &masks[phase % 2]);
        usleep(25000);
        print_teams();
    }
    return fflush(stdout);
}
