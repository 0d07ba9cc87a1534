// SPDX-License-Identifier: BSD-3-Clause
// Finds and loads CUPTI, which comes with the CUDA toolkit rather than the driver.
#include "probe/cuda/cupti.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/files.h"
#include "base/library.h"

// The plain name comes last, and stands for any other release.
static const char *const library_names[] = {
    "libcupti.so.13",   "libcupti.so.12",   "libcupti.so.11.8", "libcupti.so.11.7",
    "libcupti.so.11.6", "libcupti.so.11.5", "libcupti.so.11.4", "libcupti.so",
};

// A null folder means wherever the dynamic linker looks.
static void *open_in(const char *folder, int flags)
{
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(library_names); i++) {
        struct path path = path_join(folder ? folder : "", library_names[i]);
        if (*path.text) {
            library = dlopen(folder ? path.text : library_names[i], RTLD_LAZY | flags);
        }
    }
    return library;
}

static void *open_under(const char *root)
{
    // In a toolkit, old and new, and among Python's packages.
    static const char *const folders[] = {"extras/CUPTI/lib64", "../../extras/CUPTI/lib64", "lib64",
                                          "lib", "../cuda_cupti/lib"};
    void *library = NULL;
    for (size_t i = 0; root && *root && !library && i < COUNT_OF(folders); i++) {
        library = open_in(path_join(root, folders[i]).text, 0);
    }
    return library;
}

static int find_runtime_folder(struct dl_phdr_info *object, size_t size, void *folder)
{
    (void)size;
    const char *name = strstr(object->dlpi_name, "/libcudart.so");
    if (name) {
        snprintf(((struct path *)folder)->text, PATH_MAX, "%.*s", (int)(name - object->dlpi_name),
                 object->dlpi_name);
    }
    return name != NULL;
}

// Those most likely to match the program's own CUDA come first.
static void *open_library(void)
{
    void *library = open_in(NULL, RTLD_NOLOAD);
    struct path runtime = {""};
    if (!library && dl_iterate_phdr(find_runtime_folder, &runtime)) {
        library = open_in(runtime.text, 0);
        library = library ? library : open_under(path_join(runtime.text, "..").text);
    }
    library = library ? library : open_under(getenv("CUDA_HOME"));
    library = library ? library : open_under(getenv("CUDA_PATH"));
    library = library ? library : open_in(NULL, 0);
    library = library ? library : open_under("/usr/local/cuda");
    return library ? library : open_under("/opt/cuda");
}

wattif_status cupti_load(struct cupti *cupti, wattif_error *err)
{
    const struct {
        const char *name;
        void *slot;
        bool is_optional;
    } functions[] = {
        {"cuptiActivityRegisterCallbacks", &cupti->register_callbacks, false},
        {"cuptiActivityEnable", &cupti->enable, false},
        {"cuptiActivityDisable", &cupti->disable, false},
        {"cuptiActivityGetNextRecord", &cupti->next_record, false},
        {"cuptiActivityGetNumDroppedRecords", &cupti->count_dropped, false},
        {"cuptiActivityFlushAll", &cupti->flush_all, false},
        {"cuptiGetTimestamp", &cupti->timestamp, false},
        {"cuptiGetResultString", &cupti->describe, false},
        {"cuptiActivityEnableRuntimeApi", &cupti->enable_runtime_call, true},
        {"cuptiActivityEnableDriverApi", &cupti->enable_driver_call, true},
        {"cuptiSubscribe", &cupti->subscribe, true},
        {"cuptiEnableCallback", &cupti->enable_notice, true},
    };
    void *library = open_library();
    if (!library) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "libcupti was not found; set CUDA_HOME to a CUDA toolkit");
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!library_find(library, functions[i].name, functions[i].slot) &&
            !functions[i].is_optional) {
            return error_set(err, WATTIF_EUNAVAILABLE,
                             "libcupti lacks %s; set CUDA_HOME to a newer CUDA toolkit",
                             functions[i].name);
        }
    }
    return WATTIF_OK;
}
