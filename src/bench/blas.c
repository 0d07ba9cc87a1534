// SPDX-License-Identifier: BSD-3-Clause
// Finds cblas_dgemm at run time.
#include "bench/blas.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

// From the CBLAS standard.
enum { COLUMN_MAJOR = 102, AS_IT_IS = 111, TRANSPOSED = 112 };
static void (*dgemm)(int layout, int form_a, int form_b, int m, int n, int k, double alpha,
                     const double *a, int stride_a, const double *b, int stride_b, double beta,
                     double *c, int stride_c);

void blas_default_to_one_thread(void)
{
    // A library's own variable, such as OPENBLAS_NUM_THREADS, wins over this one, which all obey.
    const char *threads = getenv("OMP_NUM_THREADS");
    if (!threads || !*threads) {
        setenv("OMP_NUM_THREADS", "1", 1);
    }
}

static bool try_library(const char *name, struct path *path)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
    void *symbol = library ? dlsym(library, "cblas_dgemm") : NULL;
    Dl_info found;
    if (!symbol || !dladdr(symbol, &found)) {
        return false;
    }
    memcpy(&dgemm, &symbol, sizeof dgemm);
    if (!realpath(found.dli_fname, path->text)) {
        *path = path_join("", found.dli_fname);
    }
    return true;
}

wattif_status blas_load(struct path *path, wattif_error *err)
{
    static const char *const names[] = {"libopenblas.so.0", "libflexiblas.so.3", "libmkl_rt.so",
                                        "libblis.so.4",     "libcblas.so.3",     "libblas.so.3"};
    const char *chosen = getenv("WATTIF_BLAS");
    if (chosen && *chosen) {
        return try_library(chosen, path)
                   ? WATTIF_OK
                   : error_set(err, WATTIF_EINPUT,
                               "WATTIF_BLAS must name a shared library with cblas_dgemm: %s",
                               dlerror());
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (try_library(names[i], path)) {
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "matmul needs a CBLAS library; install OpenBLAS (libopenblas0 or openblas), "
                     "load its module, or set WATTIF_BLAS to a library's path");
}

void blas_multiply_add(int rows, int columns, int depth, const double *a, const double *b,
                       double *c)
{
    if (rows > 0 && columns > 0) {
        dgemm(COLUMN_MAJOR, AS_IT_IS, TRANSPOSED, rows, columns, depth, 1, a, rows, b, columns, 1,
              c, rows);
    }
}
