// SPDX-License-Identifier: BSD-3-Clause
// Reading a small text file that a person wrote.
#include "base/textfile.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

typedef ARRAY(char) bytes;

// Leaves room for a final NUL. Reads to the end, since a pipe has no size.
static wattif_status read_bytes(FILE *file, size_t most_mib, bytes *text, wattif_error *err)
{
    for (size_t got = 1; got > 0; text->count += got) {
        if (text->count > most_mib << 20) {
            return error_set(err, WATTIF_EINPUT, "the file is larger than the limit of %zu MiB",
                             most_mib);
        }
        if (!ARRAY_RESERVE(*text, text->count + BUFSIZ + 1)) {
            return error_no_memory(err);
        }
        got = fread(text->items + text->count, 1, BUFSIZ, file);
    }
    return ferror(file) ? error_set(err, WATTIF_EINPUT, "%s", strerror(errno)) : WATTIF_OK;
}

// Windows tools write UTF-16. Text that does not convert stays, and is refused as binary.
static void convert_utf16(bytes *text)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return;
    }
    size_t room = text->count * 2;
    bytes converted = {.items = malloc(room + 1), .capacity = room + 1};
    char *from = text->items;
    char *to = converted.items;
    size_t left = text->count;
    if (to && iconv(converter, &from, &left, &to, &room) != (size_t)-1) {
        converted.count = (size_t)(to - converted.items);
        free(text->items);
        *text = converted;
    } else {
        free(converted.items);
    }
    iconv_close(converter);
}

static wattif_status normalise(bytes *text, wattif_error *err)
{
    if (text->count >= 2 &&
        (!memcmp(text->items, "\xff\xfe", 2) || !memcmp(text->items, "\xfe\xff", 2))) {
        convert_utf16(text);
    }
    if (memchr(text->items, '\0', text->count)) {
        return error_set(err, WATTIF_EINPUT, "this is not a text file");
    }
    text->items[text->count] = '\0';
    char *to = text->items;
    for (const char *from = to + (strncmp(to, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *from; from++) {
        if (*from != '\r') {
            *to++ = *from;
        } else if (from[1] != '\n') {
            *to++ = '\n';
        }
    }
    *to = '\0';
    return WATTIF_OK;
}

wattif_status textfile_read(const char *path, char **out, wattif_error *err)
{
    return textfile_read_up_to(path, TEXTFILE_MOST_BYTES >> 20, out, err);
}

wattif_status textfile_read_up_to(const char *path, size_t most_mib, char **out, wattif_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return error_set(err, WATTIF_EINPUT, "%s: %s", path, strerror(errno));
    }
    bytes text = {0};
    wattif_status status = read_bytes(file, most_mib, &text, err);
    fclose(file);
    if (status == WATTIF_OK) {
        status = normalise(&text, err);
    }
    if (status != WATTIF_OK) {
        free(text.items);
        error_prefix(err, "%s: ", path);
        return status;
    }
    *out = text.items;
    return WATTIF_OK;
}

size_t textfile_line_at(const unsigned char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
    }
    return line;
}
