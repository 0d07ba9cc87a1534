// SPDX-License-Identifier: BSD-3-Clause
// seeded SEEDS KEPT: runs each harness on its seeds, on fixed mutations of them, and on the inputs
// that once broke it. The input that is under way is in the file "current".
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "fuzz/harness.h"

static struct input load(const char *path, uint8_t data[INPUT_MOST_BYTES])
{
    FILE *file = fopen(path, "re");
    require(file, "cannot read an input");
    struct input input = {data, fread(data, 1, INPUT_MOST_BYTES, file)};
    require(fgetc(file) == EOF, "an input is too long");
    fclose(file);
    return input;
}

static wattif_status run(const struct harness *harness, struct input input, wattif_error *err)
{
    input_save(input, "current");
    return harness_run(harness, input, err);
}

static glob_t list(const char *folder, const struct harness *harness)
{
    char *pattern = text_format("%s/%s/*", folder, harness->name);
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    free(pattern);
    return files;
}

// A seed must be accepted, or its mutations would never get far. A kept input's name tells what
// must become of it.
static bool check_files(const struct harness *harness, const glob_t *files)
{
    bool are_right = true;
    for (size_t i = 0; i < files->gl_pathc; i++) {
        const char *path = files->gl_pathv[i];
        uint8_t data[INPUT_MOST_BYTES];
        wattif_error err;
        bool is_refused = run(harness, load(path, data), &err) != WATTIF_OK;
        if (is_refused != text_ends_with(path, ".refused")) {
            fprintf(stderr, "%s: %s\n", path, is_refused ? err.text : "it was accepted");
            are_right = false;
        }
    }
    return are_right;
}

static void run_mutations(const struct harness *harness, const glob_t *seeds)
{
    require(seeds->gl_pathc > 0, "a harness has no seeds");
    for (unsigned i = 0; i < harness->mutations; i++) {
        uint8_t data[INPUT_MOST_BYTES];
        struct input input = load(seeds->gl_pathv[i % seeds->gl_pathc], data);
        struct random random = random_stream(1, i);
        for (unsigned changes = 1 + random_below(&random, 3); changes > 0; changes--) {
            input.size = mutate(data, input.size, sizeof data, &random);
        }
        wattif_error err;
        run(harness, input, &err);
    }
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage: seeded SEEDS KEPT");
    bool is_sound = true;
    for (const struct harness *harness = harnesses; harness->name; harness++) {
        fprintf(stderr, "%s\n", harness->name);
        glob_t seeds = list(argv[1], harness);
        glob_t kept = list(argv[2], harness);
        is_sound &= check_files(harness, &seeds);
        is_sound &= check_files(harness, &kept);
        run_mutations(harness, &seeds);
        globfree(&seeds);
        globfree(&kept);
    }
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
