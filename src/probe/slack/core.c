// SPDX-License-Identifier: BSD-3-Clause
// Lowers and raises a core's limit in cpufreq, while the host lends it and nothing else runs there.
#include "probe/slack/core.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "energy/slack.h"
#include "probe/clock.h"
#include "sense/node/sysfs.h"

enum {
    MOST_SIBLINGS = 8,
    LOOK_NS = 1000000,    // between looks for other work on the core
    SHY_NS = 100000000,   // it sleeps instead for so long after finding some
    OTHER_WORK_PARTS = 10 // less than this fraction of the time is housekeeping
};

// Siblings have a limit each, and the higher one wins.
struct limit {
    int file;
    double low_khz;
    double high_khz;
};

struct usage {
    int64_t at_ns;
    int64_t own_ns;
    int64_t others_ns; // of the process's other threads
};

static const char *sysfs;
static const char *refusal; // one that lasts
static bool was_refused;    // the last time
static pthread_t owner;
static cpu_set_t cpus;
static int ledger = -1;
static struct limit limits[MOST_SIBLINGS];
static size_t limit_count;
static struct usage looked;
static int64_t shy_until_ns;

static struct path folder_of(int cpu)
{
    return path_join(sysfs, label_format("devices/system/cpu/cpu%d", cpu).text);
}

static void add_cpus(const char *folder, const char *name, cpu_set_t *set)
{
    struct cpu_list list;
    sysfs_cpus(folder, name, &list);
    for (size_t i = 0; i < list.count; i++) {
        CPU_SET(list.cpus[i], set);
    }
}

static const char *check_binding(void)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &cpus)) {
            continue;
        }
        struct path folder = folder_of(cpu);
        if (!sysfs_has(folder.text, "cpufreq/scaling_max_freq")) {
            return "this host has no cpufreq";
        }
        cpu_set_t sharers;
        CPU_ZERO(&sharers);
        CPU_SET(cpu, &sharers);
        add_cpus(folder.text, "topology/thread_siblings_list", &sharers);
        if (!CPU_EQUAL(&sharers, &cpus) || CPU_COUNT(&cpus) > MOST_SIBLINGS) {
            return "the rank is not bound to one whole core";
        }
        add_cpus(folder.text, "cpufreq/related_cpus", &sharers);
        add_cpus(folder.text, "cpufreq/freqdomain_cpus", &sharers);
        if (!CPU_EQUAL(&sharers, &cpus)) {
            return "other cores share the clock";
        }
    }
    return NULL;
}

static struct usage read_usage(int64_t now_ns)
{
    int64_t own_ns = (int64_t)clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return (struct usage){now_ns, own_ns, (int64_t)clock_ns(CLOCK_PROCESS_CPUTIME_ID) - own_ns};
}

// Even a rank that will only sleep has a seat, so that the others know of it.
static bool take_seat(void)
{
    cpu_set_t former = cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0 ||
        !slack_ledger_claim(ledger, SLACK_SEATED, &cpus)) {
        return false;
    }
    CPU_OR(&former, &former, &cpus);
    CPU_XOR(&former, &former, &cpus);
    slack_ledger_release(ledger, SLACK_SEATED, &former);
    return true;
}

void core_arrive(const struct guest *guest, bool is_wanted)
{
    sysfs = guest->orders.sysfs.text;
    if (is_wanted) {
        ledger = slack_ledger_open(guest->spool);
        take_seat();
    } else {
        refusal = "clock=off was given";
    }
}

void core_open(bool is_concurrent)
{
    if (refusal) {
        return;
    }
    owner = pthread_self();
    looked = read_usage((int64_t)clock_ns(CLOCK_MONOTONIC));
    bool is_seated = take_seat();
    refusal = check_binding();
    if (!refusal && !is_seated) {
        refusal = "the ranks cannot tell each other their cores";
    } else if (!refusal && is_concurrent) {
        refusal = "other threads of the rank may be computing";
    }
}

static bool is_lent(void)
{
    return slack_ledger_count(ledger, SLACK_LENT, &cpus) == CPU_COUNT(&cpus);
}

// Not before the clock is lent, since a knob may set it first.
static const char *open_limits(void)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &cpus)) {
            struct limit *limit = &limits[limit_count++];
            struct path folder = path_join(folder_of(cpu).text, "cpufreq");
            limit->file = open(path_join(folder.text, "scaling_max_freq").text, O_RDWR | O_CLOEXEC);
            limit->low_khz = sysfs_number(folder.text, "scaling_min_freq");
            limit->high_khz = sysfs_reread(limit->file);
            if (limit->file < 0) {
                return "the clock may not be changed";
            }
            if (!(limit->low_khz < limit->high_khz)) {
                return "the clock is at its lower limit";
            }
        }
    }
    return NULL;
}

static bool write_limit(const struct limit *limit, double khz)
{
    struct label line = label_format("%.0f\n", khz);
    size_t length = strlen(line.text);
    return pwrite(limit->file, line.text, length, 0) == (ssize_t)length;
}

// While it spins at a low clock, time that it did not get went to another process.
static void look_for_other_work(int64_t now_ns, bool has_spun)
{
    struct usage usage = read_usage(now_ns);
    int64_t elapsed_ns = now_ns - looked.at_ns;
    int64_t lost_ns = has_spun ? elapsed_ns - (usage.own_ns - looked.own_ns) : 0;
    if (MAX(lost_ns, usage.others_ns - looked.others_ns) > elapsed_ns / OTHER_WORK_PARTS) {
        shy_until_ns = now_ns + SHY_NS;
    }
    looked = usage;
}

static const char *passing_refusal(int64_t now_ns)
{
    cpu_set_t present;
    if (sched_getaffinity(0, sizeof present, &present) != 0 || !CPU_EQUAL(&present, &cpus)) {
        return "the rank has changed its binding";
    }
    if (!is_lent()) {
        return "the clock may not be changed";
    }
    if (slack_ledger_count(ledger, SLACK_SEATED, &cpus) != 0) {
        return "another rank may run on the core";
    }
    look_for_other_work(now_ns, false);
    return now_ns < shy_until_ns ? "other work is running beside the rank" : NULL;
}

bool core_may_be_lowered(void)
{
    return !refusal && !was_refused;
}

const char *core_lower(int64_t now_ns)
{
    if (refusal) {
        return refusal;
    }
    if (!pthread_equal(owner, pthread_self())) {
        return "other threads of the rank may be computing";
    }
    const char *why_not = passing_refusal(now_ns);
    was_refused = why_not != NULL;
    if (why_not) {
        return why_not;
    }
    refusal = limit_count == 0 ? open_limits() : NULL;
    for (size_t i = 0; !refusal && i < limit_count; i++) {
        if (!write_limit(&limits[i], limits[i].low_khz)) {
            refusal = "the clock may not be changed";
            core_raise();
        }
    }
    return refusal;
}

bool core_may_stay_low(int64_t now_ns)
{
    if (now_ns - looked.at_ns >= LOOK_NS) {
        look_for_other_work(now_ns, true);
    }
    return now_ns >= shy_until_ns;
}

void core_raise(void)
{
    // If the host's wattif has died, what its guardian has put back must stand.
    bool is_ours = is_lent();
    for (const struct limit *limit = limits; limit < limits + limit_count; limit++) {
        if (is_ours || sysfs_reread(limit->file) == limit->low_khz) {
            write_limit(limit, limit->high_khz);
        }
    }
    look_for_other_work((int64_t)clock_ns(CLOCK_MONOTONIC), true);
}
