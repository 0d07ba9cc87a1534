// SPDX-License-Identifier: BSD-3-Clause
// The placement that follows the traffic: each job keeps the seats that linear gives it, and its
// ranks are arranged among them.
#include <string.h>

#include "replay/placement/mapping.h"
#include "replay/placement/seating.h"

// Ranks that their site has no room for take the seats that are left.
static void take_seats(struct mapping *mapping, const uint32_t *site_of, uint32_t *next_seats)
{
    const uint32_t unseated = UINT32_MAX;
    uint32_t ranks = mapping->traffic.vertices;
    memcpy(next_seats, mapping->first_seats, mapping->sites * sizeof *next_seats);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        uint32_t site = site_of[rank];
        bool has_room = next_seats[site] < mapping->first_seats[site + 1];
        mapping->seat_of[rank] = has_room ? next_seats[site]++ : unseated;
    }
    for (uint32_t rank = 0, site = 0; rank < ranks; rank++) {
        if (mapping->seat_of[rank] == unseated) {
            while (next_seats[site] == mapping->first_seats[site + 1]) {
                site++;
            }
            mapping->seat_of[rank] = next_seats[site]++;
        }
    }
}

static wattif_status solve(struct mapping *mapping, double effort, wattif_error *err)
{
    // With a switch for each rank, one hop is the least there can be.
    bool is_embedded = false;
    if (mapping->sites == mapping->traffic.vertices &&
        !mapping_embed(mapping, mapping->seat_of, &is_embedded)) {
        return error_no_memory(err);
    }
    if (is_embedded) {
        return WATTIF_OK;
    }
    uint32_t *site_of = calloc(mapping->traffic.vertices, sizeof *site_of);
    uint32_t *next_seats = calloc(mapping->sites, sizeof *next_seats);
    wattif_status status = site_of && next_seats ? WATTIF_OK : error_no_memory(err);
    if (status == WATTIF_OK && mapping->sites > 1) {
        status = mapping_by_scotch(mapping, site_of, err);
    }
    if (status == WATTIF_OK) {
        take_seats(mapping, site_of, next_seats);
        status = mapping_anneal(mapping, effort) ? WATTIF_OK : error_no_memory(err);
    }
    free(site_of);
    free(next_seats);
    return status;
}

static wattif_status arrange(const struct seating *seating, const struct graph *switches,
                             struct workload *job, struct seat *seats, wattif_error *err)
{
    uint32_t slots = seating->topology->nodes_per_switch;
    struct seat *in_order = calloc(job->ranks, sizeof *in_order);
    struct mapping mapping = {
        .switches = switches,
        .seed = count_or(seating->rule->seed, (uint32_t)seating->request->seed),
        .seats = in_order,
        .first_switch = seats[0].node / slots,
        .sites = seats[job->ranks - 1].node / slots - seats[0].node / slots + 1,
        .seat_of = calloc(job->ranks, sizeof *mapping.seat_of),
    };
    mapping.first_seats = calloc(mapping.sites + 1, sizeof *mapping.first_seats);
    wattif_status status =
        in_order && mapping.seat_of && mapping.first_seats
            ? graph_of_traffic(job, seating->request->machine, &mapping.traffic, err)
            : error_no_memory(err);
    if (status == WATTIF_OK && mapping.traffic.starts[job->ranks] > 0) {
        for (uint32_t i = 0; i < job->ranks; i++) {
            in_order[i] = seats[i];
            mapping.seat_of[i] = i;
            mapping.first_seats[seats[i].node / slots - mapping.first_switch + 1] = i + 1;
        }
        status = solve(&mapping, seating->rule->effort, err);
        for (uint32_t rank = 0; status == WATTIF_OK && rank < job->ranks; rank++) {
            seats[rank] = in_order[mapping.seat_of[rank]];
        }
    }
    graph_clear(&mapping.traffic);
    free(mapping.first_seats);
    free(mapping.seat_of);
    free(in_order);
    return status;
}

// A background job has no end to count its traffic to, and stays in order.
static wattif_status improve(const struct seating *seating, wattif_error *err)
{
    const struct replay_request *request = seating->request;
    struct graph switches;
    wattif_status status = graph_of_switches(seating->topology, &switches, err);
    struct seat *seats = seating->placement->seats;
    for (size_t j = 0; status == WATTIF_OK && j < request->job_count; j++) {
        if (!request->jobs[j]->is_background) {
            status = arrange(seating, &switches, request->jobs[j], seats, err);
        }
        seats += request->jobs[j]->ranks;
    }
    graph_clear(&switches);
    return status;
}

const struct placement_kind optimised_placement = {
    .name = "optimise",
    .summary = "Ranks that exchange much sit close together, as Scotch maps them",
    .keys = "nodes_per_router seed effort",
    .level = LEVEL_NODE,
    .improve = improve,
};
