// SPDX-License-Identifier: BSD-3-Clause
// Parsing and printing the rows of a table of settings.
#include "base/settings.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const size_t field_sizes[] = {
    [SETTING_QUANTITY] = sizeof(double),        [SETTING_COUNT] = sizeof(uint32_t),
    [SETTING_CHOICE] = sizeof(unsigned),        [SETTING_SWITCH] = sizeof(bool),
    [SETTING_LIST] = sizeof(struct count_list), [SETTING_TEXT] = SETTING_TEXT_BYTES,
    [SETTING_CURVE] = sizeof(struct curve),
};

union value {
    double quantity;
    uint32_t count;
    unsigned choice;
    bool on;
    struct count_list list;
    struct curve curve;
    char text[SETTING_TEXT_BYTES];
};

static union value value_of(const struct setting *setting, const void *object)
{
    union value value = {0};
    memcpy(&value, (const char *)object + setting->offset, field_sizes[setting->type]);
    return value;
}

static void store(const struct setting *setting, void *object, const union value *value)
{
    memcpy((char *)object + setting->offset, value, field_sizes[setting->type]);
}

static void store_auto(const struct setting *setting, void *object)
{
    union value value = {.text = ""};
    if (setting->type == SETTING_QUANTITY) {
        value.quantity = NAN;
    }
    store(setting, object, &value);
}

void settings_reset(const struct settings *table, void *object)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct setting *setting = &table->rows[i];
        store_auto(setting, object);
        wattif_error err;
        if (setting->initial && setting_parse(setting, object, setting->initial, &err)) {
            assert(!"a setting's initial value is invalid");
        }
    }
}

static int folded(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

// Whether `word` is the first `length` letters of `known`.
static bool spells(const char *word, const char *known, size_t length)
{
    size_t same = 0;
    while (same < length && folded(word[same]) == folded(known[same])) {
        same++;
    }
    return same == length && word[same] == '\0';
}

wattif_status settings_find(const struct settings *table, const char *key,
                            const struct setting **out, wattif_error *err)
{
    for (size_t i = 0; i < table->count; i++) {
        if (spells(key, table->rows[i].key, strlen(table->rows[i].key))) {
            *out = &table->rows[i];
            return WATTIF_OK;
        }
    }
    struct suggestion suggestion = {.word = key};
    for (size_t i = 0; i < table->count; i++) {
        suggestion_offer(&suggestion, table->rows[i].key);
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "there is no setting '%.80s'; did you mean '%s'?", key,
                         suggestion.best);
    }
    error_format(err, "there is no setting '%.80s'; there are:", key);
    for (size_t i = 0; i < table->count; i++) {
        error_append(err, "%s %s", i ? "," : "", table->rows[i].key);
    }
    return WATTIF_EINPUT;
}

// The first spelling of choice `index`; empty past the last.
static struct label choice_name(const char *choices, unsigned index)
{
    for (; index > 0 && *choices; index--) {
        choices += strcspn(choices, "|");
        choices += *choices == '|';
    }
    return label_format("%.*s", (int)strcspn(choices, "/|"), choices);
}

static bool find_choice(const char *choices, const char *word, unsigned *out)
{
    for (*out = 0; *choices;) {
        size_t length = strcspn(choices, "/|");
        if (spells(word, choices, length)) {
            return true;
        }
        choices += length;
        *out += *choices == '|';
        choices += *choices != '\0';
    }
    return false;
}

struct label setting_choices(const struct setting *setting)
{
    struct label list = {""};
    // A first choice without a name stands for "not given".
    unsigned first = setting->choices[0] == '|';
    for (unsigned i = first; *choice_name(setting->choices, i).text; i++) {
        bool last = !*choice_name(setting->choices, i + 1).text;
        const char *joint = i == first ? "" : last ? " or " : ", ";
        label_append(&list, "%s%s", joint, choice_name(setting->choices, i).text);
    }
    return list;
}

static wattif_status parse_number(const struct setting *setting, const char *text, double *out,
                                  wattif_error *err)
{
    wattif_status status = units_parse(text, setting->unit, out, err);
    bool whole = setting->type != SETTING_QUANTITY;
    if (whole && (status != WATTIF_OK || *out != floor(*out))) {
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not a whole number", text);
    }
    if (status == WATTIF_OK && !(*out >= setting->least && *out <= setting->most)) {
        return error_set(err, WATTIF_EINPUT, "%.80s is out of range; it can be from %s to %s", text,
                         format_quantity(setting->least, setting->unit).text,
                         format_quantity(setting->most, setting->unit).text);
    }
    return status;
}

static wattif_status parse_list(const struct setting *setting, const char *text,
                                struct count_list *list, wattif_error *err)
{
    static const char separators[] = "[]xX, \t";
    for (const char *at = text; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
        if (list->count == LIST_MOST) {
            return error_set(err, WATTIF_EINPUT, "a list holds at most %d numbers", LIST_MOST);
        }
        double number = 0;
        struct label word = label_format("%.*s", (int)strcspn(at, separators), at);
        wattif_status status = parse_number(setting, word.text, &number, err);
        if (status != WATTIF_OK) {
            return status;
        }
        list->items[list->count++] = (uint32_t)number;
    }
    if (list->count == 0) {
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not a list such as 8x8x8", text);
    }
    return WATTIF_OK;
}

static wattif_status parse_value(const struct setting *setting, const char *text,
                                 union value *value, wattif_error *err)
{
    double number = 0;
    unsigned choice = 0;
    wattif_status status = WATTIF_OK;
    switch (setting->type) {
    case SETTING_QUANTITY:
        return parse_number(setting, text, &value->quantity, err);
    case SETTING_COUNT:
        status = parse_number(setting, text, &number, err);
        value->count = status == WATTIF_OK ? (uint32_t)number : 0;
        return status;
    case SETTING_CHOICE:
        if (!*text || !find_choice(setting->choices, text, &value->choice)) {
            return error_set(err, WATTIF_EINPUT, "'%.80s' is not %s", text,
                             setting_choices(setting).text);
        }
        return WATTIF_OK;
    case SETTING_SWITCH:
        if (!find_choice("no/false/off|yes/true/on", text, &choice)) {
            return error_set(err, WATTIF_EINPUT, "'%.80s' is not yes or no", text);
        }
        value->on = choice == 1;
        return WATTIF_OK;
    case SETTING_LIST:
        return parse_list(setting, text, &value->list, err);
    case SETTING_CURVE:
        return curve_parse(text, setting->least, setting->most, &value->curve, err);
    default:
        if (strlen(text) >= sizeof value->text) {
            return error_set(err, WATTIF_EINPUT, "the text is too long");
        }
        memcpy(value->text, text, strlen(text) + 1);
        return WATTIF_OK;
    }
}

wattif_status setting_parse(const struct setting *setting, void *object, const char *text,
                            wattif_error *err)
{
    if (setting->initial && strcmp(setting->initial, "auto") == 0 && !strcasecmp(text, "auto")) {
        store_auto(setting, object);
        return WATTIF_OK;
    }
    union value value = {.text = ""};
    wattif_status status = parse_value(setting, text, &value, err);
    if (status == WATTIF_OK) {
        store(setting, object, &value);
    } else {
        error_prefix(err, "%s: ", setting->key);
    }
    return status;
}

wattif_status settings_assign(const struct settings *table, void *object, const char *key,
                              const char *text, wattif_error *err)
{
    const struct setting *setting = NULL;
    wattif_status status = settings_find(table, key, &setting, err);
    return status == WATTIF_OK ? setting_parse(setting, object, text, err) : status;
}

bool setting_is_auto(const struct setting *setting, const void *object)
{
    if (setting->initial && strcmp(setting->initial, "auto") != 0) {
        return false;
    }
    union value value = value_of(setting, object);
    switch (setting->type) {
    case SETTING_QUANTITY:
        return isnan(value.quantity);
    case SETTING_TEXT:
        return value.text[0] == '\0';
    default:
        return value.count == 0;
    }
}

struct label setting_format(const struct setting *setting, const void *object)
{
    if (setting_is_auto(setting, object)) {
        return label_format("auto");
    }
    union value value = value_of(setting, object);
    struct label label = {""};
    switch (setting->type) {
    case SETTING_QUANTITY:
        return format_quantity(value.quantity, setting->unit);
    case SETTING_COUNT:
        return label_format("%u", value.count);
    case SETTING_CHOICE:
        return choice_name(setting->choices, value.choice);
    case SETTING_SWITCH:
        return label_format("%s", value.on ? "yes" : "no");
    case SETTING_LIST:
        for (uint32_t i = 0; i < value.list.count; i++) {
            label_append(&label, "%s%u", i ? "x" : "", value.list.items[i]);
        }
        return label;
    case SETTING_CURVE:
        for (uint32_t i = 0; i < value.curve.count; i++) {
            label_append(&label, "%s%.0f=%g", i ? " " : "", value.curve.points[i].bytes,
                         value.curve.points[i].factor);
        }
        return label;
    default:
        return label_format("%s", value.text);
    }
}
