// SPDX-License-Identifier: BSD-3-Clause
// Reads the slack policy's options, and keeps its ledger of CPUs.
#include "energy/slack.h"

#include <fcntl.h>
#include <strings.h>

#include "base/array.h"
#include "base/files.h"
#include "base/host.h"
#include "base/options.h"

#define FIELD(name) offsetof(struct slack_options, name)

static const struct setting rows[] = {
    {"timeout", SETTING_QUANTITY, UNIT_SECONDS, FIELD(timeout_seconds), "500us", 1e-6, 3600, NULL,
     "Shorter waits are left alone"},
    {"nap", SETTING_QUANTITY, UNIT_SECONDS, FIELD(longest_nap_seconds), "500us", 100e-6, 0.1, NULL,
     "The longest sleep between two looks at the network"},
    {"clock", SETTING_SWITCH, UNIT_NONE, FIELD(may_lower_clock), "on", 0, 0, NULL,
     "Lower the clock where that is allowed, rather than sleep"},
    {"hook", SETTING_SWITCH, UNIT_NONE, FIELD(may_hook), "on", 0, 0, NULL,
     "Act inside the MPI library's own loop, and so in all calls"},
};

bool slack_is_named(const char *policy)
{
    return strcasecmp(options_name(policy).text, "slack") == 0;
}

wattif_status slack_options_parse(const char *policy, struct slack_options *options,
                                  wattif_error *err)
{
    static const struct settings table = {rows, COUNT_OF(rows)};
    return options_parse(&table, "timeout nap clock hook", policy, options, err);
}

int slack_ledger_open(const char *spool)
{
    struct path path = path_join(spool, label_format("%.128s.slack", host_name().text).text);
    return open(path.text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

static struct flock lock_of(short type, enum slack_claim claim, int cpu)
{
    return (struct flock){.l_type = type, .l_start = (off_t)claim * CPU_SETSIZE + cpu, .l_len = 1};
}

// These locks are the process's, so that a child, such as the guardian, does not keep them alive.
static bool set_locks(int ledger, short type, enum slack_claim claim, const cpu_set_t *cpus)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        struct flock lock = lock_of(type, claim, cpu);
        if (CPU_ISSET(cpu, cpus) && fcntl(ledger, F_SETLK, &lock) != 0) {
            return false;
        }
    }
    return true;
}

bool slack_ledger_claim(int ledger, enum slack_claim claim, const cpu_set_t *cpus)
{
    return set_locks(ledger, F_RDLCK, claim, cpus);
}

void slack_ledger_release(int ledger, enum slack_claim claim, const cpu_set_t *cpus)
{
    set_locks(ledger, F_UNLCK, claim, cpus);
}

int slack_ledger_count(int ledger, enum slack_claim claim, const cpu_set_t *cpus)
{
    int count = 0;
    for (int cpu = 0, left = CPU_COUNT(cpus); left > 0; cpu++) {
        if (CPU_ISSET(cpu, cpus)) {
            struct flock lock = lock_of(F_WRLCK, claim, cpu);
            if (fcntl(ledger, F_GETLK, &lock) != 0) {
                return -1;
            }
            count += lock.l_type != F_UNLCK;
            left--;
        }
    }
    return count;
}
