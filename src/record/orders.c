// SPDX-License-Identifier: BSD-3-Clause
// What the launching wattif asks of the probes.
#include "record/orders.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "base/kernel_file.h"

// Inside a launcher every rank's wattif writes the same orders, so the file is replaced whole.
bool orders_write(const struct orders *orders, const char *spool)
{
    struct path staged = path_join(spool, "orders-XXXXXX");
    int file = mkostemp(staged.text, O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool is_whole = write(file, orders, sizeof *orders) == sizeof *orders;
    return close(file) == 0 && is_whole &&
           rename(staged.text, path_join(spool, "orders").text) == 0;
}

bool orders_read(const char *spool, struct orders *orders)
{
    int file = open(path_join(spool, "orders").text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool is_whole = read(file, orders, sizeof *orders) == sizeof *orders;
    close(file);
    orders->events[sizeof orders->events - 1] = '\0';
    orders->trace_event.text[sizeof orders->trace_event.text - 1] = '\0';
    orders->sysfs.text[sizeof orders->sysfs.text - 1] = '\0';
    return is_whole;
}

bool orders_claim_host(const char *spool)
{
    struct path claim =
        path_join(spool, label_format("%.140s" CLAIM_SUFFIX, host_name().text).text);
    int file = open(claim.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && close(file) == 0;
}

// Zeroed if it cannot be read.
static struct process_stat lineage_of(int64_t pid)
{
    struct process_stat stat;
    process_stat_read((pid_t)pid, &stat);
    return stat;
}

void orders_sign(struct orders *orders)
{
    orders->pid = getpid();
    orders->pid_started_ticks = lineage_of(orders->pid).started_ticks;
}

bool orders_come_from_ancestor(const struct orders *orders)
{
    for (int64_t pid = getppid(); pid > 0;) {
        struct process_stat lineage = lineage_of(pid);
        if (pid == orders->pid) {
            return lineage.started_ticks == orders->pid_started_ticks;
        }
        pid = lineage.parent;
    }
    return false;
}
