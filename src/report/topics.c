// SPDX-License-Identifier: BSD-3-Clause
// The kinds of topic.
#include "report/topics.h"

static const struct topic_kind *const kinds[] = {
    &study_topic, &sweep_topic, &history_topic, &compare_topic, &what_ifs_topic, NULL,
};

void topics_tell_left_out(json_t *topics, size_t count)
{
    for (size_t i = 0; i < json_array_size(topics); i++) {
        json_object_set_new(json_array_get(topics, i), "left_out", json_integer((json_int_t)count));
    }
}

wattif_status topics_gather(const struct topic_source *source, json_t **out, wattif_error *err)
{
    *out = json_object();
    wattif_status status = *out ? WATTIF_OK : error_no_memory(err);
    for (size_t i = 0; status == WATTIF_OK && kinds[i]; i++) {
        json_t *topics = json_array();
        status = json_object_set_new(*out, kinds[i]->name, topics) == 0
                     ? kinds[i]->gather(source, topics, err)
                     : error_no_memory(err);
    }
    return status;
}
