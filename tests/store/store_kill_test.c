// SPDX-License-Identifier: BSD-3-Clause
// Writers that do nothing but store and merge are killed at seeded random moments.
#include <signal.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "base/random.h"
#include "scratch.h"

enum { ROUNDS = 30, WRITERS = 3, RANKS = 200 };

// Tells of each run once it is kept. One writer plays a cluster job, which also merges.
static void write_forever(int teller, bool is_job)
{
    if (is_job) {
        setenv("SLURM_JOB_ID", "1", 1);
    }
    for (;;) {
        struct run run = {0};
        run_begin(&run, "run");
        for (int rank = 0; rank < RANKS; rank++) {
            run_measured(&run, scope_of_rank("node", rank), "calls", rank);
        }
        struct store_receipt receipt;
        struct store *store = NULL;
        wattif_error err;
        if (store_keep(scratch_store.text, &run, &receipt, &err) != WATTIF_OK ||
            write(teller, run.id, sizeof run.id) != sizeof run.id ||
            (is_job &&
             store_open(scratch_store.text, &store, &(struct notes){0}, &err) != WATTIF_OK)) {
            _exit(1);
        }
        store_close(store);
        run_clear(&run);
    }
}

static void play_round(struct random *random, run_ids *kept)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        writers[i] = fork();
        assert_true(writers[i] >= 0);
        if (writers[i] == 0) {
            write_forever(ends[1], i == 0);
        }
    }
    close(ends[1]);
    struct run_id id;
    bool has_begun = read(ends[0], &id, sizeof id) == sizeof id;
    bool were_killed = true;
    for (int i = 0; i < WRITERS; i++) {
        process_sleep(1e-6 * random_below(random, 8000));
        kill(writers[i], SIGKILL);
        int end = 0;
        waitpid(writers[i], &end, 0);
        were_killed &= WIFSIGNALED(end) && WTERMSIG(end) == SIGKILL;
    }
    assert_true(has_begun && were_killed);
    do {
        assert_true(ARRAY_PUSH(*kept, id));
    } while (read(ends[0], &id, sizeof id) == sizeof id);
    close(ends[0]);
}

static int expect_ok(void *context, int count, char **columns, char **names)
{
    (void)context, (void)count, (void)names;
    return strcmp(columns[0], "ok") != 0;
}

static void assert_whole(struct store *store, run_ids *ids)
{
    for (size_t i = 0; i < ids->count; i++) {
        struct run run = {0};
        wattif_error err;
        assert_ok(store_load(store, ids->items[i].text, DETAIL_ALL, &run, &err), &err);
        assert_int_equal(run.values.count, RANKS);
        run_clear(&run);
    }
    free(ids->items);
}

TEST(no_kept_run_is_lost_and_none_is_stored_in_part)
{
    struct random random = random_stream(9, 0);
    run_ids kept = {0};
    for (int round = 0; round < ROUNDS; round++) {
        play_round(&random, &kept);
    }
    struct store *store = open_without_warnings();
    assert_whole(store, &kept);
    run_ids all = {0};
    wattif_error err;
    assert_ok(store_find(store, &(struct run_filter){0}, &all, &err), &err);
    assert_whole(store, &all);
    store_close(store);

    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(scratch_store.text, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, "PRAGMA integrity_check", expect_ok, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {STORE_TEST(no_kept_run_is_lost_and_none_is_stored_in_part)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
