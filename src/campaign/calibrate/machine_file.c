// SPDX-License-Identifier: BSD-3-Clause
// A calibrated machine as commented YAML.
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "campaign/calibrate/fit.h"

// Limits are exact, since a byte decides the protocol.
static struct label size_text(double bytes)
{
    return label_format("%.0f", bytes);
}

static void write_curve(FILE *file, const struct curve *curve)
{
    fputc('\n', file);
    for (uint32_t i = 0; i < curve->count; i++) {
        fprintf(file, "    - %s=%.4g\n", size_text(curve->points[i].bytes).text,
                curve->points[i].factor);
    }
}

static void write_settings(FILE *file, const struct machine *machine, const char *const *keys)
{
    for (; *keys; keys++) {
        const struct setting *setting = NULL;
        wattif_error err;
        if (settings_find(&machine_settings, *keys, &setting, &err) != WATTIF_OK) {
            continue;
        }
        const void *field = (const char *)machine + setting->offset;
        fprintf(file, "  # %.*s\n  %s:", (int)strcspn(setting->help, ";"), setting->help,
                strchr(*keys, '.') + 1);
        if (setting->type == SETTING_CURVE) {
            write_curve(file, field);
        } else {
            fprintf(file, " %s\n",
                    (setting->unit == UNIT_BYTES ? size_text(*(const double *)field)
                                                 : setting_format(setting, machine))
                        .text);
        }
    }
}

char *fit_as_yaml(const struct timings *timings, const struct machine *machine)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *file = open_memstream(&text, &bytes);
    if (!file) {
        return NULL;
    }
    char date[32] = "";
    strftime(date, sizeof date, "%F", localtime(&(time_t){time(NULL)}));
    fprintf(file, "# Measured by wattif calibrate on %s, under %s.\n\n", date,
            timings->library.text);
    fputs("# Not measured: a full fat tree is assumed. Describe yours if the job spans several "
          "switches.\n"
          "topology:\n  kind: fattree\n\n",
          file);
    if (timings->between.size_count) {
        fprintf(file,
                "# Measured between %s. Of the delay, link.latency is assumed and the rest is "
                "mpi.nic_delay.\n",
                timings->between.hosts.text);
    } else {
        fputs("# Not measured, since all ranks were on one host: the links are made like the "
              "inside of a node.\n",
              file);
    }
    fputs("link:\n", file);
    write_settings(file, machine,
                   (const char *[]){"link.bandwidth", "link.efficiency", "link.latency", NULL});
    fputs("mpi:\n", file);
    write_settings(file, machine,
                   (const char *[]){"mpi.eager_limit", "mpi.overhead", "mpi.nic_delay",
                                    "mpi.send_buffer", "mpi.reduce_bandwidth", "mpi.collectives",
                                    "mpi.progress", NULL});
    if (timings->within.size_count) {
        fprintf(file, "\n# Measured inside %s.\nnode:\n", timings->within.hosts.text);
        write_settings(file, machine,
                       (const char *[]){"node.memory_bandwidth", "node.memory_efficiency",
                                        "node.memory_latency", "node.eager_limit", "node.overhead",
                                        NULL});
    } else {
        fputs("\n# The inside of a node was not measured, since no two ranks shared one; the "
              "defaults hold.\n",
              file);
    }
    return fclose(file) == 0 ? text : NULL;
}
