// SPDX-License-Identifier: BSD-3-Clause
// A stand-in for a CUDA program, its driver and its node, in real time. It computes, then spins in
// a synchronising call, obeys the clocks and drives the sensors. It prints its time and energy as
// shares of what the full clocks would have given.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 4, DRIVER = 1, RUNTIME = 2, CONTEXT_SYNCHRONIZE = 17, DEVICE_SYNCHRONIZE = 165 };
#define CPU_PHASE_SECONDS 0.15
#define GPU_PHASE_SECONDS 0.7
#define STEP_SECONDS 0.001

// Links to the stand-ins' files, in the working folder.
enum { CPU_CLOCK, CPU_ENERGY, CPU_USE, GPU_POWER, GPU_BUSY, FILES };
static const char *const names[FILES] = {"cpu_clock", "cpu_energy", "cpu_use", "nvml/0/milliwatts",
                                         "nvml/0/busy"};
static int files[FILES];
static double cpu_joules;
static double gpu_joules;

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// At a fixed width, so that a reader never finds the file empty.
static void put(int file, const char *key, double number)
{
    char text[64];
    int length = snprintf(text, sizeof text, "%s%012.0f\n", key, number);
    if (pwrite(files[file], text, (size_t)length, 0) != length) {
        abort();
    }
}

static double share_of(int file, double full)
{
    char text[32] = "";
    return pread(file, text, sizeof text - 1, 0) > 0 ? strtod(text, NULL) / full : 1;
}

static double cpu_watts(double clock)
{
    return 40 + 100 * clock * clock;
}

static double gpu_watts(double clock, bool works)
{
    return 60 + (works ? 200 : 30) * clock * clock;
}

// Time in which it was kept from running counts as if it had run, so a loaded machine cannot make
// a phase seem longer.
static double act_phase(bool is_on_gpu)
{
    double work_seconds = is_on_gpu ? GPU_PHASE_SECONDS : CPU_PHASE_SECONDS;
    double taken_seconds = 0;
    put(GPU_BUSY, "", is_on_gpu ? 100 : 0);
    for (double last = seconds_on(CLOCK_MONOTONIC); work_seconds > 1e-9;) {
        double cpu = share_of(files[CPU_CLOCK], 3e6);
        int lock = open("nvml/0/locked_sm_mhz", O_RDONLY);
        double gpu = lock < 0 ? 1 : share_of(lock, 1500);
        if (lock >= 0) {
            close(lock);
        }
        double seconds = 0;
        while (seconds < STEP_SECONDS) {
            seconds = seconds_on(CLOCK_MONOTONIC) - last;
        }
        last += seconds;
        double speed = is_on_gpu ? gpu : cpu;
        seconds = seconds * speed < work_seconds ? seconds : work_seconds / speed;
        work_seconds -= seconds * speed;
        taken_seconds += seconds;
        cpu_joules += cpu_watts(cpu) * seconds;
        gpu_joules += gpu_watts(gpu, is_on_gpu) * seconds;
        put(CPU_ENERGY, "", cpu_joules * 1e6);
        put(GPU_POWER, "", gpu_watts(gpu, is_on_gpu) * 1e3);
        put(CPU_USE, "usage_usec ", seconds_on(CLOCK_THREAD_CPUTIME_ID) * 1e6);
    }
    return taken_seconds;
}

int main(void)
{
    for (int i = 0; i < FILES; i++) {
        files[i] = open(names[i], O_RDWR);
    }
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *injected = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!injected) {
        return EXIT_FAILURE;
    }
    ((int (*)(void))dlsym(injected, "InitializeInjection"))();
    void (*call)(unsigned, unsigned, unsigned) = (void (*)(unsigned, unsigned, unsigned))dlsym(
        dlopen("libcupti.so.13", RTLD_NOW | RTLD_NOLOAD), "stand_in_call");
    double seconds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        seconds += act_phase(false);
        call(RUNTIME, DEVICE_SYNCHRONIZE, 0);
        call(DRIVER, CONTEXT_SYNCHRONIZE, 0);
        seconds += act_phase(true);
        call(DRIVER, CONTEXT_SYNCHRONIZE, 1);
        call(RUNTIME, DEVICE_SYNCHRONIZE, 1);
    }
    double round_joules = CPU_PHASE_SECONDS * (cpu_watts(1) + gpu_watts(1, false)) +
                          GPU_PHASE_SECONDS * (cpu_watts(1) + gpu_watts(1, true));
    printf("{\"time\": %.4f, \"energy\": %.4f}\n",
           seconds / (ROUNDS * (CPU_PHASE_SECONDS + GPU_PHASE_SECONDS)),
           (cpu_joules + gpu_joules) / (ROUNDS * round_joules));
    return EXIT_SUCCESS;
}
