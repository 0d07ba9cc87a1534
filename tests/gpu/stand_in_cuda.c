// SPDX-License-Identifier: BSD-3-Clause
// A stand-in for a CUDA program and its driver. Given a size, it acts as examples/profilers does.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stand_in.h"

enum { TO_DEVICE = 1, TO_HOST = 2, TO_ARRAY = 3, TO_PEER = 10 };
enum { DEVICE_SYNCHRONIZE = 165, CONTEXT_SYNCHRONIZE = 17, STREAM_SYNCHRONIZE = 126, LAUNCH = 211 };

#define MS UINT64_C(1000000)

static void (*record_in_cupti)(struct happening happening);

static void start_driver(void)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *injected = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!injected) {
        return;
    }
    int (*initialise)(void) = (int (*)(void))dlsym(injected, "InitializeInjection");
    for (int i = 0; i < 2; i++) {
        if (!initialise || initialise() != 1) {
            abort();
        }
    }
    void *cupti = dlopen("libcupti.so.13", RTLD_NOW | RTLD_NOLOAD);
    record_in_cupti = cupti ? (void (*)(struct happening))dlsym(cupti, "stand_in_record") : NULL;
}

static void record(uint32_t kind, uint32_t which, uint64_t start_ns, uint64_t length_ns,
                   struct happening rest)
{
    if (record_in_cupti) {
        record_in_cupti((struct happening){kind, which, start_ns, length_ns, rest.bytes,
                                           rest.thread, rest.name});
    }
}

#define RECORD(kind, which, start_ns, length_ns, ...) \
    record(kind, which, start_ns, length_ns, (struct happening){__VA_ARGS__})

static void act_out_everything(void)
{
    // More than one buffer holds.
    for (uint64_t i = 0; i < 20000; i++) {
        RECORD(KERNEL, 0, 1000 * MS + i * 100000, 50000, .name = "_Z4stepIfEvPT_i");
        RECORD(RUNTIME, LAUNCH, 1000 * MS + i * 100000, 5000, .thread = 1);
    }
    RECORD(KERNEL, 0, 4000 * MS, 500 * MS, .name = "reduce");
    RECORD(COPY, TO_DEVICE, 100 * MS, 10 * MS, .bytes = UINT64_C(5000000000));
    RECORD(COPY, TO_ARRAY, 200 * MS, 10 * MS, .bytes = 24);
    RECORD(COPY, TO_HOST, 5000 * MS, 30 * MS, .bytes = 4096);
    RECORD(PEER_COPY, TO_PEER, 5100 * MS, 50 * MS, .bytes = 512);
    for (uint64_t start = 6000 * MS; start < 7000 * MS; start += 2 * MS) {
        RECORD(DRIVER, CONTEXT_SYNCHRONIZE, start + 10, 100, .thread = 1);
        RECORD(RUNTIME, DEVICE_SYNCHRONIZE, start, MS / 2, .thread = 1);
        RECORD(RUNTIME, DEVICE_SYNCHRONIZE, start + MS, MS / 2, .thread = 1);
        RECORD(DRIVER, CONTEXT_SYNCHRONIZE, start + MS + 10, 100, .thread = 1);
        RECORD(DRIVER, STREAM_SYNCHRONIZE, start + 10, MS / 5, .thread = 2);
    }
    if (fork() == 0) {
        exit(0);
    }
    wait(NULL);
}

static void act_out_product(uint64_t size)
{
    uint64_t bytes = size * size * sizeof(float);
    RECORD(COPY, TO_DEVICE, MS, MS, .bytes = bytes);
    RECORD(COPY, TO_DEVICE, 2 * MS, MS, .bytes = bytes);
    for (uint64_t start = 10 * MS; start < 110 * MS; start += 10 * MS) {
        RECORD(KERNEL, 0, start, 9 * MS, .name = "_Z8multiplyiPKfS0_Pf");
        RECORD(RUNTIME, DEVICE_SYNCHRONIZE, start, 9 * MS, .thread = 1);
    }
    RECORD(COPY, TO_HOST, 200 * MS, MS, .bytes = bytes);
    usleep(size > 64 ? 400000 : 0);
    printf("10 launches in 0.1 s\n");
}

int main(int argc, char **argv)
{
    start_driver();
    if (argc > 2) {
        act_out_product(strtoull(argv[1], NULL, 10));
    } else {
        act_out_everything();
    }
    if (argc == 2) {
        _exit(0);
    }
    return 0;
}
