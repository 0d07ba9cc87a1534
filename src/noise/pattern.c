// SPDX-License-Identifier: BSD-3-Clause
// Reads a pattern of noise.
#include "noise/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "base/words.h"
#include "noise/placement.h"

enum { MOST_REPEATS = 1000000 };
static const double SHORTEST_STEP_S = 1e-3;
static const double LONGEST_STEP_S = 86400;

struct parser {
    const char *rest;
    struct noise_pattern *pattern;
    wattif_error *err;
};

#define refuse(parser, ...) error_set((parser)->err, WATTIF_EINPUT, __VA_ARGS__)

static wattif_status add_node(struct parser *parser, struct noise_node node)
{
    struct noise_pattern *pattern = parser->pattern;
    if (pattern->node_count == NOISE_MOST_NODES) {
        return refuse(parser, "it has too many steps and groups; repeat some, as in 3*(M1S1)");
    }
    node.repeats = 1;
    node.end = pattern->node_count + 1;
    pattern->nodes[pattern->node_count++] = node;
    return WATTIF_OK;
}

static wattif_status add_step(struct parser *parser, struct noise_step step, double share)
{
    if (!(step.seconds >= SHORTEST_STEP_S && step.seconds <= LONGEST_STEP_S)) {
        return refuse(parser, "a step lasts between 1ms and a day");
    }
    return add_node(parser, (struct noise_node){.shape = NODE_STEP, .share = share, .step = step});
}

static wattif_status read_share(struct parser *parser, const char *text, double *share)
{
    return units_parse(text, UNIT_SHARE, share, parser->err) == WATTIF_OK && *share > 0 &&
                   *share <= 1
               ? WATTIF_OK
               : refuse(parser, "'%.40s' is not a share above 0%% and up to 100%%", text);
}

static wattif_status read_size(struct parser *parser, const char *text, struct noise_step *step)
{
    const struct noise_kind *kind = noise_kinds[step->kind];
    double bytes = 0;
    if (!*text || !isalpha((unsigned char)text[strlen(text) - 1]) ||
        units_parse(text, UNIT_BYTES, &bytes, parser->err) != WATTIF_OK) {
        return refuse(parser, "'%.40s' is not a time, size or share, such as 2s, 64MiB or 30%%",
                      text);
    }
    if (!kind->default_bytes) {
        return refuse(parser, "%s takes no size", kind->name);
    }
    if (!(bytes >= kind->least_bytes && bytes <= kind->most_bytes)) {
        return refuse(parser, "%s takes a size from %s to %s", kind->name,
                      format_bytes(kind->least_bytes).text, format_bytes(kind->most_bytes).text);
    }
    step->bytes = (size_t)bytes;
    return WATTIF_OK;
}

// Its unit tells what each field is.
static wattif_status read_step(struct parser *parser, enum noise_kind_id kind, char *fields)
{
    struct noise_step step = {.kind = kind, .seconds = 1};
    double share = 0;
    unsigned seen = 0;
    wattif_status status = WATTIF_OK;
    for (const char *field; status == WATTIF_OK && (field = strsep(&fields, ":"));) {
        enum unit unit = UNIT_SECONDS;
        double seconds = 0;
        if (text_ends_with(field, "%")) {
            unit = UNIT_SHARE;
            status = read_share(parser, field, &share);
        } else if (units_parse(field, UNIT_SECONDS, &seconds, parser->err) == WATTIF_OK) {
            step.seconds = seconds;
        } else {
            unit = UNIT_BYTES;
            status = read_size(parser, field, &step);
        }
        if (status == WATTIF_OK && seen & 1U << unit) {
            status = refuse(parser, "a step takes one time, one size and one share at most");
        }
        seen |= 1U << unit;
    }
    return status == WATTIF_OK ? add_step(parser, step, share) : status;
}

// As in M2N2S2.
static wattif_status read_letters(struct parser *parser, const char *word)
{
    struct noise_node *group = &parser->pattern->nodes[parser->pattern->node_count];
    wattif_status status = add_node(parser, (struct noise_node){.shape = NODE_SEQUENCE});
    for (const char *rest = word; status == WATTIF_OK && *rest;) {
        enum noise_kind_id kind = 0;
        while (kind < NOISE_KINDS && noise_kinds[kind]->letter != toupper((unsigned char)*rest)) {
            kind++;
        }
        size_t digits = strspn(rest + 1, "0123456789.");
        struct label number = label_format("%.*s", (int)digits, rest + 1);
        char *end = NULL;
        double seconds = strtod(number.text, &end);
        if (kind == NOISE_KINDS || digits == 0 || *end) {
            return refuse(parser, "'%.40s' is not letters of MLCNIS with seconds, as in M2S2",
                          word);
        }
        status = add_step(parser, (struct noise_step){.kind = kind, .seconds = seconds}, 0);
        group->end = parser->pattern->node_count;
        rest += 1 + digits;
    }
    return status;
}

static wattif_status read_word(struct parser *parser, char *word)
{
    char *fields = word;
    strsep(&fields, ":");
    struct suggestion suggestion = {.word = word};
    for (enum noise_kind_id kind = 0; kind < NOISE_KINDS; kind++) {
        if (strcasecmp(word, noise_kinds[kind]->name) == 0) {
            return read_step(parser, kind, fields);
        }
        suggestion_offer(&suggestion, noise_kinds[kind]->name);
    }
    if (*word && isdigit((unsigned char)word[1]) && !fields) {
        return read_letters(parser, word);
    }
    return suggestion.best
               ? refuse(parser, "there is no noise '%.40s'; did you mean '%s'?", word,
                        suggestion.best)
               : refuse(parser,
                        "there is no noise '%.40s'; use memory, cache, cpu, network, io or silence",
                        word);
}

static wattif_status read_setting(struct parser *parser, char *word)
{
    struct noise_pattern *pattern = parser->pattern;
    const char *key = strsep(&word, "=");
    if (strcasecmp(key, "seed") == 0) {
        return word_as_count(word, "seed", 0, UINT32_MAX, &pattern->seed, parser->err);
    }
    if (strcasecmp(key, "cpus") == 0) {
        snprintf(pattern->cpus, sizeof pattern->cpus, "%s", word);
        return noise_placement_check(word, parser->err);
    }
    if (strcasecmp(key, "folder") == 0 && *word) {
        snprintf(pattern->folder, sizeof pattern->folder, "%s", word);
        return WATTIF_OK;
    }
    return refuse(parser, "'%.40s=%.40s' is none of cpus=CPUS, seed=N and folder=PATH", key, word);
}

// Members without a share divide what the others leave.
static wattif_status settle_shares(struct parser *parser, uint32_t group)
{
    struct noise_node *nodes = parser->pattern->nodes;
    double left = 1;
    uint32_t without = 0;
    for (uint32_t i = group + 1; i < nodes[group].end; i = nodes[i].end) {
        left -= nodes[i].share;
        without += nodes[i].share == 0;
    }
    if (nodes[group].shape != NODE_RANDOM) {
        return left < 1 ? refuse(parser, "only the members of random(...) take a share")
                        : WATTIF_OK;
    }
    if (without ? left < 1e-9 : left < -1e-9 || left > 1e-9) {
        return refuse(parser, "the shares in random(...) must make 100%% in all");
    }
    for (uint32_t i = group + 1; without && i < nodes[group].end; i = nodes[i].end) {
        nodes[i].share = nodes[i].share > 0 ? nodes[i].share : left / without;
    }
    return WATTIF_OK;
}

static void take_word(struct parser *parser, char *word)
{
    size_t length = strcspn(parser->rest, " ()");
    memcpy(word, parser->rest, length);
    word[length] = '\0';
    parser->rest += length;
}

static wattif_status read_group(struct parser *parser, bool is_random);

static wattif_status read_item(struct parser *parser, bool is_outermost)
{
    char text[NOISE_MOST_TEXT_BYTES + 1];
    char *word = text;
    take_word(parser, word);
    if (strchr(word, '=')) {
        return is_outermost ? read_setting(parser, word)
                            : refuse(parser, "'%.40s' belongs outside the brackets", word);
    }
    uint64_t repeats = 1;
    const char *count = strchr(word, '*') ? strsep(&word, "*") : "1";
    struct noise_node *node = &parser->pattern->nodes[parser->pattern->node_count];
    wattif_status status = word_as_count(count, "a repeat", 1, MOST_REPEATS, &repeats, parser->err);
    if (status == WATTIF_OK && *parser->rest != '(') {
        status = read_word(parser, word);
    } else if (status == WATTIF_OK && *word && strcasecmp(word, "random") != 0) {
        status = refuse(parser, "'%.40s(' should be '(', '3*(' or 'random('", word);
    } else if (status == WATTIF_OK) {
        parser->rest++;
        status = read_group(parser, *word != '\0');
        if (status == WATTIF_OK && *parser->rest++ != ')') {
            return refuse(parser, "a ')' is missing");
        }
        if (status == WATTIF_OK && *parser->rest == ':') {
            take_word(parser, text);
            status = read_share(parser, text + 1, &node->share);
        }
    }
    if (status == WATTIF_OK) {
        node->repeats = (uint32_t)repeats;
    }
    return status;
}

static wattif_status read_group(struct parser *parser, bool is_random)
{
    struct noise_pattern *pattern = parser->pattern;
    uint32_t group = pattern->node_count;
    wattif_status status =
        add_node(parser, (struct noise_node){.shape = is_random ? NODE_RANDOM : NODE_SEQUENCE});
    while (status == WATTIF_OK && *(parser->rest += strspn(parser->rest, " ")) &&
           *parser->rest != ')') {
        status = read_item(parser, group == 0);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    pattern->nodes[group].end = pattern->node_count;
    return pattern->node_count > group + 1
               ? settle_shares(parser, group)
               : refuse(parser, "a step is missing, such as memory:2s or M2S2");
}

static void tidy(const char *text, char *tidied)
{
    size_t length = 0;
    for (; *text; text++) {
        if (!isspace((unsigned char)*text)) {
            tidied[length++] = *text;
        } else if (length > 0 && text[1] && !isspace((unsigned char)text[1])) {
            tidied[length++] = ' ';
        }
    }
    tidied[length] = '\0';
}

wattif_status noise_pattern_parse(const char *text, struct noise_pattern *pattern,
                                  wattif_error *err)
{
    *pattern = (struct noise_pattern){.cpus = "free", .folder = ".", .seed = 1};
    struct parser parser = {pattern->text, pattern, err};
    if (strlen(text) > NOISE_MOST_TEXT_BYTES) {
        return refuse(&parser, "a pattern of noise has at most %d bytes", NOISE_MOST_TEXT_BYTES);
    }
    tidy(text, pattern->text);
    if (strcasecmp(pattern->text, NOISE_NONE) == 0 || strcasecmp(pattern->text, "NO_NOISE") == 0) {
        tidy(NOISE_NONE, pattern->text);
        return WATTIF_OK;
    }
    wattif_status status = read_group(&parser, false);
    if (status == WATTIF_OK && *parser.rest) {
        status = refuse(&parser, "a '(' is missing");
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "noise '%.60s': ", pattern->text);
    }
    return status;
}
