// SPDX-License-Identifier: BSD-3-Clause
// A campaign's runs by combination of parameters: medians, speed-up and scaling laws.
#include "analyse/sweep_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/metrics.h"
#include "base/units.h"

// The most that five runs can give is 93.75%.
static const double LEAST_CONFIDENCE = 0.9;

void sweep_table_add_axis(struct sweep_table *table, const char *name, bool is_host)
{
    struct sweep_axis axis = {name, is_host, .is_numeric = !is_host, .equals_ranks = !is_host};
    table->is_out_of_memory |= !ARRAY_PUSH(table->axes, axis);
}

// A clock is put in order by its size, but is no number to a law: 800MHz comes before 2GHz.
static struct sweep_place place_of(const char *text, bool *is_numeric)
{
    static const enum unit units[] = {UNIT_NONE, UNIT_BYTES, UNIT_SECONDS, UNIT_BYTES_PER_S,
                                      UNIT_HERTZ};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double number = NAN;
        wattif_error ignored;
        if (units_parse(text, units[i], &number, &ignored) == WATTIF_OK && isfinite(number)) {
            *is_numeric &= units[i] != UNIT_HERTZ;
            return (struct sweep_place){text, number};
        }
    }
    *is_numeric = false;
    return (struct sweep_place){text, NAN};
}

// Numbers by their size, and then words.
static int order_of_places(struct sweep_place a, struct sweep_place b)
{
    int order = (isnan(a.number) != 0) - (isnan(b.number) != 0);
    order = order ? order : (a.number > b.number) - (a.number < b.number);
    return order ? order : strverscmp(a.text, b.text);
}

static int order_without(const struct sweep_table *table, size_t skipped,
                         const struct sweep_place *a, const struct sweep_place *b)
{
    int order = 0;
    for (size_t i = 0; order == 0 && i < table->axes.count; i++) {
        order = i == skipped ? 0 : order_of_places(a[i], b[i]);
    }
    return order;
}

// Takes `places`. The rows stay sorted.
static struct sweep_row *row_at(struct sweep_table *table, struct sweep_place *places,
                                const char *covers)
{
    size_t low = 0;
    for (size_t high = table->rows.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = order_without(table, SIZE_MAX, places, table->rows.items[middle].places);
        if (order == 0) {
            free(places);
            return &table->rows.items[middle];
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    if (!ARRAY_RESERVE(table->rows, table->rows.count + 1)) {
        free(places);
        return NULL;
    }
    struct sweep_row *row = &table->rows.items[low];
    memmove(row + 1, row, (table->rows.count++ - low) * sizeof *row);
    *row =
        (struct sweep_row){.places = places, .covers = covers, .speedup = NAN, .efficiency = NAN};
    return row;
}

static struct sweep_place *places_of(struct sweep_table *table, const struct run *run)
{
    struct sweep_place *places = calloc(table->axes.count + 1, sizeof *places);
    for (size_t i = 0; places && i < table->axes.count; i++) {
        struct sweep_axis *axis = &table->axes.items[i];
        const char *text = axis->is_host ? run->host : pairs_find(&run->parameters, axis->name);
        text = text ? text : pairs_find(&run->tags, axis->name); // as the noise is
        text = run_text(&table->texts, text ? text : "");
        places[i] = place_of(text, &axis->is_numeric);
        axis->equals_ranks &= places[i].number == run_number(run, WHOLE_RUN, "ranks");
        axis->varies |= table->rows.count > 0 && text != table->rows.items[0].places[i].text;
    }
    return places;
}

void sweep_table_add_run(struct sweep_table *table, const struct run *run)
{
    const struct value *value = run_find(run, WHOLE_RUN, table->metric);
    const char *covers = run_text(&table->texts, metric_covers(run, "energy_joules"));
    if (!value || isnan(value->number) || (table->covers && table->covers != covers)) {
        table->runs_without_metric++;
        return;
    }
    table->covers = metric_is_metered(table->metric) ? covers : NULL;
    struct sweep_place *places = places_of(table, run);
    struct sweep_row *row = places ? row_at(table, places, covers) : NULL;
    if (!row || !ARRAY_PUSH(row->numbers, value->number)) {
        table->is_out_of_memory = true;
        return;
    }
    row->source = MAX(row->source, value->source);
    const struct value *energy = run_find(run, WHOLE_RUN, "energy_joules");
    if (energy && !isnan(energy->number)) {
        row->covers = row->energies.count == 0 || row->covers == covers ? covers : NULL;
        row->energy_source = MAX(row->energy_source, energy->source);
        row->is_energy_shared |= run_fact(run, "", FACT_SHARED) != NULL;
        table->is_out_of_memory |= !ARRAY_PUSH(row->energies, energy->number);
    }
}

static const struct sweep_axis *find_workers(const struct sweep_table *table)
{
    static const char *const names[] = {"ranks",   "np",        "nodes",          "threads",
                                        "procs",   "processes", "tasks",          "ntasks",
                                        "workers", "cores",     "omp_num_threads"};
    const struct sweep_axis *named = NULL;
    for (size_t i = 0; metric_is_speed(table->metric) && i < table->axes.count; i++) {
        const struct sweep_axis *axis = &table->axes.items[i];
        if (axis->varies && axis->equals_ranks) {
            return axis;
        }
        for (size_t n = 0; !named && axis->varies && axis->is_numeric && n < COUNT_OF(names); n++) {
            named = strcasecmp(axis->name, names[n]) == 0 ? axis : NULL;
        }
    }
    return named;
}

// The rows that differ only on one axis, in its order.
struct line {
    struct sweep_table *table;
    size_t axis;
    struct sweep_row **rows;
    size_t count;
};

static void add_speedups(struct line line)
{
    const struct sweep_row *base = line.rows[0];
    double least = base->places[line.axis].number;
    for (size_t i = 0; least > 0 && base->median.middle > 0 && i < line.count; i++) {
        struct sweep_row *row = line.rows[i];
        double ratio = row->median.middle > 0 ? row->median.middle / base->median.middle : NAN;
        row->speedup = metric_is_better_higher(line.table->metric) ? ratio : 1 / ratio;
        row->efficiency = row->speedup * least / row->places[line.axis].number;
    }
}

// The relative standard error of a median. The middle row's, so that one stray run does not count.
static double noise_of(struct line line, double *work)
{
    size_t count = 0;
    for (size_t i = 0; i < line.count; i++) {
        const struct sweep_row *row = line.rows[i];
        struct moments moments = {0};
        for (size_t r = 0; r < row->numbers.count; r++) {
            moments_add(&moments, row->numbers.items[r] / row->median.middle);
        }
        work[count] = sqrt(M_PI_2 * moments_variance(moments) / (double)moments.count);
        count += isfinite(work[count]) != 0;
    }
    return median_of(work, count);
}

static bool add_law(struct line line)
{
    struct scaling_point *points = calloc(line.count, sizeof *points);
    double *work = calloc(line.count, sizeof *work);
    bool ok = points && work;
    if (ok) {
        struct sweep_law law = {.axis = line.axis,
                                .row = (size_t)(line.rows[0] - line.table->rows.items)};
        for (size_t i = 0; i < line.count; i++) {
            double x = line.rows[i]->places[line.axis].number;
            // 1000 and 1e3 are one point.
            if (i == 0 || x != points[law.point_count - 1].x) {
                points[law.point_count++] = (struct scaling_point){x, line.rows[i]->median.middle};
            }
        }
        law.is_fitted = scaling_fit(points, law.point_count, noise_of(line, work), &law.scaling);
        ok = ARRAY_PUSH(line.table->laws, law);
    }
    free(points);
    free(work);
    return ok;
}

static int by_line(const void *a, const void *b, void *context)
{
    const struct line *line = context;
    const struct sweep_place *x = (*(struct sweep_row *const *)a)->places;
    const struct sweep_place *y = (*(struct sweep_row *const *)b)->places;
    int order = order_without(line->table, line->axis, x, y);
    return order ? order : order_of_places(x[line->axis], y[line->axis]);
}

static bool follow_axis(struct sweep_table *table, size_t axis)
{
    size_t count = table->rows.count;
    struct sweep_row **rows = calloc(count + 1, sizeof *rows);
    if (!rows) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        rows[i] = &table->rows.items[i];
    }
    struct line line = {.table = table, .axis = axis};
    qsort_r(rows, count, sizeof *rows, by_line, &line);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += line.count) {
        line.rows = &rows[first];
        line.count = 1;
        while (first + line.count < count && order_without(table, axis, rows[first]->places,
                                                           line.rows[line.count]->places) == 0) {
            line.count++;
        }
        if (table->workers == &table->axes.items[axis]) {
            add_speedups(line);
        }
        ok = add_law(line);
    }
    free(rows);
    return ok;
}

bool sweep_table_finish(struct sweep_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        struct sweep_row *row = &table->rows.items[i];
        row->confidence = LEAST_CONFIDENCE;
        row->median = median_interval(row->numbers.items, row->numbers.count, &row->confidence);
        row->joules = row->covers ? median_of(row->energies.items, row->energies.count) : NAN;
    }
    table->workers = find_workers(table);
    bool ok = !table->is_out_of_memory && !table->texts.is_out_of_memory;
    for (size_t i = 0; ok && i < table->axes.count; i++) {
        ok = !table->axes.items[i].is_numeric || !table->axes.items[i].varies ||
             follow_axis(table, i);
    }
    return ok;
}

struct label sweep_why_unfitted(const struct sweep_law *law)
{
    return law->point_count < SCALING_LEAST_POINTS
               ? label_format("too few points: a law needs %d values, and there %s %zu",
                              SCALING_LEAST_POINTS, law->point_count == 1 ? "is" : "are",
                              law->point_count)
               : label_format("a law needs values and medians above 0");
}

void sweep_table_clear(struct sweep_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        free(table->rows.items[i].places);
        free(table->rows.items[i].numbers.items);
        free(table->rows.items[i].energies.items);
    }
    free(table->axes.items);
    free(table->rows.items);
    free(table->laws.items);
    run_clear(&table->texts);
    *table = (struct sweep_table){0};
}
