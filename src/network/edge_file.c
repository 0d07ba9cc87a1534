// SPDX-License-Identifier: BSD-3-Clause
// Reads an edge list.
#include "network/edge_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/textfile.h"

enum { MOST_NUMBER = 999999 };

static const char separators[] = " \t,";

struct reading {
    struct edge_file *file;
    uint32_t line;
    ARRAY(uint32_t) place_of; // each number among the switches, from 1; 0 if it is unused
};

// Moves `text` past the number.
static bool scan_number(char **text, uint32_t *out)
{
    if (!isdigit((unsigned char)**text)) {
        return false;
    }
    unsigned long number = strtoul(*text, text, 10);
    *out = (uint32_t)number;
    return number <= MOST_NUMBER;
}

static wattif_status refuse_word(const char *word, wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT, "'%.40s' is not a switch; use a number from 0 to %d", word,
                     MOST_NUMBER);
}

static wattif_status name_switch(struct reading *reading, uint32_t number, bool has_nodes,
                                 wattif_error *err)
{
    struct edge_file *file = reading->file;
    if (!ARRAY_RESERVE(reading->place_of, (size_t)number + 1)) {
        return error_no_memory(err);
    }
    uint32_t *place = &reading->place_of.items[number];
    if (!*place) {
        if (file->switches.count == EDGE_FILE_MOST_SWITCHES) {
            return error_set(err, WATTIF_EINPUT, "an edge list can have at most %d switches",
                             EDGE_FILE_MOST_SWITCHES);
        }
        if (!ARRAY_PUSH(file->switches,
                        (struct edge_switch){.number = number, .line = reading->line})) {
            return error_no_memory(err);
        }
        *place = (uint32_t)file->switches.count;
    }
    struct edge_switch *named = &file->switches.items[*place - 1];
    file->node_switches += has_nodes && !named->has_nodes;
    named->has_nodes |= has_nodes;
    return WATTIF_OK;
}

static wattif_status read_nodes(struct reading *reading, char **rest, wattif_error *err)
{
    char *word = strtok_r(NULL, separators, rest);
    if (!word) {
        return error_set(err, WATTIF_EINPUT, "name the switches with nodes, as in 'nodes 0-15 20'");
    }
    wattif_status status = WATTIF_OK;
    for (; word && status == WATTIF_OK; word = strtok_r(NULL, separators, rest)) {
        char *at = word;
        uint32_t first = 0;
        bool is_valid = scan_number(&at, &first);
        uint32_t last = first;
        if (is_valid && *at == '-') {
            at++;
            is_valid = scan_number(&at, &last) && last >= first;
        }
        if (!is_valid || *at) {
            return refuse_word(word, err);
        }
        for (uint32_t number = first; number <= last && status == WATTIF_OK; number++) {
            status = name_switch(reading, number, true, err);
        }
    }
    return status;
}

static wattif_status read_edge(struct reading *reading, char *word, char **rest, wattif_error *err)
{
    struct edge edge = {0};
    for (uint32_t i = 0; i < 2; i++, word = strtok_r(NULL, separators, rest)) {
        char *at = word;
        if (!word) {
            return error_set(err, WATTIF_EINPUT, "a link needs two switches, as in '3 7'");
        }
        if (!scan_number(&at, &edge.ends[i]) || *at) {
            return refuse_word(word, err);
        }
        wattif_status status = name_switch(reading, edge.ends[i], false, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    edge.is_global = word && strcasecmp(word, "global") == 0;
    word = edge.is_global ? strtok_r(NULL, separators, rest) : word;
    if (word) {
        return error_set(err, WATTIF_EINPUT,
                         "only 'global' may follow a link's two switches; remove '%.40s'", word);
    }
    if (edge.ends[0] == edge.ends[1]) {
        return error_set(err, WATTIF_EINPUT, "switch %u is linked to itself; remove the line",
                         edge.ends[0]);
    }
    return ARRAY_PUSH(reading->file->edges, edge) ? WATTIF_OK : error_no_memory(err);
}

static wattif_status read_line(struct reading *reading, char *line, wattif_error *err)
{
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    char *word = strtok_r(line, separators, &rest);
    if (!word) {
        return WATTIF_OK;
    }
    return strcasecmp(word, "nodes") == 0 ? read_nodes(reading, &rest, err)
                                          : read_edge(reading, word, &rest, err);
}

static int compare_switches(const void *left, const void *right)
{
    const struct edge_switch *a = left;
    const struct edge_switch *b = right;
    return a->has_nodes != b->has_nodes ? b->has_nodes - a->has_nodes
                                        : (int)a->number - (int)b->number;
}

static void put_in_order(struct edge_file *file, uint32_t *place_of)
{
    qsort(file->switches.items, file->switches.count, sizeof(struct edge_switch), compare_switches);
    for (uint32_t id = 0; id < file->switches.count; id++) {
        place_of[file->switches.items[id].number] = id;
    }
    for (size_t i = 0; i < 2 * file->edges.count; i++) {
        uint32_t *end = &file->edges.items[i / 2].ends[i % 2];
        *end = place_of[*end];
        file->switches.items[*end].links++;
    }
    // Where none is marked, all have nodes.
    if (file->node_switches == 0) {
        file->node_switches = (uint32_t)file->switches.count;
    }
}

wattif_status edge_file_read(const char *path, struct edge_file *out, wattif_error *err)
{
    char *text = NULL;
    wattif_status status = textfile_read(path, &text, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct reading reading = {.file = out};
    for (char *rest = text; rest && status == WATTIF_OK;) {
        reading.line++;
        status = read_line(&reading, strsep(&rest, "\n"), err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%u: ", path, reading.line);
    } else if (!reading.place_of.items) {
        status = error_set(err, WATTIF_EINPUT,
                           "%s: there are no links; give each a line such as '3 7'", path);
    } else {
        put_in_order(out, reading.place_of.items);
    }
    free(reading.place_of.items);
    free(text);
    return status;
}

void edge_file_clear(struct edge_file *file)
{
    free(file->switches.items);
    free(file->edges.items);
}
