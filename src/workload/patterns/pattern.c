// SPDX-License-Identifier: BSD-3-Clause
// The registry of patterns, their options, and the workload that repeats a kind's iteration.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/options.h"
#include "workload/patterns/steps.h"

const struct pattern_kind *const pattern_kinds[] = {
#define PATTERN(name) &(name),
#include "workload/patterns/patterns.def"
#undef PATTERN
};
const size_t pattern_kind_count = COUNT_OF(pattern_kinds);

#define COMMON_KEYS "ranks bytes iterations compute imbalance seed background"
#define AT(field) offsetof(struct pattern_options, field)

static const struct setting rows[] = {
    {"ranks", SETTING_COUNT, UNIT_NONE, AT(ranks), "auto", 1, WORKLOAD_MOST_RANKS,
     .help = "Ranks of the job; needed unless dims is given"},
    {"bytes", SETTING_QUANTITY, UNIT_BYTES, AT(bytes), "64KiB", 0, WORKLOAD_MOST_BYTES,
     .help = "Size of each message"},
    {"iterations", SETTING_COUNT, UNIT_NONE, AT(iterations), "1", 1, 1e9,
     .help = "Times that the pattern repeats"},
    {"compute", SETTING_QUANTITY, UNIT_SECONDS, AT(compute_s), "0", 0, 86400,
     .help = "Computing in each iteration"},
    {"imbalance", SETTING_QUANTITY, UNIT_SHARE, AT(imbalance), "0", 0, 100,
     .help = "Each computing step is longer by a random share, up to this"},
    {"seed", SETTING_COUNT, UNIT_NONE, AT(seed), "1", 0, UINT32_MAX,
     .help = "Seed of the imbalance and of a permutation"},
    {"background", SETTING_SWITCH, UNIT_NONE, AT(background), "no",
     .help = "Repeat until the other jobs have ended"},
    {"dims", SETTING_LIST, UNIT_NONE, AT(dims), "auto", 1, WORKLOAD_MOST_RANKS,
     .help = "Halo, sweep: the grid, such as 8x8x8; auto is the most even one"},
    {"shuffle", SETTING_COUNT, UNIT_NONE, AT(shuffle), "0", 0, UINT32_MAX,
     .help = "Halo: a seed that deals the ranks over the grid at random; 0 keeps their order"},
    {"turn", SETTING_COUNT, UNIT_NONE, AT(turn), "0", 0, 1e9,
     .help = "Sweep: start from the next corner after this many iterations; 0 is never"},
    {"algorithm", SETTING_CHOICE, UNIT_NONE, AT(algorithm), "machine",
     .choices = "machine|linear|pairwise",
     .help = "Alltoall: the machine's collective, linear (all at once) or pairwise"},
    {"root", SETTING_COUNT, UNIT_NONE, AT(root), "0", 0, WORKLOAD_MOST_RANKS - 1,
     .help = "Incast: the rank that receives"},
};
const struct settings pattern_settings = {rows, COUNT_OF(rows)};

static bool is_special_root(const struct pattern *pattern, uint32_t rank)
{
    return pattern->root_steps > 0 && rank == pattern->options.root;
}

// A position has the iteration in its upper half and the step in its lower.
static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    const struct pattern *pattern = (const struct pattern *)workload;
    struct pattern_moment at = {rank, (uint32_t)(*position >> 32), (uint32_t)*position};
    if (at.iteration == pattern->options.iterations && !workload->is_background) {
        return (struct op){.kind = OP_END};
    }
    uint32_t steps = is_special_root(pattern, rank) ? pattern->root_steps : pattern->steps;
    *position = at.step + 1 < steps ? *position + 1 : (uint64_t)(at.iteration + 1) << 32;
    return pattern->kind->op(pattern, at);
}

static bool collective(struct workload *workload, const struct op *op, struct collective_part *out)
{
    out->call = (struct collective_call){
        .kind = (enum collective_kind)op->collective.detail[0],
        .size = workload->ranks,
        .rank = op->collective.member,
        .block_bytes = ((const struct pattern *)workload)->bytes,
    };
    out->members = NULL;
    out->instance = (uint32_t)op->collective.detail[1];
    out->is_listed = false;
    return true;
}

static uint32_t request_slots(const struct workload *workload, uint32_t rank)
{
    const struct pattern *pattern = (const struct pattern *)workload;
    return is_special_root(pattern, rank) ? pattern->root_requests : pattern->requests;
}

static const char *name(const struct workload *workload, uint16_t call)
{
    static const char *const names[] = {
        [CALL_IRECV] = "MPI_Irecv",         [CALL_ISEND] = "MPI_Isend",
        [CALL_WAIT] = "MPI_Waitall",        [CALL_ALLTOALL] = "MPI_Alltoall",
        [CALL_ALLREDUCE] = "MPI_Allreduce", [CALL_BARRIER] = "MPI_Barrier",
    };
    (void)workload;
    return names[call];
}

static wattif_status check(const struct workload *workload, wattif_error *err)
{
    (void)workload;
    (void)err;
    return WATTIF_OK;
}

static void destroy(struct workload *workload)
{
    free(workload->name);
    free(workload);
}

static const struct workload_ops pattern_ops = {
    .next = next,
    .collective = collective,
    .request_slots = request_slots,
    .name = name,
    .check = check,
    .destroy = destroy,
};

// Falling lengths, of at most `longest`, whose product is `cells` and whose first is least.
static bool factorise(uint32_t cells, uint32_t dimensions, uint32_t longest, uint32_t *lengths)
{
    if (dimensions == 1) {
        lengths[0] = cells;
        return cells <= longest;
    }
    for (uint32_t length = 1; length <= MIN(cells, longest); length++) {
        if (cells % length == 0 && factorise(cells / length, dimensions - 1, length, lengths + 1)) {
            lengths[0] = length;
            return true;
        }
    }
    return false;
}

static wattif_status make_grid(struct pattern *pattern, wattif_error *err)
{
    struct pattern_options *options = &pattern->options;
    uint32_t dimensions = pattern->kind->dimensions;
    if (options->dims.count == 0) {
        factorise(options->ranks, dimensions, options->ranks, options->dims.items);
    } else if (options->dims.count != dimensions) {
        return error_set(err, WATTIF_EINPUT, "dims needs %u lengths, and has %u", dimensions,
                         options->dims.count);
    }
    uint64_t cells = 1;
    for (uint32_t d = 0; d < dimensions; d++) {
        pattern->workload.grid[d] = options->dims.items[d];
        pattern->strides[d] = (uint32_t)cells;
        cells *= options->dims.items[d];
        if (cells > WORKLOAD_MOST_RANKS) {
            return error_set(err, WATTIF_EINPUT, "dims makes more than the limit of %s ranks",
                             format_count(WORKLOAD_MOST_RANKS).text);
        }
    }
    if (options->ranks != 0 && options->ranks != cells) {
        return error_set(err, WATTIF_EINPUT, "dims makes %u ranks, but ranks is %u; give only one",
                         (uint32_t)cells, options->ranks);
    }
    options->ranks = (uint32_t)cells;
    return WATTIF_OK;
}

static const struct pattern_kind *find_kind(const char *word)
{
    for (size_t i = 0; i < pattern_kind_count; i++) {
        if (strcmp(options_name(word).text, pattern_kinds[i]->name) == 0) {
            return pattern_kinds[i];
        }
    }
    return NULL;
}

bool pattern_is_meant(const char *word)
{
    bool has_options = word[strcspn(word, ":/")] == ':' && strchr(word, '=');
    return (has_options || find_kind(word)) && access(word, F_OK) != 0;
}

static wattif_status refuse_name(const char *word, wattif_error *err)
{
    error_format(err, "there is no file '%.100s', and no pattern '%.40s'; there are:", word,
                 options_name(word).text);
    for (size_t i = 0; i < pattern_kind_count; i++) {
        error_append(err, "%s %s", i ? "," : "", pattern_kinds[i]->name);
    }
    return WATTIF_EINPUT;
}

static wattif_status configure(struct pattern *pattern, const char *word, wattif_error *err)
{
    const struct pattern_kind *kind = pattern->kind;
    struct pattern_options *options = &pattern->options;
    wattif_status status = options_parse(
        &pattern_settings, label_format(COMMON_KEYS " %s", kind->keys).text, word, options, err);
    if (status == WATTIF_OK && options->ranks == 0 && options->dims.count == 0) {
        return error_set(err, WATTIF_EINPUT, "a pattern needs its size, as in %s:ranks=64",
                         kind->name);
    }
    if (status == WATTIF_OK && kind->dimensions > 0) {
        status = make_grid(pattern, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    pattern->bytes = (uint64_t)round(options->bytes);
    pattern->compute_ps = ps_from_seconds(options->compute_s);
    if (options->background && (options->ranks < 2 || pattern->bytes == 0)) {
        return error_set(err, WATTIF_EINPUT,
                         "background traffic needs at least 2 ranks and 1 byte in a message");
    }
    pattern->workload.ranks = options->ranks;
    pattern->workload.is_background = options->background;
    return kind->prepare(pattern, err);
}

wattif_status pattern_create(const char *word, struct workload **out, wattif_error *err)
{
    const struct pattern_kind *kind = find_kind(word);
    if (!kind) {
        return refuse_name(word, err);
    }
    struct pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern) {
        return error_no_memory(err);
    }
    struct workload *workload = &pattern->workload;
    *workload = (struct workload){.ops = &pattern_ops, .recorded_seconds = NAN};
    pattern->kind = kind;
    wattif_status status = configure(pattern, word, err);
    if (status == WATTIF_OK && !(workload->name = strdup(kind->name))) {
        status = error_no_memory(err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%.100s: ", word);
        destroy(workload);
        return status;
    }
    uint64_t steps = (uint64_t)pattern->steps * workload->ranks + pattern->root_steps;
    workload->operations = workload->is_background ? 0 : steps * pattern->options.iterations;
    *out = workload;
    return WATTIF_OK;
}
