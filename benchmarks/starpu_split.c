// SPDX-License-Identifier: BSD-3-Clause
// starpu_split POLICY|default|none: two contexts start with three workers and one, and each has 150
// tasks that sleep for 20 ms. Prints the seconds until both have ended.
#include <starpu.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <wattif/starpu.h>

enum { TASKS = 150, TASK_US = 20000 };

static void rest(void *buffers[], void *argument)
{
    (void)buffers;
    (void)argument;
    usleep(TASK_US);
}

static wattif_status prepare(const char *policy, unsigned contexts[2], wattif_error *err)
{
    bool is_static = strcmp(policy, "none") == 0;
    bool is_default = is_static || strcmp(policy, "default") == 0;
    wattif_share_options options = {.size = sizeof options, .policy = is_default ? NULL : policy};
    wattif_status status = wattif_starpu_start(&options, err);
    for (int c = 0; c < 2 && status == WATTIF_OK; c++) {
        status = wattif_starpu_add_context(NULL, &contexts[c], err);
    }
    for (int worker = 0; worker < 4 && status == WATTIF_OK; worker++) {
        int context = wattif_starpu_context(contexts[worker == 3]);
        status = wattif_share_move(wattif_starpu_share(), worker, context, err);
        if (status == WATTIF_OK) {
            status = wattif_share_fix(wattif_starpu_share(), worker, is_static, err);
        }
    }
    return status;
}

int main(int argc, char **argv)
{
    wattif_error err = {"give one policy, and see that StarPU starts"};
    unsigned contexts[2];
    if (argc != 2 || starpu_init(NULL) != 0 || prepare(argv[1], contexts, &err) != WATTIF_OK) {
        fprintf(stderr, "starpu_split: %s\n", err.text);
        return 1;
    }
    static struct starpu_codelet codelet = {.cpu_funcs = {rest}};
    double start_us = starpu_timing_now();
    for (int i = 0; i < 2 * TASKS; i++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = &codelet;
        task->flops = i % 2 ? 0.1e9 : 0.2e9;
        if (starpu_task_submit_to_ctx(task, contexts[i % 2]) != 0) {
            return 1;
        }
    }
    starpu_task_wait_for_all();
    printf("%.3f\n", (starpu_timing_now() - start_us) / 1e6);
    wattif_starpu_stop();
    starpu_shutdown();
    return 0;
}
