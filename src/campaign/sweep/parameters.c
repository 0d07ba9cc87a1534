// SPDX-License-Identifier: BSD-3-Clause
// Reads parameters as single values, lists and ranges.
#include "campaign/sweep/parameters.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "campaign/sweep/plan.h"
#include "campaign/sweep/template.h"

enum { MOST_PARAMETERS = 20, MOST_NAME_BYTES = 64, MOST_VALUE_BYTES = 4000 };
enum { FROM, TO, FACTOR, STEP, RANGE_KEYS };

static wattif_status read_bounds(const struct entry *range, double numbers[RANGE_KEYS],
                                 wattif_error *err)
{
    static const char *const keys[RANGE_KEYS] = {"from", "to", "factor", "step"};
    const struct entry *given[RANGE_KEYS];
    wattif_status status = entry_sort(range, keys, RANGE_KEYS, given, err);
    for (size_t i = 0; status == WATTIF_OK && i < RANGE_KEYS; i++) {
        const char *text = NULL;
        status = entry_text(given[i], &text, err);
        numbers[i] = NAN;
        if (text && units_parse(text, UNIT_BYTES, &numbers[i], err) != WATTIF_OK) {
            status = entry_error(given[i], err,
                                 "%s takes a number such as 1000, 1e6 or 64KiB, not '%.80s'",
                                 keys[i], text);
        }
    }
    if (status == WATTIF_OK && (!given[FROM] || !given[TO] || (given[FACTOR] && given[STEP]))) {
        return entry_error(range, err, "a range needs from, to, and either factor or step");
    }
    return status;
}

static wattif_status read_range(const struct entry *range, json_t *values, wattif_error *err)
{
    double numbers[RANGE_KEYS];
    wattif_status status = read_bounds(range, numbers, err);
    if (status != WATTIF_OK) {
        return status;
    }
    double from = numbers[FROM];
    double factor = numbers[FACTOR];
    double step = isnan(numbers[STEP]) ? 1 : numbers[STEP];
    if (step == 0 || factor <= 0 || factor == 1 || (!isnan(factor) && from == 0)) {
        return entry_error(range, err,
                           "the range of %s never gets anywhere; a step cannot be 0, and a factor "
                           "must be above 0, not 1, and start from a number other than 0",
                           range->key);
    }
    double steps =
        isnan(factor) ? (numbers[TO] - from) / step : log(numbers[TO] / from) / log(factor);
    steps = floor(steps + 1e-9); // 0.1 to 0.3 by 0.1 includes its end
    if (isnan(steps) || steps < 0) {
        return entry_error(range, err, "the range of %s is empty: it leads away from %.15g",
                           range->key, numbers[TO]);
    }
    if (steps >= PLAN_MOST_RUNS) {
        return entry_error(range, err, "%s has %.15g values, and the limit is %s runs", range->key,
                           steps + 1, format_count(PLAN_MOST_RUNS).text);
    }
    for (int i = 0; i <= (int)steps; i++) {
        double value = isnan(factor) ? from + i * step : from * pow(factor, i);
        value = isnan(factor) && fabs(value) < 1e-9 * fabs(step) ? 0 : value;
        bool is_whole = value == floor(value) && fabs(value) < 1e19;
        struct label text = is_whole ? label_format("%.0f", value) : label_format("%.12g", value);
        if (json_array_append_new(values, json_string(text.text)) != 0) {
            return error_no_memory(err);
        }
    }
    return WATTIF_OK;
}

static wattif_status check_values(const struct entry *parameter, const json_t *values,
                                  wattif_error *err)
{
    if (json_array_size(values) == 0 || (parameter->text && !*parameter->text)) {
        return entry_error(parameter, err, "%s is empty; give it values, as in [1, 2, 4]",
                           parameter->key);
    }
    json_t *seen = json_object();
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(values); i++) {
        const char *text = text_at(values, i);
        if (strlen(text) > MOST_VALUE_BYTES) {
            status = entry_error(parameter, err, "a value is over %d bytes", MOST_VALUE_BYTES);
        } else if (json_object_get(seen, text)) {
            status = entry_error(parameter, err, "%s has '%.80s' twice; use repeat to run it again",
                                 parameter->key, text);
        }
        json_object_set_new(seen, text, json_true());
    }
    json_decref(seen);
    return status;
}

wattif_status parameters_read(const struct entry *section, json_t *parameters, wattif_error *err)
{
    if (section && (section->kind != ENTRY_MAPPING || section->children.count > MOST_PARAMETERS)) {
        return entry_error(section, err, "parameters takes up to %d lines such as 'ranks: [1, 2]'",
                           MOST_PARAMETERS);
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && section && i < section->children.count; i++) {
        const struct entry *parameter = &section->children.items[i];
        if (!is_identifier(parameter->key) || strlen(parameter->key) > MOST_NAME_BYTES) {
            return entry_error(
                parameter, err,
                "'%.80s' cannot name a parameter; use up to %d letters, digits and _",
                parameter->key, MOST_NAME_BYTES);
        }
        json_t *values = json_array();
        if (json_object_set_new(parameters, parameter->key, values) != 0) {
            return error_no_memory(err);
        }
        status = parameter->kind == ENTRY_MAPPING ? read_range(parameter, values, err)
                                                  : entry_texts(parameter, values, err);
        if (status == WATTIF_OK) {
            status = check_values(parameter, values, err);
        }
    }
    return status;
}

double parameters_combinations(const json_t *parameters)
{
    double count = 1;
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach((json_t *)parameters, name, values)
    {
        count *= (double)json_array_size(values);
    }
    return count;
}

json_t *parameters_combination(const json_t *parameters, size_t index)
{
    json_t *combination = json_object();
    size_t stride = (size_t)parameters_combinations(parameters);
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach((json_t *)parameters, name, values)
    {
        stride /= json_array_size(values);
        json_object_set(combination, name,
                        json_array_get(values, index / stride % json_array_size(values)));
    }
    return combination;
}
