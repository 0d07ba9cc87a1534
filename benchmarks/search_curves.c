// SPDX-License-Identifier: BSD-3-Clause
// search_curves FILE...: runs the tuner's search on recorded curves of time and energy, and says
// how much of the best possible saving it finds.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/search_choice.h"
#include "base/array.h"
#include "base/random.h"

enum { MOST_CURVES = 1024, MOST_POINTS = 128, MOST_RUNS = 64, PROBES = 5, NOISY_SEARCHES = 10 };

struct recording {
    char name[256];
    bool is_bench;
    size_t count;
    double values[MOST_POINTS];
    double seconds[MOST_POINTS];
    double joules[MOST_POINTS];
};

static struct recording recordings[MOST_CURVES];
static size_t recording_count;

// Rows are workload,variant,device,knob,setting,seconds,joules,bench.
static bool add_row(char *line)
{
    char *numbers = line;
    for (int field = 0; field < 4 && numbers; field++) {
        numbers = strchr(numbers + 1, ',');
    }
    if (!numbers || recording_count == MOST_CURVES) {
        return false;
    }
    *numbers = '\0';
    recording_count += !recording_count || strcmp(recordings[recording_count - 1].name, line) != 0;
    struct recording *curve = &recordings[recording_count - 1];
    snprintf(curve->name, sizeof curve->name, "%s", line);
    curve->values[curve->count] = strtod(numbers + 1, &numbers);
    curve->seconds[curve->count] = strtod(numbers + 1, &numbers);
    curve->joules[curve->count] = strtod(numbers + 1, &numbers);
    curve->is_bench = numbers[1] == '1';
    return ++curve->count < MOST_POINTS;
}

static bool read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char line[256];
    bool is_good = file && fgets(line, sizeof line, file);
    while (is_good && fgets(line, sizeof line, file)) {
        is_good = add_row(line);
    }
    return file && fclose(file) == 0 && is_good;
}

struct contest {
    const char *name;
    double budget;
    double pass;
    double stretch;
    double noise;
    enum search_goal goal;
    bool takes_all;
    bool runs_once; // each setting, the baseline too; the spread is then given
};

static double jitter(const struct contest *contest, struct random *random)
{
    double radius = sqrt(-2 * log((double)((random_next(random) >> 11) + 1) * 0x1p-53));
    return 1 + contest->noise * radius * cos((double)random_next(random) * 0x1p-63 * M_PI);
}

static struct search_run measure(const struct contest *contest, const struct recording *curve,
                                 struct search_setting setting, struct random *random)
{
    size_t at = curve->count - 1 - setting.steps[0];
    double slower = jitter(contest, random);
    return (struct search_run){setting, curve->seconds[at] * slower,
                               curve->joules[at] * slower * jitter(contest, random)};
}

static struct search_setting search_once_each(const struct contest *contest,
                                              const struct search *search,
                                              const struct recording *curve, struct random *random)
{
    struct evidence evidence = {
        .baseline_runs = 1, .time_spread = contest->noise, .power_spread = contest->noise};
    struct search_setting setting = {0};
    struct search_run baseline = measure(contest, curve, setting, random);
    while (evidence.count + 1 < search->trials && choose_probe(search, &evidence, &setting)) {
        struct search_run run = measure(contest, curve, setting, random);
        double time = log(run.seconds / baseline.seconds);
        evidence.trials[evidence.count++] =
            (struct trial){setting, 1, false, time, log(run.joules / baseline.joules) - time};
    }
    const struct trial *winner = choose_winner(search, &evidence, 0);
    return winner ? winner->setting : baseline.setting;
}

struct score {
    double found;
    double possible;
    size_t searches;
    size_t runs;
    size_t violations;
    size_t losses;
};

static double saving_at(const struct contest *contest, const struct recording *curve, size_t at)
{
    size_t top = curve->count - 1;
    double delay = contest->goal == SEARCH_ENERGY ? 1 : curve->seconds[at] / curve->seconds[top];
    return 1 - delay * curve->joules[at] / curve->joules[top];
}

static void play(const struct contest *contest, const struct recording *curve,
                 struct random *random, struct score *score)
{
    struct search search = {
        {{curve->values, curve->count}}, 1, contest->goal, contest->budget, PROBES};
    struct search_setting setting;
    if (contest->runs_once) {
        setting = search_once_each(contest, &search, curve, random);
        score->runs += PROBES;
    } else {
        struct search_run runs[MOST_RUNS];
        size_t count = 0;
        while (search_next(&search, runs, count, &setting) != SEARCH_DONE) {
            runs[count++] = measure(contest, curve, setting, random);
        }
        setting = search_conclude(&search, runs, count).best.setting;
        score->runs += count;
    }
    double limit = curve->seconds[curve->count - 1];
    double possible = 0;
    for (size_t at = 0; at < curve->count; at++) {
        if (curve->seconds[at] / limit <= 1 + contest->budget) {
            possible = fmax(possible, saving_at(contest, curve, at));
        }
    }
    size_t chosen = curve->count - 1 - setting.steps[0];
    bool violates = curve->seconds[chosen] / limit > 1.01 + contest->budget;
    score->found += violates ? 0 : fmin(possible, saving_at(contest, curve, chosen));
    score->possible += possible;
    score->searches++;
    score->violations += violates;
    score->losses += saving_at(contest, curve, chosen) < 0;
}

static bool hold(const struct contest *contest)
{
    struct random random = random_stream(1, 0);
    struct score score = {0};
    size_t repeats = contest->noise > 0 ? NOISY_SEARCHES : 1;
    for (size_t i = 0; i < recording_count * repeats; i++) {
        if (contest->takes_all || recordings[i / repeats].is_bench) {
            play(contest, &recordings[i / repeats], &random, &score);
        }
    }
    double capture = 100 * score.found / score.possible;
    double violations = 100 * (double)score.violations / (double)score.searches;
    bool is_met = capture >= contest->pass &&
                  (contest->noise > 0 ? violations <= 1 : score.violations + score.losses == 0);
    printf("%-28s %6zu %5.1f %7.1f%% %5.0f%% %7.0f%% %10.1f%%  %s\n", contest->name,
           score.searches / repeats, (double)score.runs / (double)score.searches, capture,
           contest->pass, contest->stretch, violations, is_met ? "met" : "MISSED");
    return is_met;
}

int main(int argc, char **argv)
{
    static const struct contest contests[] = {
        {.name = "5% budget", 0.05, 93, 97},
        {.name = "2% budget", 0.02, 90, 95},
        {.name = "10% budget", 0.10, 90, 95},
        {.name = "least energy-delay product", INFINITY, 87, 92, .goal = SEARCH_ENERGY_DELAY},
        {.name = "5% budget, all curves", 0.05, 88, 93, .takes_all = true},
        {.name = "5% budget, 1% noise", 0.05, 75, 85, .noise = 0.01},
        {.name = "the same, one run a setting", 0.05, 75, 85, .noise = 0.01, .runs_once = true},
    };
    for (int i = 1; i < argc; i++) {
        if (!read_file(argv[i])) {
            fprintf(stderr, "cannot read the curves in %s\n", argv[i]);
            return EXIT_FAILURE;
        }
    }
    printf("Search with %d settings tried curves  runs  capture   pass  stretch  violations\n",
           PROBES);
    bool is_met = true;
    for (size_t i = 0; i < COUNT_OF(contests); i++) {
        is_met &= hold(&contests[i]);
    }
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
