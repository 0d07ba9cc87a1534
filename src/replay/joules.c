// SPDX-License-Identifier: BSD-3-Clause
// Prices a replay's times and traffic, and divides the energy among its jobs.
#include "replay/joules.h"

#include <stdlib.h>

#include "network/machine_power.h"

// A host is on until the last of its jobs ends.
struct host_use {
    double on_seconds;
    double rank_seconds;
};

struct pricing {
    const struct replay_request *request;
    const struct replay_result *result;
    double span_seconds;
    uint32_t nodes_per_host;
    struct host_use *hosts;
};

struct job_use {
    double host_seconds;
    double core_joules;
};

static double sum_of_known(double a, double b)
{
    return isnan(a) ? b : a + quantity_or(b, 0);
}

double joules_of_network(struct joules joules)
{
    return sum_of_known(joules.network, joules.traffic);
}

double joules_total(struct joules joules)
{
    return sum_of_known(joules.nodes, joules_of_network(joules));
}

ps_t joules_span_ps(const struct replay_request *request, const struct replay_result *result)
{
    ps_t span = 0;
    for (size_t j = 0; j < request->job_count; j++) {
        span = request->jobs[j]->is_background ? span : MAX(span, result->jobs[j].predicted_ps);
    }
    return span;
}

static double seconds_of_job(const struct pricing *pricing, size_t j)
{
    return pricing->request->jobs[j]->is_background
               ? pricing->span_seconds
               : ps_to_seconds(pricing->result->jobs[j].predicted_ps);
}

static struct host_use *host_of(const struct pricing *pricing, size_t rank)
{
    return &pricing->hosts[pricing->result->ranks[rank].node / pricing->nodes_per_host];
}

// Gives the sum of the times for which hosts are on.
static double occupy_hosts(const struct pricing *pricing)
{
    double host_seconds = 0;
    for (size_t j = 0, i = 0; j < pricing->request->job_count; j++) {
        double seconds = seconds_of_job(pricing, j);
        for (size_t end = i + pricing->result->jobs[j].ranks; i < end; i++) {
            struct host_use *host = host_of(pricing, i);
            host_seconds += fmax(seconds - host->on_seconds, 0);
            host->on_seconds = fmax(host->on_seconds, seconds);
            host->rank_seconds += seconds;
        }
    }
    return host_seconds;
}

// A rank that ends early waits in MPI_Finalize for the others.
static struct job_use use_of_job(const struct pricing *pricing, size_t j, size_t first_rank)
{
    const struct machine *machine = pricing->request->machine;
    const double *rank_hertz = pricing->request->rank_hertz;
    const struct machine_power *power = &machine->power;
    double waiting_watts = quantity_or(power->waiting_watts, power->core_watts);
    double seconds = seconds_of_job(pricing, j);
    struct job_use use = {0};
    for (size_t i = first_rank; i < first_rank + pricing->result->jobs[j].ranks; i++) {
        const struct host_use *host = host_of(pricing, i);
        double computing = fmin(ps_to_seconds(pricing->result->ranks[i].compute_ps), seconds);
        double factor =
            machine_power_factor(machine, rank_hertz ? rank_hertz[i] : machine->node.hertz);
        use.host_seconds += seconds > 0 ? host->on_seconds * seconds / host->rank_seconds : 0;
        use.core_joules += power->cores_per_rank * factor *
                           (power->core_watts * computing + waiting_watts * (seconds - computing));
    }
    return use;
}

static double bytes_on_links(const struct fabric *fabric)
{
    double bytes = 0;
    for (uint32_t i = 0; i < fabric->port_count; i++) {
        bytes += (double)fabric->ports[i].bytes;
    }
    return bytes;
}

static double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

bool joules_predict(const struct replay_request *request, const struct replay_result *result,
                    struct joules *all, struct joules *jobs)
{
    const struct machine_power *power = &request->machine->power;
    const struct topology *topology = &result->fabric.topology;
    struct pricing pricing = {request, result, ps_to_seconds(joules_span_ps(request, result)),
                              topology->has_card_per_rail ? topology->rails : 1,
                              calloc(topology->nodes, sizeof *pricing.hosts)};
    if (!pricing.hosts) {
        return false;
    }
    double host_seconds = occupy_hosts(&pricing);
    double network_watts = sum_of_known(power->switch_watts * topology->switches,
                                        power->cable_watts * (double)topology_cables(topology));
    *all = (struct joules){NAN, network_watts * pricing.span_seconds, NAN};
    if (!isnan(power->nanojoules_per_byte)) {
        all->traffic = 1e-9 * power->nanojoules_per_byte * bytes_on_links(&result->fabric);
    }
    double sent_bytes = 0;
    for (size_t j = 0; j < request->job_count; j++) {
        sent_bytes += (double)result->jobs[j].bytes;
    }
    for (size_t j = 0, first = 0; j < request->job_count; first += result->jobs[j++].ranks) {
        struct job_use use = use_of_job(&pricing, j, first);
        double share = share_of(use.host_seconds, host_seconds);
        struct joules job = {
            sum_of_known(power->node_watts * use.host_seconds, use.core_joules),
            all->network * share,
            all->traffic * (sent_bytes > 0 ? (double)result->jobs[j].bytes / sent_bytes : share)};
        all->nodes = sum_of_known(all->nodes, job.nodes);
        if (jobs) {
            jobs[j] = job;
        }
    }
    free(pricing.hosts);
    return true;
}
