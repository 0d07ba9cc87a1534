// SPDX-License-Identifier: BSD-3-Clause
// The .cubex reader, against what pycubexr and Cube read in real profiles.
#include "store/cubex/cubex.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "base/text.h"
#include "support/check.h"

enum { MOST_FIELDS = 32, LINE_BYTES = 1024 };

static struct path folder;
static wattif_error err;

// The number of fields, or 0 at the end. Quoted commas split too, so count from the nearer end.
static size_t read_fields(FILE *file, char line[LINE_BYTES], char *fields[MOST_FIELDS])
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        fields[i] = line;
    }
    for (char *rest = fgets(line, LINE_BYTES, file); rest && count < MOST_FIELDS;) {
        fields[count++] = text_trim(strsep(&rest, ","));
    }
    return count;
}

// The other readers give 0 for a wrapped count.
static double value_at(const struct cubex *profile, const struct cubex_matrix *matrix,
                       const char *id, size_t location)
{
    size_t node = 0;
    while (profile->nodes.items[node].id != strtoul(id, NULL, 10)) {
        node++;
    }
    double value = matrix->values.items[node * profile->locations.count + location];
    return isnan(value) ? 0 : value;
}

static void check_spot(char **fields, char **last)
{
    struct cubex profile = {0};
    struct cubex_matrix matrix = {0};
    assert_ok(cubex_open_file(path_join(folder.text, fields[0]).text, &profile, &err), &err);
    const struct cubex_metric *metric = cubex_find_metric(&profile, fields[1]);
    assert_ok(cubex_read(&profile, metric, &matrix, &err), &err);
    assert_int_equal(metric->is_inclusive, strcmp(fields[2], "INCLUSIVE") == 0);
    double tolerance = metric->type->encoding == CUBEX_REAL ? 1e-9 : 0;
    size_t location = strtoul(last[-4], NULL, 10);
    double sum = 0;
    for (size_t i = 0; i < profile.locations.count; i++) {
        sum += value_at(&profile, &matrix, fields[3], i);
    }
    assert_near(sum, strtod(*last, NULL), tolerance);
    assert_near(value_at(&profile, &matrix, fields[3], location), strtod(last[-3], NULL),
                tolerance);
    cubex_convert(&profile, metric, &matrix);
    assert_near(value_at(&profile, &matrix, fields[3], location),
                strtod(last[metric->is_inclusive ? -1 : -2], NULL), tolerance);
    cubex_matrix_clear(&matrix);
    cubex_clear(&profile);
}

TEST(spot_values_are_those_of_pycubexr)
{
    FILE *file = fopen(path_join(folder.text, "expected.csv").text, "r");
    char line[LINE_BYTES];
    char *fields[MOST_FIELDS];
    int checked = 0;
    read_fields(file, line, fields);
    for (size_t count; (count = read_fields(file, line, fields)) >= 10; checked++) {
        check_spot(fields, fields + count - 1);
    }
    fclose(file);
    assert_int_equal(checked, 77);
}

// Cube's inclusive view takes extremes over a subtree, where the reader leaves them as stored.
static void spread_extremes(const struct cubex *profile, bool is_least, double *values)
{
    size_t locations = profile->locations.count;
    for (size_t i = profile->nodes.count * locations; i-- > locations;) {
        size_t parent = (size_t)profile->nodes.items[i / locations].parent;
        double *outer = &values[parent * locations + i % locations];
        *outer = is_least ? fmin(*outer, values[i]) : fmax(*outer, values[i]);
    }
}

static void check_dump(const char *name, bool is_inclusive)
{
    struct cubex profile = {0};
    struct label file_name = label_format("%s.cubex", name);
    assert_ok(cubex_open_file(path_join(folder.text, file_name.text).text, &profile, &err), &err);
    file_name = label_format("%s.%s.csv", name, is_inclusive ? "incl" : "excl");
    FILE *file = fopen(path_join(folder.text, file_name.text).text, "r");
    char line[LINE_BYTES];
    char *fields[MOST_FIELDS];
    struct cubex_matrix matrix = {0};
    for (size_t column = 2; column < read_fields(file, line, fields); column++, rewind(file)) {
        const struct cubex_metric *metric = cubex_find_metric(&profile, fields[column]);
        assert_ok(cubex_read(&profile, metric, &matrix, &err), &err);
        if (metric->type->is_extreme && is_inclusive) {
            spread_extremes(&profile, text_starts_with(metric->name, "min_"), matrix.values.items);
        }
        if (metric->is_inclusive != is_inclusive) {
            cubex_convert(&profile, metric, &matrix);
        }
        size_t rows = 0;
        for (; read_fields(file, line, fields) > column; rows++) {
            assert_near(value_at(&profile, &matrix, fields[0], strtoul(fields[1], NULL, 10)),
                        strtod(fields[column], NULL),
                        metric->type->encoding == CUBEX_REAL ? 1e-5 : 0);
        }
        assert_int_equal(rows, matrix.values.count);
    }
    assert_true(matrix.values.count > 0);
    fclose(file);
    cubex_matrix_clear(&matrix);
    cubex_clear(&profile);
}

TEST(every_value_is_that_of_cubes_dumps)
{
    for (int is_inclusive = 0; is_inclusive < 2; is_inclusive++) {
        check_dump("blast", is_inclusive);
        check_dump("call_tree", is_inclusive);
    }
}

TEST(a_damaged_profile_is_read_or_refused)
{
    struct random random = random_stream(3, 0);
    int refused = 0;
    for (int trial = 0; trial < 1000; trial++) {
        struct bytes file = {0};
        const char *name = trial % 2 ? "mm_x1_compressed.cubex" : "mm_x2000_compressed.cubex";
        assert_ok(bytes_read_file(path_join(folder.text, name).text, &file, &err), &err);
        for (int i = 0; i < 4; i++) {
            file.data[random_below(&random, (uint32_t)file.size)] = (uint8_t)random_next(&random);
        }
        struct cubex profile = {0};
        struct cubex_matrix matrix = {0};
        wattif_status status = cubex_open(file, &profile, &err);
        for (size_t i = 0; status == WATTIF_OK && i < profile.metrics.count; i++) {
            status = cubex_read(&profile, &profile.metrics.items[i], &matrix, &err);
        }
        assert_true(status == WATTIF_OK || status == WATTIF_EINPUT);
        refused += status != WATTIF_OK;
        cubex_matrix_clear(&matrix);
        cubex_clear(&profile);
    }
    assert_in_range(refused, 100, 999);
}

int main(void)
{
    const char *shared = getenv("SHARED");
    folder = path_join(shared ? shared : "", "noise/data");
    if (access(folder.text, R_OK) != 0) {
        puts("skipped: the public test files are absent");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spot_values_are_those_of_pycubexr),
        cmocka_unit_test(every_value_is_that_of_cubes_dumps),
        cmocka_unit_test(a_damaged_profile_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
