// SPDX-License-Identifier: BSD-3-Clause
// The law by which a metric grows or falls with a parameter.
// The candidates are the performance model normal form (Calotoiu, Hoefler, Poke and Wolf, 2013) and
// falling terms. Each is fitted by least squares on the relative errors. Its cost is -2 log of its
// likelihood with the noise unknown, plus a price for each thing that makes it less plain.
#include "analyse/scaling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static const double PRICE_OF_COEFFICIENT = 4;
static const double PRICE_OF_NEGATIVE = 5;
static const double RIVAL_MARGIN = 4;
// What is believed of the noise counts as so many more points. It keeps a lucky fit from winning.
static const double NOISE_WEIGHT = 3;
static const double USUAL_NOISE = 0.015;
static const double LEAST_NOISE = 0.002;

enum price { PLAIN = 0, COMMON = 2, RARE = 7, ODD = 10 };

static const struct shape {
    int numerator;
    int denominator;
    int logs;
    enum price price;
} shapes[] = {
    // clang-format off
    {1, 1, 0, PLAIN}, {2, 1, 0, PLAIN}, {3, 1, 0, PLAIN}, {-1, 1, 0, PLAIN}, {0, 1, 1, PLAIN},
    {1, 1, 1, PLAIN}, {1, 2, 0, PLAIN}, {3, 2, 0, COMMON}, {-1, 2, 0, COMMON},
    {0, 1, 2, RARE}, {1, 1, 2, RARE}, {2, 1, 1, RARE}, {3, 1, 1, RARE}, {1, 3, 0, RARE},
    {2, 3, 0, RARE}, {4, 3, 0, RARE}, {5, 2, 0, RARE}, {4, 1, 0, RARE}, {-1, 1, 1, RARE},
    {-1, 3, 0, RARE}, {-2, 3, 0, RARE}, {-2, 1, 0, RARE},
    {1, 4, 0, ODD}, {3, 4, 0, ODD}, {4, 5, 0, ODD}, {5, 4, 0, ODD}, {5, 3, 0, ODD}, {7, 4, 0, ODD},
    {9, 4, 0, ODD}, {7, 3, 0, ODD}, {8, 3, 0, ODD}, {11, 4, 0, ODD},
    {1, 4, 1, ODD}, {1, 3, 1, ODD}, {1, 2, 1, ODD}, {2, 3, 1, ODD}, {3, 4, 1, ODD}, {5, 4, 1, ODD},
    {4, 3, 1, ODD}, {3, 2, 1, ODD}, {5, 2, 1, ODD},
    {1, 4, 2, ODD}, {1, 3, 2, ODD}, {1, 2, 2, ODD}, {2, 3, 2, ODD}, {3, 4, 2, ODD}, {3, 2, 2, ODD},
    {2, 1, 2, ODD}, {5, 2, 2, ODD},
    {-1, 4, 0, ODD}, {-3, 4, 0, ODD}, {-3, 2, 0, ODD}, {-3, 1, 0, ODD},
    // clang-format on
};

static const struct term CONSTANT = {0, 1, 0, 0};
// Strong scaling turns round where one of the overheads outgrows the shared work.
static const struct term SHARED_WORK = {-1, 1, 0, 0};
static const struct term overheads[] = {{0, 1, 1, 0}, {1, 2, 0, 0}, {1, 1, 0, 0}};

struct candidate {
    struct law law;
    double cost;
};

struct contest {
    const struct scaling_point *points;
    size_t count;
    double noise_share;
    struct candidate best;
    struct candidate rival;
};

static double basis_of(struct term term, double x)
{
    return pow(x, (double)term.numerator / term.denominator) * pow(log2(x), term.logs);
}

static bool is_constant(struct term term)
{
    return term.numerator == 0 && term.logs == 0;
}

static double law_value(const struct law *law, double x)
{
    double sum = 0;
    for (size_t i = 0; i < law->term_count; i++) {
        sum += law->terms[i].coefficient * basis_of(law->terms[i], x);
    }
    return sum;
}

bool law_is_poor(const struct law *law)
{
    return !(law->error_share < 0.15);
}

// Givens rotations take in one point at a time, and bear terms of very different sizes.
static void fit_without(const struct contest *contest, size_t left_out, struct law *law)
{
    size_t size = law->term_count;
    double triangle[LAW_MOST_TERMS][LAW_MOST_TERMS + 1] = {{0}};
    for (size_t p = 0; p < contest->count; p++) {
        double row[LAW_MOST_TERMS + 1];
        for (size_t i = 0; i < size; i++) {
            row[i] = basis_of(law->terms[i], contest->points[p].x) / contest->points[p].y;
        }
        row[size] = 1;
        for (size_t i = 0; p != left_out && i < size; i++) {
            double length = hypot(triangle[i][i], row[i]);
            double cosine = length > 0 ? triangle[i][i] / length : 1;
            double sine = length > 0 ? row[i] / length : 0;
            for (size_t j = i; j <= size; j++) {
                double above = triangle[i][j];
                triangle[i][j] = cosine * above + sine * row[j];
                row[j] = cosine * row[j] - sine * above;
            }
        }
    }
    for (size_t i = size; i-- > 0;) {
        double rest = triangle[i][size];
        for (size_t j = i + 1; j < size; j++) {
            rest -= triangle[i][j] * law->terms[j].coefficient;
        }
        law->terms[i].coefficient = rest / triangle[i][i];
    }
}

static double cost_of(const struct contest *contest, const struct law *law)
{
    double squares = NOISE_WEIGHT * contest->noise_share * contest->noise_share;
    for (size_t p = 0; p < contest->count; p++) {
        // NAN, and so out of the contest, if the law is not above 0 there.
        double miss = log(law_value(law, contest->points[p].x) / contest->points[p].y);
        squares += miss * miss;
    }
    double cost = ((double)contest->count - 1 + NOISE_WEIGHT) * log(squares);
    // Beside a logarithm, a negative constant only changes the unit of x.
    bool is_logarithm =
        law->term_count == 2 && law->terms[1].numerator == 0 && law->terms[1].logs == 1;
    for (size_t i = 0; i < law->term_count; i++) {
        bool is_negative = law->terms[i].coefficient < 0 && !(i == 0 && is_logarithm);
        cost += PRICE_OF_COEFFICIENT + (is_negative ? PRICE_OF_NEGATIVE : 0);
    }
    return cost;
}

static struct candidate candidate_of(const struct contest *contest, struct law law, double price)
{
    bool is_possible = law.term_count + 2 <= contest->count;
    for (size_t p = 0; p < contest->count; p++) {
        is_possible &= contest->points[p].x >= 1 || law.terms[law.term_count - 1].logs == 0;
    }
    fit_without(contest, contest->count, &law);
    double cost = price + cost_of(contest, &law);
    return (struct candidate){law, is_possible && isfinite(cost) ? cost : INFINITY};
}

// A shape takes part once: with a constant or without, whichever costs less.
static void enter(struct contest *contest, struct law shape, double price)
{
    struct candidate entry = candidate_of(contest, shape, price);
    if (!is_constant(shape.terms[0])) {
        struct law longer = {{CONSTANT, shape.terms[0], shape.terms[1]}, shape.term_count + 1, 0};
        struct candidate other = candidate_of(contest, longer, price);
        entry = other.cost < entry.cost ? other : entry;
    }
    if (entry.cost < contest->best.cost) {
        contest->rival = contest->best;
        contest->best = entry;
    } else if (entry.cost < contest->rival.cost) {
        contest->rival = entry;
    }
}

static struct law cross_validated(const struct contest *contest, struct law law)
{
    for (size_t p = 0; p < contest->count; p++) {
        struct law rest = law;
        fit_without(contest, p, &rest);
        law.error_share += fabs(law_value(&rest, contest->points[p].x) / contest->points[p].y - 1) /
                           (double)contest->count;
    }
    return law;
}

bool scaling_fit(const struct scaling_point *points, size_t count, double noise_share,
                 struct scaling *scaling)
{
    bool is_possible = count >= SCALING_LEAST_POINTS;
    for (size_t p = 0; p < count; p++) {
        is_possible &= points[p].x > 0 && points[p].y > 0;
    }
    if (!is_possible) {
        return false;
    }
    struct contest contest = {points, count,
                              isnan(noise_share) ? USUAL_NOISE : fmax(noise_share, LEAST_NOISE),
                              .best.cost = INFINITY, .rival.cost = INFINITY};
    enter(&contest, (struct law){{CONSTANT}, 1, 0}, -PRICE_OF_COEFFICIENT);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        struct term term = {shapes[i].numerator, shapes[i].denominator, shapes[i].logs, 0};
        enter(&contest, (struct law){{term}, 1, 0}, shapes[i].price);
    }
    for (size_t i = 0; i < COUNT_OF(overheads); i++) {
        enter(&contest, (struct law){{SHARED_WORK, overheads[i]}, 2, 0}, RARE);
    }
    *scaling = (struct scaling){.best = cross_validated(&contest, contest.best.law)};
    if (contest.rival.cost < contest.best.cost + RIVAL_MARGIN) {
        scaling->rival = cross_validated(&contest, contest.rival.law);
    }
    return isfinite(contest.best.cost);
}

static struct label power_text(struct term term, const char *x)
{
    int numerator = abs(term.numerator);
    return numerator == term.denominator       ? label_format("%s", x)
           : 2 * numerator == term.denominator ? label_format("sqrt %s", x)
           : term.denominator <= 2 ? label_format("%s^%g", x, (double)numerator / term.denominator)
                                   : label_format("%s^(%d/%d)", x, numerator, term.denominator);
}

// `factor` is "" for none.
static struct label term_text(struct term term, const char *factor, const char *x)
{
    struct label text = label_format("%s", factor);
    if (term.numerator > 0) {
        bool is_bracketed = term.logs > 0 && 2 * term.numerator == term.denominator;
        label_append(&text, is_bracketed ? "%s(%s)" : "%s%s", *text.text ? " " : "",
                     power_text(term, x).text);
    }
    if (term.logs > 0) {
        label_append(&text, term.numerator < 0 ? "%s(log%s %s)" : "%slog%s %s",
                     *text.text ? " " : "", term.logs == 2 ? "^2" : "", x);
    }
    if (term.numerator < 0) {
        label_append(&text, "%s/%s", *text.text ? "" : "1", power_text(term, x).text);
    }
    return text;
}

// Three digits, and an exponent without its padding.
static struct label number_text(double number)
{
    struct label text = label_format("%.3g", number);
    const char *exponent = strchr(text.text, 'e');
    return exponent ? label_format("%.*se%ld", (int)(exponent - text.text), text.text,
                                   strtol(exponent + 1, NULL, 10))
                    : text;
}

struct label law_text(const struct law *law, const char *x)
{
    struct label text = {0};
    for (size_t i = 0; i < law->term_count; i++) {
        struct term term = law->terms[i];
        const char *sign = term.coefficient < 0 ? (i ? " - " : "-") : (i ? " + " : "");
        label_append(&text, "%s%s", sign,
                     term_text(term, number_text(fabs(term.coefficient)).text, x).text);
    }
    return text;
}

struct label law_shape(const struct law *law, const char *x)
{
    struct label text = {0};
    for (size_t i = is_constant(law->terms[0]); i < law->term_count; i++) {
        bool is_negative = law->terms[i].coefficient < 0;
        const char *sign = *text.text ? (is_negative ? " - " : " + ") : (is_negative ? "-" : "");
        label_append(&text, "%s%s", sign, term_text(law->terms[i], "", x).text);
    }
    return *text.text ? text : label_format("constant");
}
