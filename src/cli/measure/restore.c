// SPDX-License-Identifier: BSD-3-Clause
// wattif restore: puts back the knobs that a killed run has left on this host.
#include "base/host.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "energy/journal.h"

enum { JSON };

static const struct flag flags[] = {
    [JSON] = JSON_FLAG,
};

static void print_text(const struct recovery *recovery)
{
    for (size_t i = 0; i < recovery->restored.lines.count; i++) {
        write_line(stdout, "Put back %s.", recovery->restored.lines.items[i]);
    }
    if (recovery->restored.lines.count + recovery->failures.lines.count == 0) {
        puts("Nothing to put back.");
    }
    if (recovery->in_use > 0) {
        printf("Left alone: the knobs of %zu wattif%s still running.\n", recovery->in_use,
               plural(recovery->in_use));
    }
}

static int run(const struct arguments *arguments)
{
    struct recovery recovery = {0};
    wattif_error err;
    wattif_status status = WATTIF_OK;
    journals_recover(host_sysfs(), &recovery);
    if (arguments_value(arguments, JSON)) {
        status = json_print(
            json_pack("{s:o, s:o, s:o, s:I}", "restored", json_notes(&recovery.restored),
                      "failures", json_notes(&recovery.failures), "warnings",
                      json_notes(&recovery.strangers), "in_use", (json_int_t)recovery.in_use),
            &err);
    } else {
        print_text(&recovery);
    }
    say_warnings(&recovery.strangers);
    size_t failures = recovery.failures.lines.count;
    for (size_t i = 0; i < failures; i++) {
        say("%s", recovery.failures.lines.items[i]);
    }
    recovery_clear(&recovery);
    return failures > 0 ? EXIT_FAILED : conclude(status, &err);
}

const struct command restore_command = {
    .name = "restore",
    .summary = "Put back the clocks and power caps that a killed run has left",
    .usage = "[OPTION...]",
    .example = "srun --nodelist node7 wattif restore",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .takes_no_words = true,
    .run = run,
};
