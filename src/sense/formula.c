// SPDX-License-Identifier: BSD-3-Clause
// PAPI's formulas for derived events, as a weight for each native event.
#include "sense/formula.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum { CONSTANT = TERMS_MOST, DEPTH_MOST = 2 * TERMS_MOST };

// A weight for each event, and a constant.
struct sum {
    double of[TERMS_MOST + 1];
};

static bool is_constant(const struct sum *sum)
{
    for (size_t i = 0; i < TERMS_MOST; i++) {
        if (sum->of[i] != 0) {
            return false;
        }
    }
    return true;
}

static bool combine(struct sum *left, char sign, struct sum right)
{
    if (sign == '*' && is_constant(left)) {
        struct sum factor = *left;
        *left = right;
        right = factor;
    }
    bool is_scaling = sign == '*' || (sign == '/' && right.of[CONSTANT] != 0);
    if (is_scaling ? !is_constant(&right) : sign != '+' && sign != '-') {
        return false;
    }
    for (size_t i = 0; i <= CONSTANT; i++) {
        left->of[i] = sign == '+'   ? left->of[i] + right.of[i]
                      : sign == '-' ? left->of[i] - right.of[i]
                      : sign == '*' ? left->of[i] * right.of[CONSTANT]
                                    : left->of[i] / right.of[CONSTANT];
    }
    return true;
}

static bool evaluate(const char *postfix, size_t count, double *weights)
{
    struct sum stack[DEPTH_MOST];
    size_t depth = 0;
    while (*(postfix += strspn(postfix, "| "))) {
        bool is_event = *postfix == 'N';
        size_t digits = strspn(postfix + is_event, "0123456789");
        if (digits) {
            unsigned long number = strtoul(postfix + is_event, NULL, 10);
            if (depth == DEPTH_MOST || (is_event && number >= count)) {
                return false;
            }
            stack[depth] = (struct sum){{0}};
            stack[depth++].of[is_event ? number : CONSTANT] = is_event ? 1 : (double)number;
            postfix += is_event + digits;
        } else if (depth >= 2 && combine(&stack[depth - 2], *postfix++, stack[depth - 1])) {
            depth--;
        } else {
            return false;
        }
    }
    if (depth != 1 || stack[0].of[CONSTANT] != 0 || is_constant(stack)) {
        return false;
    }
    memcpy(weights, stack[0].of, count * sizeof *weights);
    return true;
}

bool formula_weights(const char *kind, const char *postfix, size_t count,
                     double weights[TERMS_MOST])
{
    static const struct {
        const char *kind;
        double weight; // of all events but the first
    } plain[] = {{"NOT_DERIVED", 0}, {"DERIVED_CMPD", 0}, {"DERIVED_ADD", 1}, {"DERIVED_SUB", -1}};
    if (count < 1 || count > TERMS_MOST) {
        return false;
    }
    for (size_t row = 0; row < COUNT_OF(plain); row++) {
        if (strcmp(kind, plain[row].kind) == 0) {
            for (size_t i = 0; i < count; i++) {
                weights[i] = i ? plain[row].weight : 1;
            }
            return true;
        }
    }
    // PAPI has turned an infix formula into postfix by now.
    return (strcmp(kind, "DERIVED_POSTFIX") == 0 || strcmp(kind, "DERIVED_INFIX") == 0) &&
           evaluate(postfix, count, weights);
}
