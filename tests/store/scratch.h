// SPDX-License-Identifier: BSD-3-Clause
// A new store for each test, in a folder of its own.
#ifndef WATTIF_TESTS_STORE_SCRATCH_H
#define WATTIF_TESTS_STORE_SCRATCH_H

#include <stdlib.h>

#include "base/text.h"
#include "store/store.h"
#include "support/check.h"

static struct path scratch_folder;
static struct path scratch_store;

static inline int make_scratch(void **state)
{
    (void)state;
    unsetenv("SLURM_JOB_ID");
    unsetenv("SLURM_JOBID");
    unsetenv("PBS_JOBID");
    unsetenv("LSB_JOBID");
    const char *temporary = getenv("TMPDIR");
    scratch_folder = path_join(temporary ? temporary : "/tmp", "wattif-store-XXXXXX");
    bool is_made = mkdtemp(scratch_folder.text);
    scratch_store = path_join(scratch_folder.text, "runs.db");
    return !is_made;
}

static inline int remove_scratch(void **state)
{
    (void)state;
    return !files_remove_tree(scratch_folder.text);
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)

static inline void keep_merged(const struct run *run)
{
    struct store_receipt receipt;
    wattif_error err;
    assert_ok(store_keep(scratch_store.text, run, &receipt, &err), &err);
    assert_string_equal(receipt.why.text, "");
    assert_true(receipt.is_merged);
}

static inline struct store *open_without_warnings(void)
{
    struct store *store = NULL;
    struct notes notes = {0};
    wattif_error err;
    assert_ok(store_open(scratch_store.text, &store, &notes, &err), &err);
    assert_string_equal(notes.lines.count ? notes.lines.items[0] : "", "");
    return store;
}

#endif
