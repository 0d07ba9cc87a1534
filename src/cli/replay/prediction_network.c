// SPDX-License-Identifier: BSD-3-Clause
// A replay's traffic matrices and link loads, as attachments for the report.
#include <stdlib.h>

#include "cli/replay/prediction.h"
#include "replay/link_map.h"
#include "replay/statistics.h"
#include "replay/traffic.h"
#include "store/run_json.h"

enum {
    MOST_JOBS = 64,
    MOST_MATRIX_CHARACTERS = 135000, // of all jobs
    NAMED_LINKS = 12,
    CANVAS = 10000,
    MILLION = 1000000,
};

// A list of counts in which -n stands for n more of the one before.
struct column {
    json_t *array;
    uint64_t last;
    json_int_t repeats;
};

static json_t *column_end(struct column *column)
{
    if (column->repeats > 0) {
        json_array_append_new(column->array, json_integer(-column->repeats));
    }
    column->repeats = 0;
    return column->array;
}

static void column_add(struct column *column, uint64_t count)
{
    if (column->array && count == column->last) {
        column->repeats++;
        return;
    }
    column->array = column->array ? column_end(column) : json_array();
    column->last = count;
    json_array_append_new(column->array, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

// Regular patterns repeat along the diagonals.
static json_t *diagonals_as_json(const struct traffic_matrix *matrix)
{
    struct column column = {0};
    for (uint32_t ahead = 0; ahead < matrix->blocks; ahead++) {
        for (uint32_t from = 0; from < matrix->blocks; from++) {
            column_add(&column,
                       matrix->bytes[from * matrix->blocks + (from + ahead) % matrix->blocks]);
        }
    }
    return column_end(&column);
}

static json_t *matrix_as_json(const char *name, const struct job_result *job, size_t characters)
{
    struct traffic_matrix matrix = job->traffic;
    size_t size = sizeof *matrix.bytes * matrix.blocks * matrix.blocks;
    if (!(matrix.bytes = malloc(size))) {
        return NULL;
    }
    memcpy(matrix.bytes, job->traffic.bytes, size);
    json_t *diagonals = diagonals_as_json(&matrix);
    while (json_array_size(diagonals) * sizeof "9223372036854775807" > characters &&
           json_dumpb(diagonals, NULL, 0, JSON_COMPACT) > characters) {
        json_decref(diagonals);
        traffic_matrix_halve(&matrix);
        diagonals = diagonals_as_json(&matrix);
    }
    free(matrix.bytes);
    return json_pack("{s:o, s:I, s:I, s:o}", "name", json_text(label_format("%s", name).text),
                     "ranks", (json_int_t)job->ranks, "block_ranks",
                     (json_int_t)1 << matrix.block_bits, "diagonal_bytes", diagonals);
}

static json_t *traffic_as_json(const struct prediction *prediction)
{
    const struct replay_request *request = prediction->request;
    size_t count = MIN(request->job_count, MOST_JOBS);
    json_t *jobs = json_array();
    for (size_t j = 0; j < count; j++) {
        json_array_append_new(jobs,
                              matrix_as_json(request->jobs[j]->name, &prediction->result->jobs[j],
                                             MOST_MATRIX_CHARACTERS / count));
    }
    return json_pack("{s:I, s:o}", "job_count", (json_int_t)request->job_count, "jobs", jobs);
}

static json_t *spot_as_json(struct spot spot, struct spot origin, double scale)
{
    return json_pack("[I, I]", (json_int_t)llround((spot.x - origin.x) * scale),
                     (json_int_t)llround((spot.y - origin.y) * scale));
}

// Each is its place, the name of its first switch, and how many it stands for.
static json_t *dots_as_json(const struct topology *topology, const struct drawing *drawing,
                            struct spot origin, double scale)
{
    uint32_t first[DRAWING_MOST_DOTS] = {0};
    uint32_t switches[DRAWING_MOST_DOTS] = {0};
    for (uint32_t id = topology->switches; id-- > 0;) {
        first[drawing->dot_of[id]] = id;
        switches[drawing->dot_of[id]]++;
    }
    json_t *dots = json_array();
    for (uint32_t i = 0; i < drawing->dot_count; i++) {
        json_t *dot = spot_as_json(drawing->dots[i], origin, scale);
        json_array_append_new(dot, json_text(topology->ops->name(topology, first[i]).text));
        json_array_append_new(dot, json_integer(switches[i]));
        json_array_append_new(dots, dot);
    }
    return dots;
}

static json_t *drawing_as_json(const struct topology *topology, const struct drawing *drawing)
{
    struct spot low;
    struct spot high;
    drawing_bounds(drawing, &low, &high);
    double extent = MAX(high.x - low.x, high.y - low.y);
    double scale = extent > 0 ? CANVAS / extent : 1;
    json_t *captions = json_array();
    for (uint32_t i = 0; i < drawing->caption_count; i++) {
        json_t *caption = spot_as_json(drawing->captions[i].spot, low, scale);
        json_array_append_new(caption, json_text(drawing->captions[i].text));
        json_array_append_new(captions, caption);
    }
    json_t *spokes = json_array();
    for (uint32_t i = 0; i < drawing->spoke_count; i++) {
        json_array_append_new(spokes, spot_as_json(drawing->spokes[i], (struct spot){0}, scale));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:b}", "size", spot_as_json(high, low, scale), "dots",
                     dots_as_json(topology, drawing, low, scale), "captions", captions, "spokes",
                     spokes, "bends_links", drawing->bends_links);
}

// Way after way, in which order neighbours are most alike. A load is in millionths of the busiest
// link's, so that a quiet network keeps its digits.
static json_t *bundles_as_json(const struct link_map *map, ps_t most_busy_ps)
{
    static const char *const keys[] = {"way", "skipped_dots", "links", "bytes", "busy_millionths"};
    struct column columns[COUNT_OF(keys)] = {0};
    for (uint32_t way = 0; way < map->ways; way++) {
        for (uint32_t dot = 0, next = 0; dot < map->drawing.dot_count; dot++) {
            const struct bundle *bundle = &map->bundles[dot * map->ways + way];
            if (bundle->links == 0) {
                continue;
            }
            double busy = MILLION * (double)bundle->most_busy_ps / (double)MAX(most_busy_ps, 1);
            uint64_t row[] = {way, dot - next, bundle->links, bundle->bytes,
                              busy > 0 ? (uint64_t)MAX(llround(busy), 1) : 0};
            for (size_t i = 0; i < COUNT_OF(keys); i++) {
                column_add(&columns[i], row[i]);
            }
            next = dot + 1;
        }
    }
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_object_set_new(object, keys[i],
                            columns[i].array ? column_end(&columns[i]) : json_array());
    }
    return object;
}

static json_t *kinds_as_json(const struct replay_result *result, const struct link_map *map)
{
    json_t *kinds = json_array();
    for (enum link_kind kind = LINK_NONE; kind < LINK_KINDS; kind++) {
        const struct link_census *census = &map->kinds[kind];
        if (census->links == 0) {
            continue;
        }
        struct column histogram = {0};
        for (size_t bin = 0; bin < LINK_MAP_BINS; bin++) {
            column_add(&histogram, census->histogram[bin]);
        }
        ps_t mean_ps = ps_round(census->busy_ps / census->links);
        json_array_append_new(
            kinds, json_pack("{s:s, s:I, s:I, s:f, s:f, s:o}", "kind", statistics_link_kinds[kind],
                             "links", (json_int_t)census->links, "bytes", (json_int_t)census->bytes,
                             "mean_busy_share", traffic_busy_share(result, mean_ps),
                             "most_busy_share", traffic_busy_share(result, census->most_busy_ps),
                             "histogram", column_end(&histogram)));
    }
    return kinds;
}

static json_t *links_as_json(const struct replay_result *result)
{
    const struct fabric *fabric = &result->fabric;
    uint32_t ports[NAMED_LINKS];
    size_t count = traffic_busiest(result, ports, COUNT_OF(ports));
    ps_t most_busy_ps = count ? fabric->ports[ports[0]].busy_ps : 0;
    struct link_map *map = link_map_create(fabric, most_busy_ps);
    if (!map) {
        return NULL;
    }
    json_t *object = json_pack(
        "{s:o, s:o, s:o, s:o}", "drawing", drawing_as_json(&fabric->topology, &map->drawing),
        "bundles", bundles_as_json(map, most_busy_ps), "kinds", kinds_as_json(result, map),
        "busiest", prediction_links_as_json(result, ports, count));
    link_map_destroy(map);
    return object;
}

void prediction_attach_network(const struct prediction *prediction, struct run *run)
{
    // Only the first process of several has the whole result, and only it stores runs.
    if (!prediction->request->team || prediction->request->team->rank == 0) {
        run_attach_json(run, "traffic", traffic_as_json(prediction));
        run_attach_json(run, "links", links_as_json(prediction->result));
    }
}
