// SPDX-License-Identifier: BSD-3-Clause
// The list of the kinds of noise.
#include "noise/kind.h"

#include <string.h>
#include <sys/mman.h>

#include "base/units.h"

static const struct noise_kind silence = {.name = "silence", .letter = 'S'};

const struct noise_kind *const noise_kinds[NOISE_KINDS] = {
    [NOISE_MEMORY] = &noise_memory,   [NOISE_CACHE] = &noise_cache, [NOISE_CPU] = &noise_cpu,
    [NOISE_NETWORK] = &noise_network, [NOISE_IO] = &noise_io,       [NOISE_SILENCE] = &silence,
};

wattif_status noise_tool_fill(struct noise_tool *tool, wattif_error *err)
{
    tool->buffer =
        mmap(NULL, tool->most_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (tool->buffer == MAP_FAILED) {
        return error_set(err, WATTIF_ENOMEM, "there is no room for %s; give a smaller size",
                         format_bytes((double)tool->most_bytes).text);
    }
    madvise(tool->buffer, tool->most_bytes, MADV_HUGEPAGE);
    memset(tool->buffer, 1, tool->most_bytes);
    return WATTIF_OK;
}
