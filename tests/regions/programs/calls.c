// SPDX-License-Identifier: BSD-3-Clause
// Calls of every awkward kind, to be built with -finstrument-functions.
#include <setjmp.h>
#include <stdlib.h>
#include <wattif/regions.h>

void in_library(void);

static jmp_buf escape;
static volatile int work;

static void inlined(void)
{
    work++;
}

__attribute__((noinline)) static void jump(void)
{
    longjmp(escape, 1);
}

__attribute__((noinline)) static void doomed(void)
{
    jump();
}

__attribute__((noinline)) static void small_frame(void)
{
    inlined();
}

__attribute__((noinline)) static void large_frame(void)
{
    volatile char space[512] = {0};
    work += space[work % 2];
}

static void recurse(int depth)
{
    if (depth > 1) {
        recurse(depth - 1);
    }
    work++;
}

__attribute__((noinline)) static void stop(void)
{
    exit(0);
}

int main(void)
{
    for (volatile int i = 0; i < 3; i++) {
        if (setjmp(escape) == 0) {
            doomed();
        }
    }
    small_frame();
    if (setjmp(escape) == 0) {
        doomed();
    }
    large_frame();
    recurse(1000);
    wattif_region_begin("phase");
    in_library();
    wattif_region_end("phase");
    stop();
}
