// SPDX-License-Identifier: BSD-3-Clause
// explain_cost PATTERN MACHINE MODEL: prints a replay's median CPU seconds, and the median factor
// by which an account lengthens it, taken in turns.
#include <stdio.h>
#include <time.h>

#include "base/statistics.h"
#include "replay/account.h"
#include "replay/replay.h"
#include "workload/patterns/pattern.h"

enum { ROUNDS = 21 };

int main(int argc, char **argv)
{
    struct workload *job = NULL;
    struct machine machine;
    struct notes notes = {0};
    wattif_error err = {"usage: explain_cost PATTERN MACHINE MODEL"};
    struct replay_request request = {.machine = &machine,
                                     .model = argc == 4 ? network_model_named(argv[3]) : NULL,
                                     .jobs = &job,
                                     .job_count = 1};
    bool ok = request.model && pattern_create(argv[1], &job, &err) == WATTIF_OK &&
              machine_load(argv[2], &machine, &notes, &err) == WATTIF_OK;
    double seconds[2][ROUNDS] = {0};
    for (int i = 0; ok && i < 2 * ROUNDS; i++) {
        struct account account = {0};
        struct replay_result result;
        request.account = i % 2 ? &account : NULL;
        clock_t start = clock();
        ok = replay_run(&request, &result, &err) == WATTIF_OK;
        seconds[i % 2][i / 2] = (double)(clock() - start) / CLOCKS_PER_SEC;
        replay_result_clear(&result);
        account_clear(&account);
    }
    workload_destroy(job);
    notes_clear(&notes);
    if (!ok) {
        fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    // The machine's speed drifts, so each explained replay is set against its neighbour.
    for (int i = 0; i < ROUNDS; i++) {
        seconds[1][i] /= seconds[0][i];
    }
    printf("%f %f\n", median_of(seconds[0], ROUNDS), median_of(seconds[1], ROUNDS));
    return 0;
}
