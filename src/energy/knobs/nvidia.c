// SPDX-License-Identifier: BSD-3-Clause
// NVIDIA's locked clocks and power limits.
#include <math.h>
#include <unistd.h>

#include "energy/dial.h"
#include "sense/node/nvml.h"
#include "sense/node/source.h"

enum { MOST_CLOCKS = 1024 };

static wattif_status outcome(const struct dial *dial, int status, wattif_error *err)
{
    return status == NVML_DONE
               ? WATTIF_OK
               : error_set(err, WATTIF_ESYSTEM, "NVML refuses it for %s (%s)%s", dial->name.text,
                           nvml_explain(dial->nvml, status),
                           status == NVML_NO_PERMISSION ? REMEDY_MARK "grant root on the node"
                                                        : "");
}

static void list_gpus(const struct node *node, const struct drive *drive,
                      bool (*describe)(struct dial *dial), dials *found)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        struct dial dial = {.drive = drive,
                            .name = gpu->id,
                            .nvml = node->nvml,
                            .handle = gpu->handle,
                            .is_writable = geteuid() == 0,
                            .share = share_of_gpu(gpu)};
        if (gpu->source == nvidia_source.name && describe(&dial)) {
            (void)ARRAY_PUSH(*found, dial);
        }
    }
}

static bool take_clocks(struct dial *dial, int status, const unsigned *megahertz, unsigned count)
{
    dial->stop_count = 0;
    for (unsigned i = 0; status == NVML_DONE && i < MIN(count, MOST_CLOCKS); i++) {
        stops_add(dial->stops, &dial->stop_count, megahertz[i] * 1e6);
    }
    if (dial->stop_count == 0) {
        return false;
    }
    nvml_switch is_restricted = NVML_ON;
    (void)NVML(dial->nvml, restriction, dial->handle, NVML_SETTING_CLOCKS, &is_restricted);
    dial->is_writable |= !is_restricted;
    dial->least = dial->stops[0];
    dial->most = dial->stops[dial->stop_count - 1];
    dial->detail =
        label_format("%.0f to %.0f MHz, through NVML", dial->least / 1e6, dial->most / 1e6);
    return true;
}

static bool describe_memory_clock(struct dial *dial)
{
    unsigned megahertz[MOST_CLOCKS];
    unsigned count = MOST_CLOCKS;
    int status = NVML(dial->nvml, memory_clocks, dial->handle, &count, megahertz);
    return take_clocks(dial, status, megahertz, count);
}

// Those that go with the fastest memory.
static bool describe_clock(struct dial *dial)
{
    if (!describe_memory_clock(dial)) {
        return false;
    }
    unsigned megahertz[MOST_CLOCKS];
    unsigned count = MOST_CLOCKS;
    int status = NVML(dial->nvml, graphics_clocks, dial->handle, (unsigned)(dial->most / 1e6),
                      &count, megahertz);
    return take_clocks(dial, status, megahertz, count);
}

static bool describe_power(struct dial *dial)
{
    unsigned least = 0;
    unsigned most = 0;
    int status = NVML(dial->nvml, limit_range, dial->handle, &least, &most);
    dial->least = least / 1e3;
    dial->most = most / 1e3;
    dial->detail = label_format("%.0f to %.0f W, through NVML", dial->least, dial->most);
    return status == NVML_DONE;
}

static void list_clocks(const struct node *node, dials *found)
{
    list_gpus(node, &nvidia_clock_drive, describe_clock, found);
}

static void list_memory_clocks(const struct node *node, dials *found)
{
    list_gpus(node, &nvidia_memory_clock_drive, describe_memory_clock, found);
}

static void list_powers(const struct node *node, dials *found)
{
    list_gpus(node, &nvidia_power_drive, describe_power, found);
}

static bool is_memory(const struct dial *dial)
{
    return dial->drive == &nvidia_memory_clock_drive;
}

// The core may still slow down when it is idle.
static wattif_status lock_clock(const struct dial *dial, double hertz, wattif_error *err)
{
    unsigned most = (unsigned)(hertz / 1e6);
    return outcome(dial,
                   is_memory(dial) ? NVML(dial->nvml, lock_memory_clock, dial->handle, most, most)
                                   : NVML(dial->nvml, lock_clock, dial->handle,
                                          (unsigned)(dial->least / 1e6), most),
                   err);
}

// No call reads a lock back, so there is no state to save. What may not unlock has not locked.
static wattif_status unlock_clock(const struct dial *dial, struct dial_state state,
                                  wattif_error *err)
{
    (void)state;
    int status = is_memory(dial) ? NVML(dial->nvml, unlock_memory_clock, dial->handle)
                                 : NVML(dial->nvml, unlock_clock, dial->handle);
    bool never_locked =
        status == NVML_UNSUPPORTED || status == NVML_NO_PERMISSION || status == NVML_NO_FUNCTION;
    return outcome(dial, never_locked ? NVML_DONE : status, err);
}

static double read_clock(const struct dial *dial)
{
    unsigned megahertz = 0;
    nvml_clock clock = is_memory(dial) ? NVML_MEMORY_CLOCK : NVML_SM_CLOCK;
    return NVML(dial->nvml, megahertz, dial->handle, clock, &megahertz) == NVML_DONE
               ? megahertz * 1e6
               : NAN;
}

static wattif_status save_power(const struct dial *dial, struct dial_state *state,
                                wattif_error *err)
{
    unsigned milliwatts = 0;
    int status = NVML(dial->nvml, chosen_limit, dial->handle, &milliwatts);
    state->numbers[0] = milliwatts;
    return outcome(dial, status, err);
}

static double read_power(const struct dial *dial)
{
    struct dial_state state;
    wattif_error err;
    return save_power(dial, &state, &err) == WATTIF_OK ? (double)state.numbers[0] / 1e3 : NAN;
}

static wattif_status limit_power(const struct dial *dial, double watts, wattif_error *err)
{
    int status = read_power(dial) == watts
                     ? NVML_DONE
                     : NVML(dial->nvml, choose_limit, dial->handle, (unsigned)lround(watts * 1e3));
    return outcome(dial, status, err);
}

static wattif_status restore_power(const struct dial *dial, struct dial_state state,
                                   wattif_error *err)
{
    return limit_power(dial, (double)state.numbers[0] / 1e3, err);
}

const struct drive nvidia_clock_drive = {
    list_clocks,         NULL,         lock_clock,           unlock_clock, read_clock,
    .reads_clock = true, .grain = 7e6, .patience_seconds = 1};
const struct drive nvidia_memory_clock_drive = {
    list_memory_clocks,  NULL,         lock_clock,           unlock_clock, read_clock,
    .reads_clock = true, .grain = 7e6, .patience_seconds = 1};
const struct drive nvidia_power_drive = {list_powers, save_power, limit_power, restore_power,
                                         read_power,  .grain = 1, .step = 5};
