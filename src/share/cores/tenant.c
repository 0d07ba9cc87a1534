// SPDX-License-Identifier: BSD-3-Clause
// Watches a program's load, tells the others, and keeps the program on its share.
#include "cores/tenant.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"
#include "cores/holdings.h"
#include "cores/rescuer.h"
#include "cores/roster.h"

static const double LOOK_SECONDS = 0.05;
// Looks at very many threads come less often, so that they take at most this of one CPU.
static const double LOOK_SHARE = 0.01;
static const double LONGEST_LOOK_SECONDS = 2;
// A program starts on its whole allocation, since that is when it counts its CPUs.
static const double START_SECONDS = 0.03;
static const double LATE_SECONDS = 0.5;
// A team that is cut to its share never queues, so it asks for more than it uses.
static const double TEAM_HEADROOM = 1.5;

struct tenant {
    struct seat seat;
    struct roster roster;
    struct demand demand;
    struct family family;
    struct rescuer rescuer;
    struct holdings holdings;
    struct layout layout;       // read when there is first a rival
    ARRAY(struct claim) claims; // from which the grant was made
    pids helpers;               // our children that are not the program's
    double looked_seconds;
    double next_look_seconds;
    bool is_running;
    bool is_starting;
    bool was_confined;
    bool was_disobeyed;
};

wattif_status tenant_open(const struct tenant_terms *terms, struct tenant **out, wattif_error *err)
{
    struct tenant *tenant = calloc(1, sizeof *tenant);
    if (!tenant) {
        return error_no_memory(err);
    }
    tenant->roster = (struct roster){.file = -1, .own_index = -1};
    struct seat *seat = &tenant->seat;
    snprintf(seat->name, sizeof seat->name, "%s", terms->name);
    snprintf(seat->policy, sizeof seat->policy, "%s", terms->policy->name);
    seat->resizes_teams = terms->resizes_teams;
    seat->load = NAN;
    seat->joined_seconds = host_steady_seconds();
    seat->due_seconds = seat->joined_seconds + LATE_SECONDS;
    tenant->holdings.name = seat->name;

    wattif_status status = family_check_kernel(err);
    if (status == WATTIF_OK && !cpus_of_thread(0, &seat->claim.allocation)) {
        status = error_set(err, WATTIF_EUNAVAILABLE, "cannot share a host of over %d CPUs: %s",
                           SET_MOST_CPUS, strerror(errno));
    }
    seat->claim.wanted = cpus_count(&seat->claim.allocation);
    tenant->demand = demand_start(terms->policy, seat->claim.wanted);
    if (status == WATTIF_OK) {
        status = rescuer_post(&tenant->rescuer, &seat->claim.allocation, err);
    }
    if (status == WATTIF_OK) {
        status = roster_join(&tenant->roster, seat, err);
    }
    if (status != WATTIF_OK) {
        tenant_close(tenant);
        return status;
    }
    roster_wake(&tenant->roster);
    *out = tenant;
    return WATTIF_OK;
}

void tenant_close(struct tenant *tenant)
{
    if (tenant) {
        roster_close(&tenant->roster);
        rescuer_dismiss(&tenant->rescuer);
        family_clear(&tenant->family);
        free(tenant->claims.items);
        free(tenant->helpers.items);
        free(tenant);
    }
}

unsigned tenant_allocated(const struct tenant *tenant)
{
    return tenant->demand.allocated;
}

void tenant_start(struct tenant *tenant, pid_t program)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    family_add_children(getpid(), getpid(), &tenant->helpers);
    tenant->seat.program_pid = program;
    tenant->looked_seconds = host_steady_seconds();
    tenant->next_look_seconds = tenant->looked_seconds + START_SECONDS;
    tenant->is_running = tenant->is_starting = true;
}

static bool is_helper(const struct tenant *tenant, pid_t child)
{
    for (size_t i = 0; i < tenant->helpers.count; i++) {
        if (tenant->helpers.items[i] == child) {
            return true;
        }
    }
    return false;
}

// The program, and the orphans that we have adopted. It reaps those that have ended.
static void find_family(struct tenant *tenant)
{
    pids roots = {0};
    family_add_children(getpid(), getpid(), &roots);
    size_t kept = 0;
    for (size_t i = 0; i < roots.count; i++) {
        pid_t child = roots.items[i];
        if (child == tenant->seat.program_pid ||
            (!is_helper(tenant, child) && waitpid(child, NULL, WNOHANG) == 0)) {
            roots.items[kept++] = child;
        }
    }
    roots.count = kept;
    family_find(&tenant->family, &roots);
    free(roots.items);
}

static void weigh(struct tenant *tenant, double now_seconds)
{
    struct seat *seat = &tenant->seat;
    seat->load = family_weigh(&tenant->family) / (now_seconds - tenant->looked_seconds);
    seat->claim.wanted =
        demand_update(&tenant->demand, seat->load * (seat->resizes_teams ? TEAM_HEADROOM : 1));
    tenant->looked_seconds = now_seconds;
    tenant->is_starting = false;
}

static bool put_claim(struct tenant *tenant, size_t index, const struct claim *claim)
{
    struct claim *kept = &tenant->claims.items[index];
    bool differs =
        kept->wanted != claim->wanted || !cpus_equal(&kept->allocation, &claim->allocation);
    *kept = *claim;
    return differs;
}

// Lists all claims, oldest first. False if they are as they were.
static bool gather_claims(struct tenant *tenant, double now_seconds, size_t *own_index)
{
    if (!roster_refresh(&tenant->roster) ||
        !ARRAY_RESERVE(tenant->claims, tenant->roster.seats.count + 1)) {
        return false;
    }
    bool differs = false;
    size_t count = 0;
    for (size_t i = 0; i < tenant->roster.seats.count; i++) {
        const struct seat *other = &tenant->roster.seats.items[i];
        if (other->due_seconds >= now_seconds) {
            bool is_older = other->joined_seconds < tenant->seat.joined_seconds;
            differs |= put_claim(tenant, is_older ? count : count + 1, &other->claim);
            *own_index += is_older;
            count++;
        }
    }
    differs |= put_claim(tenant, *own_index, &tenant->seat.claim);
    differs |= tenant->claims.count != count + 1;
    tenant->claims.count = count + 1;
    return differs;
}

// Whether its mask has changed.
static bool renew_grant(struct tenant *tenant, double now_seconds)
{
    size_t own_index = 0;
    if (!gather_claims(tenant, now_seconds, &own_index)) {
        return false;
    }
    const struct cpus *allocation = &tenant->seat.claim.allocation;
    struct grant grant = {*allocation, *allocation, GRANT_ALL};
    if (tenant->claims.count > 1) {
        if (tenant->layout.count == 0) {
            layout_read(&tenant->layout);
        }
        struct grant *grants = calloc(tenant->claims.count, sizeof *grants);
        if (grants &&
            split_cpus(&tenant->layout, tenant->claims.items, tenant->claims.count, grants)) {
            grant = grants[own_index];
        }
        free(grants);
    }
    bool has_moved = !cpus_equal(&grant.mask, &tenant->seat.grant.mask);
    tenant->seat.grant = grant;
    holdings_change(&tenant->holdings, &grant, host_date_seconds());
    return has_moved;
}

// A program that has always had all keeps the bindings that it made itself.
static void confine(struct tenant *tenant, const struct cpus *mask)
{
    tenant->was_confined |= !cpus_equal(mask, &tenant->seat.claim.allocation);
    if (tenant->was_confined) {
        rescuer_brief(&tenant->rescuer, &tenant->family);
        tenant->was_disobeyed |= !family_bind(&tenant->family, mask);
    }
}

double tenant_tick(struct tenant *tenant)
{
    if (!tenant->is_running) {
        return INFINITY;
    }
    struct seat *seat = &tenant->seat;
    double now = host_steady_seconds();
    uint32_t wanted = seat->claim.wanted;
    bool is_due = now >= tenant->next_look_seconds;
    if (is_due) {
        double before = host_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        find_family(tenant);
        weigh(tenant, now);
        double pause =
            fmax((host_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - before) / LOOK_SHARE, LOOK_SECONDS);
        tenant->next_look_seconds = now + fmin(pause, LONGEST_LOOK_SECONDS);
    }
    bool must_move = renew_grant(tenant, now) && !tenant->is_starting;
    bool is_news = seat->claim.wanted != wanted || seat->due_seconds < now;
    seat->due_seconds = tenant->next_look_seconds + LATE_SECONDS;
    roster_write(&tenant->roster, seat);
    if (is_news) {
        roster_wake(&tenant->roster);
    }
    if (must_move && !is_due) {
        find_family(tenant);
    }
    if (must_move || is_due) {
        confine(tenant, &seat->grant.mask);
    }
    return tenant->next_look_seconds - host_steady_seconds();
}

void tenant_finish(struct tenant *tenant, struct run *piece)
{
    if (!tenant->is_running) {
        return;
    }
    tenant->is_running = false;
    if (tenant->claims.count == 0) {
        renew_grant(tenant, host_steady_seconds()); // it ended before the first tick
    }
    holdings_finish(&tenant->holdings, host_date_seconds(), piece);
    roster_close(&tenant->roster);
    if (tenant->was_confined) {
        // For what it has left running.
        find_family(tenant);
        confine(tenant, &tenant->seat.claim.allocation);
    }
    if (tenant->was_disobeyed) {
        notes_add(&piece->notes, "some threads could not be kept on the program's share: they are "
                                 "another user's, or in a cgroup without those CPUs");
    }
}
