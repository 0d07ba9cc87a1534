// SPDX-License-Identifier: BSD-3-Clause
// The table of benchmarks.
#include "bench/catalogue.h"

#include <math.h>
#include <strings.h>

#define GIB (UINT64_C(1) << 30)

const struct benchmark benchmarks[BENCHMARKS] = {
    [BENCH_MATMUL] = {"matmul", "Multiply dense matrices on a grid of ranks", "the matrices' order",
                      UNIT_NONE, 1, 1000000, METRIC_FLOPS, NULL},
    [BENCH_SORT] = {"sort", "Sort 32-bit keys with a bitonic network", "the keys of all ranks",
                    UNIT_NONE, 1, UINT64_C(1000000000000000), METRIC_KEYS, NULL},
    [BENCH_STREAM] = {"stream", "Measure the bandwidth of memory", "each of a rank's three arrays",
                      UNIT_BYTES, 8, 1024 * GIB, METRIC_BANDWIDTH, "kernel"},
    [BENCH_PINGPONG] = {"pingpong", "Time messages between two ranks", "the largest message",
                        UNIT_BYTES, 1, GIB, METRIC_SENT, "message/bytes"},
    [BENCH_COLLECTIVES] = {"collectives", "Time five collective operations",
                           "the largest block of one rank", UNIT_BYTES, 8, GIB, NULL,
                           "operation/bytes"},
    [BENCH_LINKS] = {"links", "Test pairs of nodes and name the slow ones",
                     "the message for bandwidth", UNIT_BYTES, 1, GIB, METRIC_SENT, "links of"},
};

wattif_status benchmark_find(const char *name, const struct benchmark **out, wattif_error *err)
{
    struct suggestion suggestion = {.word = name};
    struct label known = {0};
    for (size_t i = 0; i < BENCHMARKS; i++) {
        if (strcasecmp(name, benchmarks[i].name) == 0) {
            *out = &benchmarks[i];
            return WATTIF_OK;
        }
        suggestion_offer(&suggestion, benchmarks[i].name);
        label_append(&known, "%s%s", i ? ", " : "", benchmarks[i].name);
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "there is no benchmark '%.60s'; did you mean '%s'?",
                         name, suggestion.best);
    }
    return error_set(err, WATTIF_EINPUT, "there is no benchmark '%.60s'; choose one of %s", name,
                     known.text);
}

static struct label format_size(const struct benchmark *benchmark, uint64_t size)
{
    return benchmark->size_unit == UNIT_BYTES ? format_bytes((double)size) : format_count(size);
}

wattif_status benchmark_read_size(const struct benchmark *benchmark, const char *text,
                                  uint64_t *size, wattif_error *err)
{
    double number = 0;
    wattif_status status = units_parse(text, benchmark->size_unit, &number, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "--size: ");
        return status;
    }
    if (!(number >= (double)benchmark->least_size && number <= (double)benchmark->most_size) ||
        (benchmark->size_unit == UNIT_NONE && number != floor(number))) {
        return error_set(err, WATTIF_EINPUT,
                         "--size of %s is %s, a whole number from %s to %s, not '%.60s'",
                         benchmark->name, benchmark->size_means,
                         format_size(benchmark, benchmark->least_size).text,
                         format_size(benchmark, benchmark->most_size).text, text);
    }
    *size = (uint64_t)round(number);
    return WATTIF_OK;
}
