// SPDX-License-Identifier: BSD-3-Clause
// JSON from any bytes and numbers, and back to text without the loss of a digit.
#include "store/json.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "store/draft.h"
#include "store/utf8.h"

json_t *json_number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_quantity(double number)
{
    bool is_whole = fabs(number) < 0x1p63 && number == trunc(number);
    return is_whole ? json_integer((json_int_t)number) : json_number_or_null(number);
}

json_t *json_number_in(const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    if (!json_is_number(value)) {
        json_decref(value);
        return NULL;
    }
    return value;
}

json_t *json_text(const char *text)
{
    if (!text || utf8_is_valid(text)) {
        return json_string_nocheck(text);
    }
    char *mended = utf8_mended(text);
    json_t *string = json_string_nocheck(mended);
    free(mended);
    return string;
}

json_t *json_text_or_null(const char *text)
{
    return *text ? json_text(text) : json_null();
}

json_t *json_appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

const char *text_at(const json_t *array, size_t index)
{
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

double json_number_of(const json_t *object, const char *key)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

json_t *json_notes(const struct notes *notes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < notes->lines.count; i++) {
        json_array_append_new(array, json_text(notes->lines.items[i]));
    }
    return array;
}

struct label json_number_text(const json_t *number)
{
    if (json_is_integer(number)) {
        return label_format("%" JSON_INTEGER_FORMAT, json_integer_value(number));
    }
    double real = json_real_value(number);
    int digits = DBL_DIG;
    struct label label;
    do {
        label = label_format("%.*g", digits, real);
    } while (digits++ < DBL_DECIMAL_DIG && strtod(label.text, NULL) != real);
    if (!strpbrk(label.text, ".e")) {
        label_append(&label, ".0");
    }
    return label;
}

static void write_string(FILE *file, const char *text)
{
    putc_unlocked('"', file);
    for (; *text; text++) {
        size_t control = utf8_control_bytes(text);
        if (control) {
            text += control - 1;
            fprintf(file, *text == '\n' ? "\\n" : "\\u%04x", (unsigned char)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            putc_unlocked('\\', file);
        }
        putc_unlocked(*text, file);
    }
    putc_unlocked('"', file);
}

static void break_line(FILE *file, int depth)
{
    if (depth != JSON_ONE_LINE) {
        fprintf(file, "\n%*s", 2 * depth, "");
    }
}

static void write_members(FILE *file, const json_t *value, int depth)
{
    int inner = depth == JSON_ONE_LINE ? depth : depth + 1;
    bool is_object = json_is_object(value);
    size_t count = is_object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter((json_t *)value);
    putc_unlocked(is_object ? '{' : '[', file);
    for (size_t i = 0; i < count; i++) {
        fputs_unlocked(i ? "," : "", file);
        break_line(file, inner);
        if (is_object) {
            write_string(file, json_object_iter_key(member));
            fputs_unlocked(depth == JSON_ONE_LINE ? ":" : ": ", file);
            json_write(file, json_object_iter_value(member), inner);
            member = json_object_iter_next((json_t *)value, member);
        } else {
            json_write(file, json_array_get(value, i), inner);
        }
    }
    if (count > 0) {
        break_line(file, depth);
    }
    putc_unlocked(is_object ? '}' : ']', file);
}

void json_write(FILE *file, const json_t *value, int depth)
{
    if (json_is_object(value) || json_is_array(value)) {
        write_members(file, value, depth);
    } else if (json_is_string(value)) {
        write_string(file, json_string_value(value));
    } else if (json_is_number(value)) {
        fputs_unlocked(json_number_text(value).text, file);
    } else {
        fputs_unlocked(json_is_true(value)    ? "true"
                       : json_is_false(value) ? "false"
                                              : "null",
                       file);
    }
}

uint64_t json_hash(const json_t *value)
{
    uint64_t hash = hash_text(1, json_is_string(value) ? json_string_value(value) : "");
    for (size_t i = 0; i < json_array_size(value); i++) {
        hash = hash_mix(hash) + json_hash(json_array_get(value, i));
    }
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach((json_t *)value, key, member)
    {
        hash += hash_mix(hash_text(json_hash(member), key));
    }
    return hash_mix(hash + (uint64_t)json_integer_value(value));
}

wattif_status json_save(const char *path, const json_t *value, wattif_error *err)
{
    struct draft draft;
    if (!value) {
        return error_no_memory(err);
    }
    if (draft_open(&draft, path)) {
        json_write(draft.file, value, JSON_ONE_LINE);
        if (draft_finish(&draft, true)) {
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path, strerror(errno));
}
