// SPDX-License-Identifier: BSD-3-Clause
// A noise ranking as a table, and as NORC's LaTeX table.
#include "cli/noise/rank_output.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "campaign/ranking/feed.h"

enum { WIDEST_PATH = 72 };

static struct label figure(double number, int decimals, const char *unit)
{
    return isfinite(number) ? label_format("%.*f%s", decimals, number, unit) : label_format("-");
}

static struct label change(double ratio)
{
    return isfinite(ratio) ? label_format("%+.2f%%", 100 * (ratio - 1)) : label_format("-");
}

static void add_judgement_columns(struct table *table)
{
    table_column(table, 'l', "verdict");
    table_column(table, 'r', "shift");
    table_column(table, 'r', "95% interval");
    table_column(table, 'r', "scatter");
    table_column(table, 'r', "in noise");
}

static void add_judgement(struct table *table, const struct noise_judgement *judgement)
{
    struct interval shift = judgement->shift;
    table_cell(table, "%s", noise_verdict_names[judgement->verdict]);
    table_cell(table, "%s", change(shift.middle).text);
    if (isfinite(shift.low)) {
        table_cell(table, "%s to %s", change(shift.low).text, change(shift.high).text);
    } else {
        table_cell(table, "-");
    }
    table_cell(table, "%s", figure(100 * judgement->quiet_scatter, 2, "%").text);
    table_cell(table, "%s", figure(100 * judgement->noisy_scatter, 2, "%").text);
}

static void print_regions(const struct noise_counter *counter, double least_share)
{
    for (size_t i = 0; i < counter->regions.count;) {
        const char *cell = counter->regions.items[i].cell;
        size_t first = i;
        struct table table = {.indent = 2};
        table_column(&table, 'l', "region");
        table_column(&table, 'r', "share");
        add_judgement_columns(&table);
        for (; i < counter->regions.count && counter->regions.items[i].cell == cell; i++) {
            const struct noise_region *region = &counter->regions.items[i];
            if (region->share < least_share && i > first) {
                continue;
            }
            size_t length = strlen(region->path);
            size_t cut = length > WIDEST_PATH ? length - WIDEST_PATH : 0;
            table_cell(&table, "%s%s", cut ? "..." : "", region->path + cut);
            table_cell(&table, "%.1f%%", 100 * region->share);
            add_judgement(&table, &region->judgement);
        }
        // A lone root says no more than the counter's own row.
        if (i > first + 1 || counter->regions.items[first].share < 1) {
            putchar('\n');
            write_line(stdout, "%s in %s", counter->name, cell);
            table_print(&table);
        }
        table_clear(&table);
    }
}

static void print_advice(const struct noise_ranking *ranking)
{
    size_t recommended = 0;
    for (size_t i = 0; i < ranking->counters.count; i++) {
        const struct noise_counter *counter = &ranking->counters.items[i];
        struct label note = noise_remark(counter);
        bool names_cell = ranking->cell_count > 1 &&
                          counter->judgement.verdict != NOISE_RESILIENT &&
                          counter->judgement.verdict != NOISE_CONSTANT;
        if (names_cell) {
            write_line(stdout, "%s: %s%sworst in %s", counter->name, note.text,
                       *note.text ? "; " : "", counter->cell);
        } else if (*note.text) {
            write_line(stdout, "%s: %s", counter->name, note.text);
        }
    }
    for (size_t i = 0; i < ranking->counters.count; i++) {
        const struct noise_counter *counter = &ranking->counters.items[i];
        if (counter->is_recommended) {
            write_line(stdout, "%-12s %s (%s)", recommended++ ? "" : "Recommended:", counter->name,
                       counter->growth == NOISE_GROWS ? "grows with the problem size"
                       : ranking->cell_count == 1
                           ? "with one problem size, its growth is untested"
                           : "without problem sizes that clearly differ, its growth is untested");
        }
    }
    if (recommended == 0) {
        puts("No counter can be recommended.");
    }
}

void noise_ranking_print(const struct noise_ranking *ranking, double tolerance, double least_share)
{
    printf("%s quiet and %s noisy runs in %zu cell%s; the tolerance is %g%%\n\n",
           format_count(ranking->runs[NOISE_QUIET]).text,
           format_count(ranking->runs[NOISE_NOISY]).text, ranking->cell_count,
           plural(ranking->cell_count), 100 * tolerance);
    struct table table = {0};
    table_column(&table, 'l', "counter");
    add_judgement_columns(&table);
    table_column(&table, 'r', "resilience");
    table_column(&table, 'r', "deviation");
    table_column(&table, 'r', "suscept.");
    for (size_t i = 0; i < ranking->counters.count; i++) {
        const struct noise_counter *counter = &ranking->counters.items[i];
        table_cell(&table, "%s", counter->name);
        add_judgement(&table, &counter->judgement);
        table_cell(&table, "%s%s", counter->score.makes_cutoff ? "*" : "",
                   figure(counter->score.resilience, 4, "").text);
        table_cell(&table, "%s", figure(counter->score.deviation, 4, "%").text);
        table_cell(&table, "%s", figure(counter->score.susceptibility, 4, "").text);
    }
    table_print(&table);
    puts("The last three columns are NORC's, and * marks those that make its cut-off.\n");
    print_advice(ranking);
    for (size_t i = 0; i < ranking->counters.count; i++) {
        print_regions(&ranking->counters.items[i], least_share);
    }
}

static void print_tex_text(const char *text)
{
    for (; *text; text++) {
        if (strchr("#$%&_{}", *text)) {
            printf("\\%c", *text);
        } else if (strchr("\\^~<>|", *text)) {
            printf("\\texttt{\\char%d}", *text);
        } else {
            putchar(*text);
        }
    }
}

void noise_ranking_print_tex(const struct noise_ranking *ranking)
{
    puts("\\begin{tabular}{rlrrr}\n\\hline\n"
         "Rank & Counter & Resilience & Deviation & Susceptibility \\\\\n\\hline");
    for (size_t rank = 1; rank <= ranking->counters.count; rank++) {
        const struct noise_counter *counter = ranking->counters.items;
        while (counter->score.rank != rank) {
            counter++;
        }
        printf("%zu & ", rank);
        print_tex_text(printable(without_papi(counter->name), WIDEST_PATH).text);
        printf(" & %s & %s & %s \\\\\n", figure(counter->score.resilience, 4, "").text,
               figure(counter->score.deviation, 4, "\\%").text,
               figure(counter->score.susceptibility, 4, "").text);
    }
    puts("\\hline\n\\end{tabular}");
}
