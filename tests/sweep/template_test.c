// SPDX-License-Identifier: BSD-3-Clause
// Splitting commands, quoting words and filling placeholders.
#include "support/check.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/shell.h"
#include "campaign/sweep/plan.h"
#include "campaign/sweep/template.h"

static void random_text(struct random *random, char *text, uint32_t bytes)
{
    static const char alphabet[] = "ab '\"\\$`{}\n;|&*";
    uint32_t length = random_below(random, bytes);
    for (uint32_t i = 0; i < length; i++) {
        text[i] = alphabet[random_below(random, sizeof alphabet - 1)];
    }
    text[length] = '\0';
}

TEST(quoted_words_split_back_into_themselves)
{
    struct random random = random_stream(1, 0);
    for (int round = 0; round < 500; round++) {
        char texts[3][12];
        struct label line = {""};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            random_text(&random, texts[i], sizeof texts[i]);
            char *quoted = shell_quoted(texts[i]);
            label_append(&line, " %s", quoted);
            free(quoted);
        }
        json_t *words = json_array();
        wattif_error err;
        assert_ok(template_words(&(struct entry){.text = line.text}, words, &err), &err);
        assert_int_equal(json_array_size(words), COUNT_OF(texts));
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            assert_string_equal(text_at(words, i), texts[i]);
        }
        json_decref(words);
    }
}

TEST(values_go_in_unchanged_and_other_braces_stay)
{
    struct random random = random_stream(2, 0);
    for (int round = 0; round < 500; round++) {
        char value[12];
        random_text(&random, value, sizeof value);
        json_t *values = json_pack("{ss}", "a", value);
        json_t *filled = NULL;
        wattif_error err;
        assert_ok(template_fill("{a}{a} {{a}} ${a} {a b} {}", values, &filled, &err), &err);
        assert_string_equal(json_string_value(filled),
                            label_format("%s%s {a} ${a} {a b} {}", value, value).text);
        json_decref(filled);
        json_decref(values);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoted_words_split_back_into_themselves),
        cmocka_unit_test(values_go_in_unchanged_and_other_braces_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
