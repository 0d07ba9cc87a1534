// SPDX-License-Identifier: BSD-3-Clause
// The values of a profile's metrics, from its N.index and N.data members.
#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/cubex/parts.h"

#define INDEX_MAGIC "CUBEX.INDEX"
#define PLAIN_MAGIC "CUBEX.DATA"
#define PACKED_MAGIC "ZCUBEX.DATA"

enum { ORDER_AT = 11, FORMAT_AT = 17, ROW_COUNT_AT = 18, POSITIONS_AT = 22 };
enum { FORMAT_SPARSE = 1, FORMAT_DENSE = 3 };
enum { PLAIN_ROWS_AT = 10, PACKED_TABLE_AT = 19, PACKED_ENTRY_BYTES = 24 };

static const struct cubex_type types[] = {
    {"DOUBLE", 8, CUBEX_REAL, false},
    {"FLOAT", 8, CUBEX_REAL, false},
    {"MINDOUBLE", 8, CUBEX_REAL, true},
    {"MAXDOUBLE", 8, CUBEX_REAL, true},
    {"UINT64", 8, CUBEX_UNSIGNED, false},
    {"UNSIGNED INTEGER", 8, CUBEX_UNSIGNED, false},
    {"INT64", 8, CUBEX_SIGNED, false},
    {"INTEGER", 8, CUBEX_SIGNED, false},
    {"SIGNED INTEGER", 8, CUBEX_SIGNED, false},
    {"UINT32", 4, CUBEX_UNSIGNED, false},
    {"UNSIGNED INT", 4, CUBEX_UNSIGNED, false},
    {"INT32", 4, CUBEX_SIGNED, false},
    {"INT", 4, CUBEX_SIGNED, false},
    {"SIGNED INT", 4, CUBEX_SIGNED, false},
    {"UINT16", 2, CUBEX_UNSIGNED, false},
    {"UNSIGNED SHORT INT", 2, CUBEX_UNSIGNED, false},
    {"INT16", 2, CUBEX_SIGNED, false},
    {"SHORT INT", 2, CUBEX_SIGNED, false},
    {"SIGNED SHORT INT", 2, CUBEX_SIGNED, false},
    {"UINT8", 1, CUBEX_UNSIGNED, false},
    {"CHAR", 1, CUBEX_UNSIGNED, false},
    {"INT8", 1, CUBEX_SIGNED, false},
};

const struct cubex_type *cubex_find_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(types[i].name, name) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

struct rows {
    bool is_big_endian;
    size_t count;
    const unsigned char *positions; // NULL if every node has a row
    struct bytes data;
    bool is_packed;
    struct bytes unpacked; // room for one row
};

static bool starts_with(struct bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

static bool read_index(struct bytes index, size_t node_count, struct rows *rows)
{
    if (index.size <= FORMAT_AT || !starts_with(index, INDEX_MAGIC)) {
        return false;
    }
    rows->is_big_endian = index.data[ORDER_AT] == 0;
    if (bytes_number(index.data + ORDER_AT, 4, rows->is_big_endian) != 1) {
        return false;
    }
    if (index.data[FORMAT_AT] == FORMAT_DENSE) {
        rows->count = node_count;
        return true;
    }
    if (index.data[FORMAT_AT] != FORMAT_SPARSE || index.size < POSITIONS_AT) {
        return false;
    }
    rows->count = bytes_number(index.data + ROW_COUNT_AT, 4, rows->is_big_endian);
    rows->positions = index.data + POSITIONS_AT;
    return rows->count <= node_count && index.size == POSITIONS_AT + 4 * rows->count;
}

static bool has_all_rows(const struct rows *rows)
{
    if (rows->is_packed) {
        return rows->data.size >= PACKED_TABLE_AT + PACKED_ENTRY_BYTES * rows->count;
    }
    return starts_with(rows->data, PLAIN_MAGIC) &&
           rows->data.size == PLAIN_ROWS_AT + rows->count * rows->unpacked.size;
}

// NULL if it is damaged.
static const unsigned char *row_bytes(const struct rows *rows, size_t row)
{
    if (!rows->is_packed) {
        return rows->data.data + PLAIN_ROWS_AT + row * rows->unpacked.size;
    }
    const unsigned char *entry = rows->data.data + PACKED_TABLE_AT + PACKED_ENTRY_BYTES * row;
    size_t start = PACKED_TABLE_AT + PACKED_ENTRY_BYTES * rows->count;
    uint64_t offset = bytes_number(entry + 8, 8, rows->is_big_endian);
    uint64_t size = bytes_number(entry + 16, 8, rows->is_big_endian);
    if (size == 0) {
        return memset(rows->unpacked.data, 0, rows->unpacked.size);
    }
    size_t room = rows->data.size - start;
    if (offset > room || size > room - offset) {
        return NULL;
    }
    struct bytes packed = {rows->data.data + start + offset, size};
    return bytes_inflate(packed, WRAPPED_ZLIB, rows->unpacked) ? rows->unpacked.data : NULL;
}

static double decode(const unsigned char *at, const struct cubex_type *type, bool is_big_endian)
{
    uint64_t bits = 0;
    if (type->width == sizeof bits) {
        memcpy(&bits, at, sizeof bits);
        bits = is_big_endian ? be64toh(bits) : le64toh(bits);
    } else {
        bits = bytes_number(at, type->width, is_big_endian);
    }
    if (type->encoding == CUBEX_UNSIGNED) {
        return bits > INT64_MAX ? NAN : (double)(int64_t)bits;
    }
    if (type->encoding == CUBEX_SIGNED) {
        uint64_t sign = UINT64_C(1) << (8 * type->width - 1) % 64;
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return isfinite(real) ? real : NAN;
}

static bool fill(const struct cubex *profile, const struct cubex_metric *metric,
                 const struct rows *rows, struct cubex_matrix *matrix)
{
    size_t locations = profile->locations.count;
    for (size_t row = 0; row < rows->count; row++) {
        size_t position =
            rows->positions ? bytes_number(rows->positions + 4 * row, 4, rows->is_big_endian) : row;
        const unsigned char *at = row_bytes(rows, row);
        if (position >= profile->nodes.count || !at) {
            return false;
        }
        size_t node = metric->is_inclusive ? profile->inclusive_order[position] : position;
        if (matrix->has_row.items[node]) {
            return false;
        }
        matrix->has_row.items[node] = true;
        double *values = matrix->values.items + node * locations;
        for (size_t i = 0; i < locations; i++) {
            values[i] = decode(at + i * metric->type->width, metric->type, rows->is_big_endian);
        }
    }
    return true;
}

wattif_status cubex_read(const struct cubex *profile, const struct cubex_metric *metric,
                         struct cubex_matrix *matrix, wattif_error *err)
{
    if (!cubex_is_readable(metric)) {
        return error_set(err, WATTIF_EINPUT, "%s is derived, or is not a plain number",
                         metric->name);
    }
    size_t nodes = profile->nodes.count;
    size_t count = nodes * profile->locations.count;
    if (!ARRAY_RESERVE(matrix->values, count) || !ARRAY_RESERVE(matrix->has_row, nodes)) {
        return error_no_memory(err);
    }
    matrix->values.count = count;
    matrix->has_row.count = nodes;
    memset(matrix->values.items, 0, count * sizeof(double));
    memset(matrix->has_row.items, 0, nodes * sizeof(bool));
    const struct bytes *index =
        cubex_find_member(profile, label_format("%u.index", metric->id).text);
    const struct bytes *data = cubex_find_member(profile, label_format("%u.data", metric->id).text);
    if (!index && !data) {
        return WATTIF_OK;
    }
    if (!index || !data) {
        return error_set(err, WATTIF_EINPUT, "%u.%s, of %s, is missing", metric->id,
                         index ? "data" : "index", metric->name);
    }
    struct rows rows = {.data = *data, .is_packed = starts_with(*data, PACKED_MAGIC)};
    wattif_status status =
        bytes_allocate(profile->locations.count * metric->type->width, &rows.unpacked, err);
    if (status == WATTIF_OK && !(read_index(*index, nodes, &rows) && has_all_rows(&rows) &&
                                 fill(profile, metric, &rows, matrix))) {
        status = error_set(err, WATTIF_EINPUT, "the values of %s are damaged", metric->name);
    }
    free(rows.unpacked.data);
    return status;
}

// Forwards, a node is still inclusive when its parent needs it; backwards, it is already.
void cubex_convert(const struct cubex *profile, const struct cubex_metric *metric,
                   struct cubex_matrix *matrix)
{
    size_t nodes = metric->type->is_extreme ? 0 : profile->nodes.count;
    size_t locations = profile->locations.count;
    double sign = metric->is_inclusive ? -1 : 1;
    bool stops_at_zero = metric->type->encoding == CUBEX_UNSIGNED;
    for (size_t step = 0; step < nodes; step++) {
        size_t node = metric->is_inclusive ? step : nodes - 1 - step;
        int32_t parent = profile->nodes.items[node].parent;
        for (size_t i = 0; parent != CUBEX_NO_PARENT && i < locations; i++) {
            double own = matrix->values.items[node * locations + i];
            double *outer = &matrix->values.items[(size_t)parent * locations + i];
            *outer += isnan(own) ? 0 : sign * own;
            *outer = stops_at_zero && *outer < 0 ? 0 : *outer;
        }
    }
}

void cubex_matrix_clear(struct cubex_matrix *matrix)
{
    free(matrix->values.items);
    free(matrix->has_row.items);
    *matrix = (struct cubex_matrix){0};
}
