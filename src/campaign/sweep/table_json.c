// SPDX-License-Identifier: BSD-3-Clause
// A sweep's final table as JSON.
#include "campaign/sweep/table_json.h"

#include <math.h>

// Sets `parameters`, and `host` if that is an axis.
static json_t *with_places(json_t *object, const struct sweep_table *table,
                           const struct sweep_row *row, size_t skipped)
{
    json_t *parameters = json_object();
    for (size_t i = 0; i < table->axes.count; i++) {
        const struct sweep_axis *axis = &table->axes.items[i];
        struct sweep_place place = row->places[i];
        if (i != skipped) {
            json_object_set_new(axis->is_host ? object : parameters, axis->name,
                                axis->is_numeric ? json_quantity(place.number)
                                                 : json_text(place.text));
        }
    }
    json_object_set_new(object, "parameters", parameters);
    return object;
}

static json_t *row_as_json(const struct sweep_table *table, const struct sweep_row *row)
{
    json_t *energy = isnan(row->joules)
                         ? json_null()
                         : json_pack("{s:f, s:s, s:o, s:b}", "value", row->joules, "source",
                                     source_names[row->energy_source], "covers",
                                     json_text(row->covers), "shared", row->is_energy_shared);
    json_t *object = json_pack(
        "{s:I, s:o, s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "runs", (json_int_t)row->numbers.count,
        "median", json_number_or_null(row->median.middle), "low",
        json_number_or_null(row->median.low), "high", json_number_or_null(row->median.high),
        "confidence", json_number_or_null(row->confidence), "source", source_names[row->source],
        "energy_joules", energy, "speedup", json_number_or_null(row->speedup), "efficiency",
        json_number_or_null(row->efficiency));
    return with_places(object, table, row, SIZE_MAX);
}

static json_t *formula_as_json(const struct law *law, const char *x)
{
    json_t *terms = json_array();
    for (size_t i = 0; i < law->term_count; i++) {
        struct term term = law->terms[i];
        json_array_append_new(terms,
                              json_pack("{s:o, s:o, s:i}", "coefficient",
                                        json_number_or_null(term.coefficient), "exponent",
                                        json_quantity((double)term.numerator / term.denominator),
                                        "log_exponent", term.logs));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "law", json_text(law_text(law, x).text), "shape",
                     json_text(law_shape(law, x).text), "terms", terms, "error_share",
                     json_number_or_null(law->error_share));
}

static json_t *law_as_json(const struct sweep_table *table, const struct sweep_law *law)
{
    const char *x = table->axes.items[law->axis].name;
    const struct law *rival = &law->scaling.rival;
    json_t *object = law->is_fitted
                         ? formula_as_json(&law->scaling.best, x)
                         : json_pack("{s:n, s:s}", "law", "reason", sweep_why_unfitted(law).text);
    json_object_set_new(object, "rival",
                        law->is_fitted && rival->term_count ? formula_as_json(rival, x)
                                                            : json_null());
    json_object_set_new(object, "parameter", json_text(x));
    json_object_set_new(object, "points", json_integer((json_int_t)law->point_count));
    return with_places(object, table, &table->rows.items[law->row], law->axis);
}

bool sweep_table_to_json(const struct sweep_table *table, json_t *object)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < table->rows.count; i++) {
        json_array_append_new(rows, row_as_json(table, &table->rows.items[i]));
    }
    json_t *laws = json_array();
    for (size_t i = 0; i < table->laws.count; i++) {
        json_array_append_new(laws, law_as_json(table, &table->laws.items[i]));
    }
    json_t *keys = json_pack("{s:o, s:o, s:o, s:o}", "metric", json_text(table->metric), "workers",
                             table->workers ? json_text(table->workers->name) : json_null(),
                             "results", rows, "laws", laws);
    return json_object_update_new(object, keys) == 0;
}
