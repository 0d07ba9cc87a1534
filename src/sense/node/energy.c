// SPDX-License-Identifier: BSD-3-Clause
// A node's energy: each meter's, their total, and what that covers and leaves out.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "sense/node/source.h"
#include "sense/node/watch.h"

struct account {
    const struct node *node;
    const struct tally *tallies;
    struct energy *energies;
    bool *is_added;
    bool has[REACHES]; // among those added
};

// Two reads of one counter differ only by what passed between them.
static bool mirrors_twin(const struct account *account, size_t index)
{
    const struct meter *meters = account->node->meters.items;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(meters[i].name.text, meters[index].twin.text) == 0) {
            double joules = account->energies[i].joules;
            return fabs(joules - account->energies[index].joules) <= MAX(1.0, 0.001 * joules);
        }
    }
    return false;
}

static struct energy total_of(const struct account *account)
{
    const struct node *node = account->node;
    struct energy total = {0, SOURCE_MEASURED, {""}};
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct energy *energy = &account->energies[i];
        if (account->is_added[i]) {
            total.joules += energy->joules;
            total.note = energy->source > total.source ? energy->note : total.note;
            total.source = MAX(total.source, energy->source);
        }
    }
    if (total.joules > 0) {
        return total;
    }
    total = (struct energy){NAN, SOURCE_UNAVAILABLE, node_why_no_meter(node)};
    for (size_t i = 0; i < node->meters.count; i++) {
        if (node->meters.items[i].reach != REACH_OVERLAP && isnan(account->energies[i].joules)) {
            total.note = account->energies[i].note;
            break;
        }
    }
    return total;
}

static void set_covers(const struct account *account, const char *host, struct run *piece)
{
    char *covers = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&covers, &length);
    for (size_t i = 0, listed = 0; stream && i < account->node->meters.count; i++) {
        if (account->is_added[i]) {
            fprintf(stream, "%s%s", listed++ ? ", " : "", account->node->meters.items[i].name.text);
        }
    }
    if (stream && fclose(stream) == 0) {
        run_set_fact(piece, host, FACT_COVERS, covers);
    } else {
        piece->is_out_of_memory = true;
    }
    free(covers);
}

// One warning for each kind of hardware that the total would have had.
static void warn_of_omissions(const struct account *account, struct notes *warnings)
{
    const struct node *node = account->node;
    if (account->has[REACH_NODE] || account->has[REACH_MODULE]) {
        return;
    }
    bool is_told[REACHES] = {[REACH_NODE] = true, [REACH_OVERLAP] = true};
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct meter *meter = &node->meters.items[i];
        if (isnan(account->energies[i].joules) && !is_told[meter->reach]) {
            is_told[meter->reach] = true;
            notes_add(warnings, "the energy leaves out %s: %s", meter->name.text,
                      account->energies[i].note.text);
        }
    }
    if (!account->has[REACH_PACKAGE] && !is_told[REACH_PACKAGE]) {
        notes_add(warnings, "the energy leaves out the processors, which have no meter that can "
                            "be read; see 'wattif doctor'");
    }
}

static void warn_if_short(const struct account *account, struct notes *warnings)
{
    const struct tally *slowest = NULL;
    for (size_t i = 0; i < account->node->meters.count; i++) {
        const struct tally *tally = &account->tallies[i];
        if (account->is_added[i] &&
            (!slowest || tally->meter->trust_seconds > slowest->meter->trust_seconds)) {
            slowest = tally;
        }
    }
    if (slowest && slowest->end_seconds - slowest->start_seconds < slowest->meter->trust_seconds) {
        notes_add(warnings, "the run is too short for the meter of %s, which needs %s to be right",
                  slowest->meter->name.text, format_seconds(slowest->meter->trust_seconds).text);
    }
}

static void put_energy(struct run *piece, struct scope scope, const struct energy *energy)
{
    run_put(piece, (struct value){scope, "energy_joules", energy->joules, energy->source,
                                  energy->note.text});
}

static void report(struct account *account, const char *host, struct run *piece)
{
    const struct node *node = account->node;
    for (size_t i = 0; i < node->meters.count; i++) {
        const char *name = node->meters.items[i].name.text;
        account->energies[i] = tally_energy(&account->tallies[i], &piece->notes);
        account->is_added[i] = !isnan(account->energies[i].joules) && !mirrors_twin(account, i);
        put_energy(piece, scope_part(scope_of_host(host), PART_METER, name), &account->energies[i]);
    }
    node_choose_total(node, account->is_added);
    for (size_t i = 0; i < node->meters.count; i++) {
        account->has[node->meters.items[i].reach] |= account->is_added[i];
    }
    struct energy total = total_of(account);
    put_energy(piece, scope_of_host(host), &total);
    if (total.source != SOURCE_UNAVAILABLE) {
        set_covers(account, host, piece);
        warn_of_omissions(account, &piece->notes);
        warn_if_short(account, &piece->notes);
    }
}

bool energy_report(const struct node *node, const struct tally *tallies, const char *host,
                   struct run *piece)
{
    struct account account = {
        .node = node,
        .tallies = tallies,
        .energies = calloc(node->meters.count + 1, sizeof *account.energies),
        .is_added = calloc(node->meters.count + 1, sizeof *account.is_added),
    };
    if (account.energies && account.is_added) {
        report(&account, host, piece);
    } else {
        piece->is_out_of_memory = true;
    }
    free(account.energies);
    free(account.is_added);
    return account.has[REACH_NODE] || account.has[REACH_MODULE] || account.has[REACH_PACKAGE] ||
           account.has[REACH_MEMORY];
}
