// SPDX-License-Identifier: BSD-3-Clause
// Finds a machine by name: a file of either kind, or a preset.
#include "network/machine.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/textfile.h"

// Round figures for a recent cluster, not measurements of one. None fixes its size.
#define FAST_MPI "mpi: {overhead: 100ns, nic_delay: 250ns, copy_bandwidth: 20GB/s}\n"

const struct preset machine_presets[] = {
    {"fattree", "full-bisection fat tree of 32-port switches at 100 Gbit/s",
     "topology: {kind: fattree}\n"
     "link: {bandwidth: 100Gbit/s, latency: 100ns}\n" FAST_MPI},
    {"dragonfly", "dragonfly with 256 nodes in a group at 200 Gbit/s",
     "topology: {kind: dragonfly}\n"
     "link: {bandwidth: 200Gbit/s, latency: 100ns, global_latency: 500ns}\n" FAST_MPI},
    {"torus", "three-dimensional torus at 50 Gbit/s",
     "topology: {kind: torus}\n"
     "link: {bandwidth: 50Gbit/s, latency: 100ns}\n" FAST_MPI},
    {"ethernet", "10 Gbit/s Ethernet with TCP, 48 nodes on a switch and a 3:1 taper",
     "topology: {kind: fattree, nodes_per_switch: 48, taper: 3, routing: static}\n"
     "link: {bandwidth: 10Gbit/s, latency: 1us, packet: 1448, header: 90,\n"
     "       switching: store-and-forward}\n"
     "mpi: {overhead: 1us, nic_delay: 4us, copy_bandwidth: 5GB/s}\n"},
};
const size_t machine_preset_count = COUNT_OF(machine_presets);

bool machine_anchor_path(const char *machine_file, char path[SETTING_TEXT_BYTES])
{
    const char *slash = strrchr(machine_file, '/');
    if (!slash || path[0] == '\0' || path[0] == '/') {
        return true;
    }
    size_t folder = (size_t)(slash + 1 - machine_file);
    if (folder + strlen(path) >= SETTING_TEXT_BYTES) {
        return false;
    }
    memmove(path + folder, path, strlen(path) + 1);
    memcpy(path, machine_file, folder);
    return true;
}

static wattif_status load_file(const char *path, struct machine *machine, struct notes *notes,
                               wattif_error *err)
{
    char *text = NULL;
    wattif_status status = textfile_read(path, &text, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const char *dot = strrchr(path, '.');
    bool is_yaml = dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0);
    bool is_codes =
        (dot && strcasecmp(dot, ".conf") == 0) || (!is_yaml && strstr(text, "LPGROUPS"));
    status = is_codes ? machine_read_codes(path, text, machine, notes, err)
                      : machine_read_yaml(path, text, machine, err);
    free(text);
    if (status == WATTIF_OK && !is_codes &&
        !(machine_anchor_path(path, machine->topology.file) &&
          machine_anchor_path(path, machine->topology.tables))) {
        return error_set(err, WATTIF_EINPUT, "%s: a path in it is too long; shorten it", path);
    }
    return status;
}

static wattif_status load_preset(const char *name, struct machine *machine, wattif_error *err)
{
    for (size_t i = 0; i < machine_preset_count; i++) {
        if (strcasecmp(name, machine_presets[i].name) == 0) {
            return machine_read_yaml(name, machine_presets[i].yaml, machine, err);
        }
    }
    error_format(err, "the machine '%s' is neither a file nor a preset; the presets are", name);
    for (size_t i = 0; i < machine_preset_count; i++) {
        error_append(err, "%s %s", i ? "," : "", machine_presets[i].name);
    }
    return WATTIF_EINPUT;
}

wattif_status machine_load(const char *name, struct machine *out, struct notes *notes,
                           wattif_error *err)
{
    settings_reset(&machine_settings, out);
    struct stat info;
    bool is_file = stat(name, &info) == 0 && !S_ISDIR(info.st_mode);
    return is_file ? load_file(name, out, notes, err) : load_preset(name, out, err);
}
