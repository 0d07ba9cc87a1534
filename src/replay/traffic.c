// SPDX-License-Identifier: BSD-3-Clause
// What a finished replay says of the links.
#include "replay/traffic.h"

double traffic_busy_share(const struct replay_result *result, ps_t busy_ps)
{
    // A send that nobody waits for can outlast the jobs.
    return busy_ps > 0 ? (double)busy_ps / (double)MAX(result->end_ps, busy_ps) : 0;
}

double traffic_utilisation(const struct replay_result *result, uint32_t port)
{
    return traffic_busy_share(result, result->fabric.ports[port].busy_ps);
}

size_t traffic_busiest(const struct replay_result *result, uint32_t *ports, size_t most)
{
    const struct fabric *fabric = &result->fabric;
    size_t count = 0;
    for (uint32_t port = 0; port < fabric->port_count; port++) {
        ps_t busy = fabric->ports[port].busy_ps;
        if (busy == 0 || fabric->classes[fabric->ports[port].kind].ps_per_byte == 0) {
            continue;
        }
        size_t at = count;
        count += count < most;
        for (; at > 0 && fabric->ports[ports[at - 1]].busy_ps < busy; at--) {
            if (at < most) {
                ports[at] = ports[at - 1];
            }
        }
        if (at < most) {
            ports[at] = port;
        }
    }
    return count;
}

static const char *untried_part(const bool *is_used, bool has_groups)
{
    if (!is_used[LINK_FROM_NODE]) {
        return "no traffic leaves a node, so the network plays no part; lower node.ranks to "
               "spread the ranks";
    }
    if (!is_used[LINK_LOCAL] && !is_used[LINK_GLOBAL]) {
        return "no traffic leaves a switch, so only the nodes' own links matter; lower "
               "topology.nodes_per_switch to try the topology";
    }
    if (has_groups && !is_used[LINK_GLOBAL]) {
        return "no traffic leaves a group, so links between groups play no part; lower "
               "topology.group_size to try them";
    }
    return NULL;
}

void traffic_warn(const struct machine *machine, const struct replay_result *result,
                  const char *name, struct notes *notes)
{
    bool is_used[LINK_KINDS] = {false};
    bool has_groups = topology_ops_of(machine->topology.kind)->has_groups;
    for (uint32_t i = 0; i < result->fabric.port_count; i++) {
        const struct port *port = &result->fabric.ports[i];
        has_groups |= port->kind == LINK_GLOBAL;
        is_used[port->kind] |= port->busy_ps > 0;
    }
    const char *untried = untried_part(is_used, has_groups);
    if (untried) {
        notes_add(notes, "on %s, %s", name, untried);
    }
    const struct machine_cable *global = &machine->link.global;
    if (!has_groups &&
        !(isnan(global->bytes_per_s) && isnan(global->latency_s) && isnan(global->buffer_bytes))) {
        notes_add(notes, "on %s, there are no groups, so link.global_* has no effect", name);
    }
}
