// SPDX-License-Identifier: BSD-3-Clause
// Writes the traffic of each link and node as CSV.
#include "replay/statistics.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "replay/traffic.h"

const char *const statistics_link_kinds[LINK_KINDS] = {
    [LINK_TO_NODE] = "to_node",
    [LINK_FROM_NODE] = "from_node",
    [LINK_LOCAL] = "local",
    [LINK_GLOBAL] = "global",
};

// Names can come from a user's file, and a spreadsheet must not take one for a formula.
static void write_name(FILE *file, struct label name)
{
    bool needs_quotes = strpbrk(name.text, ",\"\r\n") != NULL;
    fputs(needs_quotes ? "\"" : "", file);
    fputs(*name.text && strchr("=+-@\t\r", *name.text) ? "'" : "", file);
    for (const char *letter = name.text; *letter; letter++) {
        fputs(*letter == '"' ? "\"" : "", file);
        fputc(*letter, file);
    }
    fputs(needs_quotes ? "\"," : ",", file);
}

static void write_links(FILE *file, const struct replay_result *result)
{
    const struct fabric *fabric = &result->fabric;
    fputs("from,to,kind,bytes,busy_seconds,utilisation\n", file);
    for (uint32_t i = 0; i < fabric->port_count; i++) {
        const struct port *port = &fabric->ports[i];
        if (port->kind != LINK_NONE) {
            write_name(file, fabric_name_sender(fabric, i));
            write_name(file, fabric_name_receiver(fabric, i));
            fprintf(file, "%s,%" PRIu64 ",%.12f,%.6f\n", statistics_link_kinds[port->kind],
                    port->bytes, ps_to_seconds(port->busy_ps), traffic_utilisation(result, i));
        }
    }
}

static void write_nodes(FILE *file, const struct replay_result *result)
{
    const struct topology *topology = &result->fabric.topology;
    fputs("node,switch,messages_sent,bytes_sent,messages_received,bytes_received,"
          "mean_latency_seconds,longest_latency_seconds,messages_within,bytes_within\n",
          file);
    for (uint32_t node = 0; node < topology->nodes; node++) {
        const struct node_traffic *traffic = &result->nodes[node];
        double mean_s = (double)traffic->latency_ps / (double)MAX(traffic->received, 1) / PS_PER_S;
        fprintf(file, "%u,", node);
        write_name(file, topology->ops->name(topology, node / topology->nodes_per_switch));
        fprintf(
            file,
            "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.12f,%.12f,%" PRIu64 ",%" PRIu64 "\n",
            traffic->sent, traffic->bytes_sent, traffic->received, traffic->bytes_received, mean_s,
            ps_to_seconds(traffic->longest_latency_ps), traffic->within, traffic->bytes_within);
    }
}

wattif_status statistics_prepare(const char *folder, wattif_error *err)
{
    if (!*folder) {
        return error_set(err, WATTIF_EINPUT, "the folder for statistics needs a name");
    }
    if (!files_make_folders(folder) || access(path_join(folder, ".").text, W_OK | X_OK) != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "cannot write statistics in %s: %s; name another folder", folder,
                         strerror(errno));
    }
    return WATTIF_OK;
}

static wattif_status write_table(struct path path, const struct replay_result *result,
                                 void (*write_rows)(FILE *, const struct replay_result *),
                                 wattif_error *err)
{
    FILE *file = fopen(path.text, "we");
    bool ok = file != NULL;
    if (ok) {
        write_rows(file, result);
        ok = !ferror(file);
        ok &= fclose(file) == 0;
    }
    return ok ? WATTIF_OK
              : error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path.text, strerror(errno));
}

wattif_status statistics_write(const char *folder, const struct replay_result *result,
                               wattif_error *err)
{
    wattif_status status = write_table(path_join(folder, "links.csv"), result, write_links, err);
    return status == WATTIF_OK
               ? write_table(path_join(folder, "nodes.csv"), result, write_nodes, err)
               : status;
}
