// SPDX-License-Identifier: BSD-3-Clause
// The table of harnesses, and their ways to take an input apart.
#include "fuzz/harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/files.h"

const struct harness harnesses[] = {
#define HARNESS(name, mutations) {#name, fuzz_##name, mutations},
#include "fuzz/harnesses.def"
    {0},
};

void require(bool holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "SUMMARY: harness: %s\n", message);
        abort();
    }
}

wattif_status harness_run(const struct harness *harness, struct input input, wattif_error *err)
{
    *err->text = '\0';
    wattif_status status = harness->run(input, err);
    require(status == WATTIF_OK || *err->text, "a refusal has no message");
    require(status != WATTIF_ENOMEM, "a small input used up the memory");
    return status;
}

struct input input_part(struct input *input)
{
    static const char divider[] = "\n@@\n";
    const uint8_t *end = memmem(input->data, input->size, divider, strlen(divider));
    struct input part = {input->data, end ? (size_t)(end - input->data) : input->size};
    size_t taken = end ? part.size + strlen(divider) : part.size;
    *input = (struct input){input->data + taken, input->size - taken};
    return part;
}

const char *input_text(struct input input)
{
    // On the heap and no longer than it must be, so that a read past its end is seen.
    static char *text;
    free(text);
    text = strndup((const char *)input.data, input.size);
    require(text, "out of memory");
    return text;
}

bool input_has_path(struct input input)
{
    return memchr(input.data, '/', input.size) || memmem(input.data, input.size, "..", 2);
}

const char *input_save(struct input input, const char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int file = open(path, flags, 0600);
    const char *slash = strrchr(path, '/');
    if (file < 0 && slash &&
        files_make_folders(label_format("%.*s", (int)(slash - path), path).text)) {
        file = open(path, flags, 0600);
    }
    require(file >= 0 && write(file, input.data, input.size) == (ssize_t)input.size,
            "cannot write in the scratch folder");
    close(file);
    return path;
}

const char *text_save(const char *text, const char *path)
{
    return input_save((struct input){(const uint8_t *)text, strlen(text)}, path);
}
