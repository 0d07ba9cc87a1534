// SPDX-License-Identifier: BSD-3-Clause
// Finding the machine whose replay gives the timings.
// Latency comes from the smallest message, and bandwidth from the largest. The efficiency at each
// size is then moved until the replay of an exchange takes the time that was measured. Programs
// mostly exchange, and that also loads a link with the acknowledgements of the other direction.
#include "campaign/calibrate/fit.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "campaign/calibrate/rehearsal.h"

// Only a message's path through one switch has been timed. The rest of its delay is the card's and
// the software's, and so is not paid again at further hops.
static const double HOP_SECONDS = 100e-9;
static const double LEAST_EFFICIENCY = 1e-3;
static const double MOST_EFFICIENCY = 100;

// Past the eager limit an exchange may run one way after the other, when an answer gets stuck
// behind data. The replay finds that by itself, so it must not be in the efficiency too.
static enum traffic traffic_to_fit(const struct pair_timings *pair, size_t size)
{
    return pair->sizes[size].bytes > pair->eager_limit_bytes ? TRAFFIC_ONE_WAY : TRAFFIC_EXCHANGE;
}

// How much slower one direction is while the other is busy too, from the exchange that went best.
static double duplex_factor(const struct pair_timings *pair)
{
    double least = 2;
    for (size_t i = 0; i < pair->size_count; i++) {
        const double *seconds = pair->sizes[i].seconds;
        if (traffic_to_fit(pair, i) == TRAFFIC_ONE_WAY) {
            least = fmin(least, seconds[TRAFFIC_EXCHANGE] / seconds[TRAFFIC_ONE_WAY]);
        }
    }
    return least < 1.1 ? fmax(least, 1) : 1;
}

bool fit_uses(const struct pair_timings *pair, size_t size, enum traffic traffic)
{
    if (size == 0) {
        return traffic == TRAFFIC_ONE_WAY;
    }
    double limit = pair->eager_limit_bytes;
    bool is_by_limit = pair->sizes[size].bytes == limit ||
                       (pair->sizes[size - 1].bytes <= limit && pair->sizes[size].bytes > limit);
    int exponent = 0;
    bool is_power_of_4 = frexp(pair->sizes[size].bytes, &exponent) == 0.5 && exponent % 2 == 1;
    return traffic == traffic_to_fit(pair, size) &&
           (is_power_of_4 || is_by_limit || size + 1 == pair->size_count);
}

static double rate_of(const struct pair_timings *pair)
{
    double best = 0;
    for (size_t i = pair->size_count - 2; i < pair->size_count; i++) {
        const double *seconds = pair->sizes[i].seconds;
        best = fmax(best, pair->sizes[i].bytes /
                              fmin(seconds[TRAFFIC_ONE_WAY], seconds[TRAFFIC_EXCHANGE]));
    }
    return best;
}

static wattif_status fit_efficiency(const struct pair_timings *pair, bool within_node,
                                    struct machine *machine, wattif_error *err)
{
    struct curve *curve =
        within_node ? &machine->node.memory_efficiency : &machine->link.efficiency;
    double rate = within_node ? machine->node.memory_bytes_per_s : machine->link.local.bytes_per_s;
    wattif_status status = WATTIF_OK;
    for (size_t i = 1; i < pair->size_count; i++) {
        struct timed_size size = pair->sizes[i];
        enum traffic traffic = traffic_to_fit(pair, i);
        if (!fit_uses(pair, i, traffic)) {
            continue;
        }
        double wanted =
            size.seconds[traffic] * (traffic == TRAFFIC_ONE_WAY ? duplex_factor(pair) : 1);
        struct curve_point *point = &curve->points[curve->count++];
        *point = (struct curve_point){size.bytes, 1};
        // The handshakes take the first point's efficiency, so later points leave earlier ones be.
        for (int round = 0; status == WATTIF_OK && round < 3; round++) {
            double predicted = 0;
            status = rehearse(machine, within_node, traffic, size.bytes, &predicted, err);
            double carried = size.bytes / point->factor + (wanted - predicted) * rate;
            point->factor =
                fmax(size.bytes / fmax(carried, size.bytes / MOST_EFFICIENCY), LEAST_EFFICIENCY);
        }
    }
    return status;
}

// What the smallest message takes besides its overheads and its bytes.
static double delay_of(const struct pair_timings *pair, double *overhead_seconds)
{
    double seconds = pair->sizes[0].seconds[TRAFFIC_ONE_WAY];
    seconds -= fmin(pair->sizes[0].bytes / rate_of(pair), seconds / 2);
    *overhead_seconds = fmin(pair->overhead_seconds, seconds / 2.5);
    return seconds - 2 * *overhead_seconds;
}

wattif_status fit_machine(const struct timings *timings, struct machine *machine, wattif_error *err)
{
    settings_reset(&machine_settings, machine);
    wattif_status status =
        settings_assign(&machine_settings, machine, "topology.kind", "fattree", err);
    machine->mpi.collectives =
        strstr(timings->library.text, "Open MPI") ? COLLECTIVES_OPENMPI : COLLECTIVES_MPICH;
    machine->mpi.progress = PROGRESS_IN_WAITS;
    machine->mpi.reduce_bytes_per_s =
        timings->reduce_bytes_per_s > 0 ? timings->reduce_bytes_per_s : INFINITY;

    const struct pair_timings *link =
        timings->between.size_count ? &timings->between : &timings->within;
    double delay = delay_of(link, &machine->mpi.overhead_s);
    machine->link.local.bytes_per_s = rate_of(link);
    machine->link.local.latency_s = fmin(HOP_SECONDS, delay / 4);
    machine->mpi.nic_delay_s = delay / 2 - machine->link.local.latency_s;
    machine->mpi.eager_limit_bytes = link->eager_limit_bytes;
    // A smaller one cannot be told from the answer's delay.
    if (timings->between.send_buffer_bytes >
        fmax(link->eager_limit_bytes / 2, 8 * delay * rate_of(link))) {
        machine->mpi.send_buffer_bytes = timings->between.send_buffer_bytes;
    }
    if (status == WATTIF_OK) {
        status = fit_efficiency(link, false, machine, err);
    }
    if (status == WATTIF_OK && timings->within.size_count) {
        machine->node.memory_latency_s = delay_of(&timings->within, &machine->node.overhead_s);
        machine->node.memory_bytes_per_s = rate_of(&timings->within);
        machine->node.eager_limit_bytes = timings->within.eager_limit_bytes;
        status = fit_efficiency(&timings->within, true, machine, err);
    }
    return status;
}

wattif_status fit_check(const struct machine *machine, const struct pair_timings *pair,
                        bool within_node, struct fit_check *check, wattif_error *err)
{
    double errors[MOST_TIMED_SIZES * TRAFFIC_KINDS];
    size_t count = 0;
    for (size_t i = 0; i < pair->size_count; i++) {
        for (enum traffic traffic = 0; traffic < TRAFFIC_KINDS; traffic++) {
            double *predicted = &check->predicted_seconds[i][traffic];
            wattif_status status =
                rehearse(machine, within_node, traffic, pair->sizes[i].bytes, predicted, err);
            if (status != WATTIF_OK) {
                return status;
            }
            errors[count] = fabs(*predicted / pair->sizes[i].seconds[traffic] - 1);
            count += !fit_uses(pair, i, traffic);
        }
    }
    check->median_error = median_of(errors, count);
    check->worst_error = quantile_of(errors, count, 1);
    return WATTIF_OK;
}
