// SPDX-License-Identifier: BSD-3-Clause
// Opening a .cubex profile: its tar archive, and the order of its rows.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "store/cubex/parts.h"

enum { TAR_BLOCK = 512, TAR_NAME_BYTES = 100, TAR_SIZE_AT = 124, TAR_SIZE_BYTES = 12 };

// Checksums and versions are not looked at, since Score-P 9.4 writes wrong ones.
static wattif_status list_members(struct cubex *profile, wattif_error *err)
{
    struct bytes archive = profile->archive;
    for (size_t at = 0; at + TAR_BLOCK <= archive.size && archive.data[at];) {
        const char *header = (const char *)archive.data + at;
        char digits[TAR_SIZE_BYTES + 1] = {0};
        memcpy(digits, header + TAR_SIZE_AT, TAR_SIZE_BYTES);
        char *end = NULL;
        uint64_t size = strtoull(digits, &end, 8);
        if (end == digits || (*end && *end != ' ')) {
            return error_set(err, WATTIF_EINPUT, "it is damaged, or is not a .cubex archive");
        }
        at += TAR_BLOCK;
        if (size > archive.size - at) {
            return error_set(err, WATTIF_EINPUT, "it is cut short, within %.100s", header);
        }
        const char *name = strncmp(header, "./", 2) == 0 ? header + 2 : header;
        if (!ARRAY_PUSH(profile->members, (struct cubex_member){name, {archive.data + at, size}})) {
            return error_no_memory(err);
        }
        at += CEIL_DIV(size, TAR_BLOCK) * TAR_BLOCK;
    }
    return WATTIF_OK;
}

const struct bytes *cubex_find_member(const struct cubex *profile, const char *name)
{
    for (size_t i = 0; i < profile->members.count; i++) {
        if (strncmp(profile->members.items[i].name, name, TAR_NAME_BYTES) == 0) {
            return &profile->members.items[i].content;
        }
    }
    return NULL;
}

static wattif_status read_anchor(struct cubex *profile, wattif_error *err)
{
    const struct bytes *anchor = cubex_find_member(profile, "anchor.xml");
    if (!anchor) {
        return error_set(err, WATTIF_EINPUT,
                         "it has no anchor.xml, so it is cut short or is not a .cubex archive");
    }
    if (!bytes_are_gzip(*anchor)) {
        return cubex_parse_anchor(*anchor, profile, err);
    }
    struct bytes xml = {0};
    wattif_status status = bytes_gunzip(*anchor, &xml, err);
    if (status == WATTIF_OK) {
        status = cubex_parse_anchor(xml, profile, err);
    }
    free(xml.data);
    return status;
}

// Rows of an inclusive metric count a root, then the children of each of its nodes in pre-order.
static wattif_status order_inclusive_rows(struct cubex *profile, wattif_error *err)
{
    size_t count = profile->nodes.count;
    const struct cubex_node *nodes = profile->nodes.items;
    uint32_t *order = profile->inclusive_order = calloc(2 * count + 1, sizeof *order);
    if (!order) {
        return error_no_memory(err);
    }
    uint32_t *next_child = order + count; // how many children at first, then where the next goes
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].parent != CUBEX_NO_PARENT) {
            next_child[nodes[i].parent]++;
        }
    }
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        order[nodes[i].parent == CUBEX_NO_PARENT ? taken++ : next_child[nodes[i].parent]++] = i;
        uint32_t children = next_child[i];
        next_child[i] = taken;
        taken += children;
    }
    return WATTIF_OK;
}

wattif_status cubex_open(struct bytes file, struct cubex *profile, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    if (bytes_are_gzip(file)) {
        status = bytes_gunzip(file, &profile->archive, err);
        free(file.data);
    } else {
        profile->archive = file;
    }
    if (status == WATTIF_OK) {
        status = list_members(profile, err);
    }
    if (status == WATTIF_OK) {
        status = read_anchor(profile, err);
    }
    return status == WATTIF_OK ? order_inclusive_rows(profile, err) : status;
}

wattif_status cubex_open_file(const char *path, struct cubex *profile, wattif_error *err)
{
    wattif_status status = bytes_read_file(path, &profile->archive, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct bytes file = profile->archive;
    profile->archive = (struct bytes){0};
    return cubex_open(file, profile, err);
}

void cubex_clear(struct cubex *profile)
{
    free(profile->metrics.items);
    free(profile->nodes.items);
    free(profile->locations.items);
    free(profile->archive.data);
    free(profile->members.items);
    free(profile->inclusive_order);
    run_clear(&profile->texts);
    *profile = (struct cubex){0};
}

const struct cubex_metric *cubex_find_metric(const struct cubex *profile, const char *name)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (strcasecmp(profile->metrics.items[i].name, name) == 0) {
            return &profile->metrics.items[i];
        }
    }
    return NULL;
}
