// SPDX-License-Identifier: BSD-3-Clause
// Parsing a profile's anchor.xml: its metrics, call tree and locations.
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/cubex/parts.h"

enum { MOST_NAME_BYTES = 1 << 16, MOST_NAMES_BYTES = 1 << 28, CHUNK_BYTES = 1 << 20 };

enum element {
    OTHER,
    NAME,
    RANK,
    REGION,
    LOCATION,
    GROUP,
    HOST,
    CNODE,
    PARAMETER,
    METRIC,
    UNIQUE_NAME,
    DATA_TYPE,
    ATTRIBUTE,
    ELEMENTS,
};

static const char *const element_names[ELEMENTS] = {
    "",      "name",      "rank",   "region",    "location", "locationgroup", "systemtreenode",
    "cnode", "parameter", "metric", "uniq_name", "dtype",    "attr",
};

struct open_element {
    enum element element;
    size_t index; // of the metric, region, node or location that it made
};

struct parser {
    XML_Parser expat;
    struct cubex *profile;
    const char *problem;
    struct open_element open[CUBEX_MOST_DEPTH + 1];
    size_t depth;
    size_t item_count;
    size_t names_bytes;
    ARRAY(const char *) region_names;
    struct map regions; // from an id to an index of region_names
    const char *host;
    int32_t rank;
    char text[MOST_NAME_BYTES]; // a longer one is cut
    size_t text_length;
};

static void require(struct parser *parser, bool holds, const char *problem)
{
    if (!holds && !parser->problem) {
        parser->problem = problem;
        XML_StopParser(parser->expat, XML_FALSE);
    }
}

static const char *keep(struct parser *parser, const char *text)
{
    parser->names_bytes += strlen(text);
    require(parser, parser->names_bytes <= MOST_NAMES_BYTES, "its names pass the limit of 256 MiB");
    return run_text(&parser->profile->texts, text);
}

static const char *attribute(const char **attributes, const char *key)
{
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], key) == 0) {
            return attributes[1];
        }
    }
    return "";
}

static uint32_t number(struct parser *parser, const char *text)
{
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    require(parser, end != text && !*end && value <= INT32_MAX, "an id or rank is not a number");
    return (uint32_t)value;
}

static bool add_node(struct parser *parser, const char **attributes)
{
    struct open_element outer = parser->open[parser->depth - 1];
    struct cubex_node node = {number(parser, attribute(attributes, "id")),
                              number(parser, attribute(attributes, "calleeId")),
                              outer.element == CNODE ? (int32_t)outer.index : CUBEX_NO_PARENT, ""};
    const uint64_t *region = map_find(&parser->regions, node.region);
    require(parser, region, "a call path names a region that is not there");
    node.name = region ? parser->region_names.items[*region] : "";
    return ARRAY_PUSH(parser->profile->nodes, node);
}

static bool add_parameter(struct parser *parser, struct cubex_node *node, const char **attributes)
{
    char *name = text_format("%s[%s=%s]", node->name, attribute(attributes, "parkey"),
                             attribute(attributes, "parvalue"));
    if (!name) {
        return false;
    }
    node->name = keep(parser, name);
    free(name);
    return true;
}

static bool add_metric(struct parser *parser, const char **attributes)
{
    const char *type = attribute(attributes, "type");
    struct cubex_metric metric = {.id = number(parser, attribute(attributes, "id")), .name = ""};
    metric.is_inclusive = strcmp(type, "INCLUSIVE") == 0;
    metric.is_stored = metric.is_inclusive || strcmp(type, "EXCLUSIVE") == 0;
    require(parser, parser->profile->metrics.count < CUBEX_MOST_METRICS,
            "it passes the limit of 1,024 metrics");
    return ARRAY_PUSH(parser->profile->metrics, metric);
}

// False when memory runs out.
static bool add_item(struct parser *parser, struct open_element *open, const char **attributes)
{
    struct cubex *profile = parser->profile;
    switch (open->element) {
    case METRIC:
        open->index = profile->metrics.count;
        return add_metric(parser, attributes);
    case REGION:
        open->index = parser->region_names.count;
        return ARRAY_PUSH(parser->region_names, "") &&
               map_put(&parser->regions, number(parser, attribute(attributes, "id")), open->index);
    case CNODE:
        open->index = profile->nodes.count;
        return add_node(parser, attributes);
    case PARAMETER:
        return open[-1].element != CNODE ||
               add_parameter(parser, &profile->nodes.items[open[-1].index], attributes);
    case LOCATION:
        open->index = profile->locations.count;
        return ARRAY_PUSH(profile->locations,
                          (struct cubex_location){number(parser, attribute(attributes, "Id")),
                                                  parser->rank, 0, parser->host});
    case ATTRIBUTE:
        if (strcmp(attribute(attributes, "key"), "Creator") == 0) {
            profile->creator = keep(parser, attribute(attributes, "value"));
        }
        return true;
    default:
        return true;
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct parser *parser = context;
    require(parser, parser->depth < CUBEX_MOST_DEPTH, "it nests deeper than the limit of 4,096");
    if (parser->problem) {
        return;
    }
    enum element element = ELEMENTS - 1;
    while (element != OTHER &&
           (*name != *element_names[element] || strcmp(name, element_names[element]) != 0)) {
        element--;
    }
    parser->text_length = 0;
    parser->open[++parser->depth] = (struct open_element){element, 0};
    parser->item_count += element == REGION || element == CNODE || element == LOCATION;
    require(parser, parser->item_count <= CUBEX_MOST_ITEMS,
            "it passes the limit of 4,194,304 regions, call paths and locations");
    require(parser, add_item(parser, &parser->open[parser->depth], attributes), "out of memory");
}

static void on_text(void *context, const char *text, int length)
{
    struct parser *parser = context;
    size_t taken = MIN((size_t)length, sizeof parser->text - 1 - parser->text_length);
    memcpy(parser->text + parser->text_length, text, taken);
    parser->text_length += taken;
}

static void on_end(void *context, const char *name)
{
    (void)name;
    struct parser *parser = context;
    if (parser->problem) {
        return;
    }
    struct cubex *profile = parser->profile;
    enum element element = parser->open[parser->depth--].element;
    struct open_element outer = parser->open[parser->depth];
    if (element == OTHER) {
        return;
    }
    parser->text[parser->text_length] = '\0';
    const char *text = text_trim(parser->text);
    parser->text_length = 0;
    if (element == NAME && outer.element == REGION) {
        parser->region_names.items[outer.index] = keep(parser, text);
    } else if (element == NAME && outer.element == HOST) {
        parser->host =
            keep(parser, text_starts_with(text, "node ") ? text + strlen("node ") : text);
    } else if (element == RANK && outer.element == GROUP) {
        parser->rank = (int32_t)number(parser, text);
    } else if (element == RANK && outer.element == LOCATION) {
        profile->locations.items[outer.index].thread = (int32_t)number(parser, text);
    } else if (element == UNIQUE_NAME && outer.element == METRIC) {
        profile->metrics.items[outer.index].name = keep(parser, text);
    } else if (element == DATA_TYPE && outer.element == METRIC) {
        profile->metrics.items[outer.index].type = cubex_find_type(text);
    }
}

// No profile has one, and its entities could grow without end.
static void on_doctype(void *context, const char *name, const char *system, const char *public_id,
                       int has_subset)
{
    (void)name, (void)system, (void)public_id, (void)has_subset;
    require(context, false, "it has a DOCTYPE");
}

static int by_id(const void *a, const void *b)
{
    uint32_t x = ((const struct cubex_location *)a)->id;
    uint32_t y = ((const struct cubex_location *)b)->id;
    return (x > y) - (x < y);
}

static wattif_status check_shape(struct cubex *profile, wattif_error *err)
{
    size_t locations = profile->locations.count;
    if (profile->texts.is_out_of_memory) {
        return error_no_memory(err);
    }
    if (locations == 0 || profile->nodes.count == 0 || profile->metrics.count == 0) {
        return error_set(err, WATTIF_EINPUT, "anchor.xml lacks metrics, call paths or locations");
    }
    if ((uint64_t)locations * profile->nodes.count * profile->metrics.count > CUBEX_MOST_VALUES) {
        return error_set(
            err, WATTIF_EINPUT,
            "%zu call paths x %zu locations x %zu metrics pass the limit of 2^27 values",
            profile->nodes.count, locations, profile->metrics.count);
    }
    qsort(profile->locations.items, locations, sizeof *profile->locations.items, by_id);
    for (size_t i = 0; i < locations; i++) {
        if (profile->locations.items[i].id != i) {
            return error_set(err, WATTIF_EINPUT, "anchor.xml has no location with the Id %zu", i);
        }
    }
    return WATTIF_OK;
}

static wattif_status parse(struct parser *parser, struct bytes xml, wattif_error *err)
{
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser->expat, on_text);
    XML_SetStartDoctypeDeclHandler(parser->expat, on_doctype);
    for (size_t at = 0; at < xml.size; at += CHUNK_BYTES) {
        size_t size = MIN(xml.size - at, CHUNK_BYTES);
        if (XML_Parse(parser->expat, (const char *)xml.data + at, (int)size,
                      at + size == xml.size) != XML_STATUS_OK) {
            return error_set(err, WATTIF_EINPUT, "anchor.xml:%lu: %s",
                             (unsigned long)XML_GetCurrentLineNumber(parser->expat),
                             parser->problem ? parser->problem
                                             : XML_ErrorString(XML_GetErrorCode(parser->expat)));
        }
    }
    return check_shape(parser->profile, err);
}

wattif_status cubex_parse_anchor(struct bytes xml, struct cubex *profile, wattif_error *err)
{
    struct parser *parser = calloc(1, sizeof *parser);
    if (!parser) {
        return error_no_memory(err);
    }
    parser->profile = profile;
    parser->host = "";
    parser->expat = XML_ParserCreate(NULL);
    wattif_status status = parser->expat ? parse(parser, xml, err) : error_no_memory(err);
    XML_ParserFree(parser->expat);
    free(parser->region_names.items);
    map_clear(&parser->regions);
    free(parser);
    return status;
}
