// SPDX-License-Identifier: BSD-3-Clause
// Loads and starts NVIDIA's management library.
#include "sense/node/nvml.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "base/library.h"

#define LIBRARY "libnvidia-ml.so.1"

wattif_status nvml_open(struct nvml **out, wattif_error *err)
{
    // It is never unloaded: a driver may leave a thread or an exit handler behind.
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        return error_set(err, WATTIF_EUNAVAILABLE, "no NVIDIA driver (" LIBRARY ")");
    }
    struct nvml *nvml = calloc(1, sizeof *nvml);
    if (!nvml) {
        return error_no_memory(err);
    }
#define NVML_CALL(member, symbol, parameters) library_find(library, #symbol, &nvml->member);
#include "sense/node/nvml_calls.def"
#undef NVML_CALL
    library_find(library, "nvmlErrorString", &nvml->error_text);
    int status = nvml->init ? nvml->init() : NVML_NO_FUNCTION;
    if (status != NVML_DONE) {
        error_format(err, "NVML does not start (%s)", nvml_explain(nvml, status));
        free(nvml);
        return WATTIF_ESYSTEM;
    }
    *out = nvml;
    return WATTIF_OK;
}

void nvml_close(struct nvml *nvml)
{
    if (nvml && nvml->shutdown) {
        nvml->shutdown();
    }
    free(nvml);
}

const char *nvml_explain(const struct nvml *nvml, int status)
{
    const char *text = nvml->error_text ? nvml->error_text(status) : NULL;
    return text ? text : "unknown error";
}
