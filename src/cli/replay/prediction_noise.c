// SPDX-License-Identifier: BSD-3-Clause
// What noise adds to a prediction, as text, as JSON and in a run.
#include "cli/replay/prediction.h"

#include "noise/pattern.h"

static double deviation_of(const struct noise_effect *effect)
{
    return sqrt(moments_variance(effect->slowdown));
}

void prediction_print_noise(const struct prediction *prediction)
{
    const struct replay_noise *noise = prediction->noise;
    write_line(stdout, "Noise    %s", noise->name);
    printf("         takes %.3g%% of a core, %.4g times a second; times are means of %u seed%s\n",
           100 * interruptions_share(&noise->interruptions),
           interruptions_per_second(&noise->interruptions), noise->seeds, plural(noise->seeds));
}

void prediction_add_noise_columns(struct table *table)
{
    table_column(table, 'r', "quiet");
    table_column(table, 'r', "noise slowdown");
}

void prediction_add_noise_cells(const struct prediction *prediction, size_t j, struct table *table)
{
    const struct noise_effect *effect = &prediction->effects[j];
    struct label slowdown = label_format("%.3fx", effect->slowdown.mean);
    if (effect->slowdown.count > 1) {
        label_append(&slowdown, " (%.3f to %.3f)", effect->least_slowdown, effect->most_slowdown);
    }
    table_cell(table, "%s", format_seconds(ps_to_seconds(effect->quiet_ps)).text);
    table_cell(table, "%s", slowdown.text);
}

void prediction_add_noise_json(const struct prediction *prediction, json_t *object)
{
    const struct replay_noise *noise = prediction->noise;
    json_object_set_new(object, "noise",
                        json_pack("{s:o, s:I, s:f, s:f}", "name", json_text(noise->name), "seeds",
                                  (json_int_t)noise->seeds, "interrupted_share",
                                  interruptions_share(&noise->interruptions),
                                  "interruptions_per_cpu_second",
                                  interruptions_per_second(&noise->interruptions)));
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        const struct noise_effect *effect = &prediction->effects[j];
        json_t *job = json_array_get(json_object_get(object, "jobs"), j);
        bool is_background = prediction->request->jobs[j]->is_background;
        json_object_set_new(job, "quiet_seconds",
                            is_background ? json_null()
                                          : json_real(ps_to_seconds(effect->quiet_ps)));
        json_object_set_new(
            job, "noise_slowdown",
            is_background ? json_null()
                          : json_pack("{s:f, s:o, s:f, s:f}", "mean", effect->slowdown.mean,
                                      "deviation", json_number_or_null(deviation_of(effect)), "min",
                                      effect->least_slowdown, "max", effect->most_slowdown));
    }
}

void prediction_add_noise_values(const struct prediction *prediction, size_t j, struct scope scope,
                                 struct run *run)
{
    const struct noise_effect *effect = &prediction->effects[j];
    const struct {
        const char *name;
        double number;
    } values[] = {
        {"quiet_seconds", ps_to_seconds(effect->quiet_ps)},
        {"noise_slowdown", effect->slowdown.mean},
        {"noise_slowdown_deviation", deviation_of(effect)},
        {"min_noise_slowdown", effect->least_slowdown},
        {"max_noise_slowdown", effect->most_slowdown},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (isnan(values[i].number)) {
            run_unavailable(run, scope, values[i].name, "there was only one seed");
        } else {
            prediction_put(run, scope, values[i].name, values[i].number);
        }
    }
    run_set_pair(run, &run->tags, NOISE_TAG, prediction->noise->name);
}
