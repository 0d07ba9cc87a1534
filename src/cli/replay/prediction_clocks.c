// SPDX-License-Identifier: BSD-3-Clause
// A clock plan as text and as JSON.
#include "cli/replay/prediction.h"

#include "network/machine_power.h"

enum { MOST_BANDS = 8, LISTED_LETTERS = 48 };

static double baseline_joules(const struct prediction *prediction)
{
    return joules_total(prediction->energy->plan.baseline);
}

double prediction_saving(const struct prediction *prediction)
{
    double before = baseline_joules(prediction);
    return before > 0 ? 1 - joules_total(prediction->energy->all) / before : 0;
}

static double slowdown_of(const struct prediction *prediction)
{
    double before = (double)prediction->energy->plan.baseline_ps;
    return before > 0 ? (double)joules_span_ps(prediction->request, prediction->result) / before - 1
                      : 0;
}

// The ranks whose clocks are above `floor` and at most `ceiling`.
struct band {
    double least_hertz;
    double most_hertz;
    size_t count;
    struct label ranks;
};

static struct band band_of(const struct replay_energy *energy, double floor, double ceiling)
{
    const double *hertz = energy->plan.rank_hertz;
    struct band band = {.least_hertz = INFINITY};
    for (size_t first = 0, end = 0; first < energy->rank_count; first = ++end) {
        for (; end < energy->rank_count && hertz[end] > floor && hertz[end] <= ceiling; end++) {
            band.least_hertz = fmin(band.least_hertz, hertz[end]);
            band.most_hertz = fmax(band.most_hertz, hertz[end]);
        }
        if (end > first && strlen(band.ranks.text) < LISTED_LETTERS) {
            label_append(&band.ranks, "%s%zu", band.count ? "," : "", first);
            if (end > first + 1) {
                label_append(&band.ranks, "-%zu", end - 1);
            }
        } else if (end > first && !text_ends_with(band.ranks.text, "...")) {
            label_append(&band.ranks, ",...");
        }
        band.count += end - first;
    }
    return band;
}

// The top clock has a row of its own, and the others share rows where they are many.
static void print_bands(const struct replay_energy *energy)
{
    struct band all = band_of(energy, 0, INFINITY);
    double width = (all.most_hertz - all.least_hertz) / (MOST_BANDS - 1);
    double top = all.most_hertz - 1;
    struct table table = {0};
    table_column(&table, 'l', "clock");
    table_column(&table, 'r', "ranks");
    table_column(&table, 'l', "which");
    for (int i = 0; i < MOST_BANDS; i++) {
        struct band band = band_of(energy, i + 1 < MOST_BANDS ? top - i * width : 0,
                                   i > 0 ? top - (i - 1) * width : INFINITY);
        if (band.count == 0) {
            continue;
        }
        struct label clocks = format_quantity(band.least_hertz, UNIT_HERTZ);
        if (band.most_hertz > band.least_hertz) {
            label_append(&clocks, " to %s", format_quantity(band.most_hertz, UNIT_HERTZ).text);
        }
        table_cell(&table, "%s", clocks.text);
        table_cell(&table, "%s", format_count(band.count).text);
        table_cell(&table, "%s", band.ranks.text);
    }
    table_print(&table);
}

void prediction_print_clocks(const struct prediction *prediction)
{
    const struct replay_energy *energy = prediction->energy;
    const struct clock_plan *plan = &energy->plan;
    if (!energy->plans_clocks) {
        putchar('\n');
        write_line(stdout, "The figures above are with the clocks of %s:", energy->clocks_path);
    } else if (band_of(energy, 0, machine_hertz(prediction->request->machine) - 1).count == 0) {
        printf(
            "\nClock plan: change nothing. No slower clocks were found that save energy and keep "
            "the time within %.0f%%.\n",
            100 * CLOCK_PLAN_TOLERANCE);
        return;
    } else {
        printf("\nClock plan: saves %.1f%% of %s, and changes the time of %s by %+.2f%%.\n"
               "It was found in %u replay%s, and the figures above are with it.\n",
               100 * prediction_saving(prediction),
               prediction_joules_text(baseline_joules(prediction)).text,
               format_seconds(ps_to_seconds(plan->baseline_ps)).text, 100 * slowdown_of(prediction),
               plan->replays, plural(plan->replays));
    }
    print_bands(energy);
}

json_t *prediction_clocks_as_json(const struct prediction *prediction)
{
    const struct replay_energy *energy = prediction->energy;
    json_t *hertz = json_array();
    for (size_t i = 0; i < energy->rank_count; i++) {
        json_array_append_new(hertz, json_quantity(energy->plan.rank_hertz[i]));
    }
    if (!energy->plans_clocks) {
        return json_pack("{s:o, s:o}", "file", json_text(energy->clocks_path), "hertz", hertz);
    }
    return json_pack("{s:f, s:f, s:f, s:f, s:I, s:o}", "baseline_seconds",
                     ps_to_seconds(energy->plan.baseline_ps), "baseline_joules",
                     baseline_joules(prediction), "saving_share", prediction_saving(prediction),
                     "slowdown_share", slowdown_of(prediction), "replays",
                     (json_int_t)energy->plan.replays, "hertz", hertz);
}
