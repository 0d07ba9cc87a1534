// SPDX-License-Identifier: BSD-3-Clause
// An explanation as JSON, and as values of a run.
#include "cli/replay/explanation.h"

#include "cli/replay/prediction.h"
#include "store/run_json.h"

struct figure {
    const char *key;
    double number;
};

enum { EFFICIENCIES = 4 };

static struct figure efficiency(const struct explanation *explanation, size_t index)
{
    const struct figure figures[EFFICIENCIES] = {
        {"load_balance", explanation->load_balance},
        {"serialisation", explanation->serialisation},
        {"transfer", explanation->transfer},
        {"parallel",
         explanation->load_balance * explanation->serialisation * explanation->transfer},
    };
    return figures[index];
}

static json_t *part_as_json(unsigned kind, ps_t time)
{
    return json_pack("{s:s, s:f, s:I}", "name", explanation_causes[kind].key, "seconds",
                     ps_to_seconds(time), "picoseconds", (json_int_t)time);
}

// Of ranks if there is no `job` to name them.
static json_t *blamed_as_json(const struct waiting *waiting, size_t count, enum wait_cause cause,
                              const struct workload *job)
{
    json_t *array = json_array();
    struct blamed blamed = explanation_blame(waiting, count, cause);
    for (size_t i = 0; i < blamed.count; i++) {
        uint32_t index = blamed.indices[i];
        json_t *who = !job ? json_integer(index)
                      : index == ACCOUNT_NO_REGION
                          ? json_null()
                          : json_text(job->ops->name(job, (uint16_t)index));
        json_array_append_new(array, json_pack("{s:o, s:f}", job ? "name" : "rank", who, "seconds",
                                               waiting[index].seconds[cause]));
    }
    return array;
}

static json_t *waiting_as_json(const struct account *account, const struct workload *job)
{
    json_t *object = json_object();
    for (enum wait_cause cause = 0; cause < WAIT_CAUSES; cause++) {
        json_object_set_new(
            object, explanation_waits[cause].key,
            json_pack("{s:f, s:o, s:o, s:o}", "seconds",
                      explanation_blame(account->by_rank, job->ranks, cause).total_seconds, "ranks",
                      blamed_as_json(account->by_rank, job->ranks, cause, NULL), "regions",
                      blamed_as_json(account->by_region, ACCOUNT_NAMES, cause, job), "calls",
                      blamed_as_json(account->by_call, ACCOUNT_NAMES, cause, job)));
    }
    return object;
}

json_t *explanation_as_json(const struct explanation *explanation, const struct workload *job)
{
    const struct account *account = &explanation->account;
    json_t *path = json_array();
    for (unsigned part = 0; part < PATH_PARTS; part++) {
        json_array_append_new(path, part_as_json(part, account->critical.parts[part]));
    }
    json_t *causes = json_array();
    for (size_t i = 0; i < CAUSES && explanation->causes[i].ps > 0; i++) {
        json_array_append_new(causes,
                              part_as_json(explanation->causes[i].kind, explanation->causes[i].ps));
    }
    json_t *efficiencies = json_object();
    for (size_t i = 0; i < EFFICIENCIES; i++) {
        struct figure figure = efficiency(explanation, i);
        json_object_set_new(efficiencies, figure.key, json_number_or_null(figure.number));
    }
    json_t *remedies = json_array();
    for (size_t i = 0; i < explanation->remedy_count; i++) {
        const struct remedy *remedy = &explanation->remedies[i];
        json_array_append_new(remedies, json_pack("{s:s, s:s, s:f}", "name", remedy->key, "change",
                                                  remedy->change, "predicted_seconds",
                                                  ps_to_seconds(remedy->predicted_ps)));
    }
    json_t *summary = json_array();
    struct label sentences[MOST_SENTENCES];
    for (size_t i = 0, count = explanation_conclude(explanation, sentences); i < count; i++) {
        json_array_append_new(summary, json_string(sentences[i].text));
    }
    return json_pack(
        "{s:I, s:I, s:o, s:o, s:o, s:o, s:I, s:o, s:o, s:I, s:o}", "job", (json_int_t)account->job,
        "picoseconds", (json_int_t)account->critical.end_ps, "critical_path", path, "causes",
        causes, "waiting", waiting_as_json(account, job), "efficiency", efficiencies,
        "busiest_rank", (json_int_t)explanation->busiest_rank, "remedies", remedies,
        "tolerated_latency_seconds", json_number_or_null(explanation->tolerated_latency_s),
        "replays", (json_int_t)explanation->replays, "summary", summary);
}

static void add_words(json_t *words, const struct explained_name *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(words, names[i].key, json_string(names[i].words));
    }
}

void explanation_attach(const struct explanation *explanation, const struct workload *job,
                        struct run *run)
{
    json_t *words = json_object();
    add_words(words, explanation_causes, CAUSES);
    add_words(words, explanation_waits, WAIT_CAUSES);
    json_t *document = explanation_as_json(explanation, job);
    json_object_set_new(document, "ranks", json_integer(job->ranks));
    json_object_set_new(document, "words", words);
    run_attach_json(run, "explanation", document);
}

static void put(struct run *run, struct label name, double number)
{
    prediction_put(run, WHOLE_RUN, name.text, number);
}

void explanation_add_values(const struct explanation *explanation, struct run *run)
{
    const struct account *account = &explanation->account;
    for (unsigned part = 0; part < PATH_PARTS; part++) {
        put(run, label_format("path_%s_seconds", explanation_causes[part].key),
            ps_to_seconds(account->critical.parts[part]));
    }
    for (enum wait_cause cause = 0; cause < WAIT_CAUSES; cause++) {
        put(run, label_format("waiting_%s_seconds", explanation_waits[cause].key),
            explanation_blame(account->by_call, ACCOUNT_NAMES, cause).total_seconds);
    }
    for (size_t i = 0; i < EFFICIENCIES; i++) {
        struct figure figure = efficiency(explanation, i);
        put(run, label_format("%s_efficiency", figure.key), figure.number);
    }
    for (size_t i = 0; i < explanation->remedy_count; i++) {
        put(run, label_format("with_%s_seconds", explanation->remedies[i].key),
            ps_to_seconds(explanation->remedies[i].predicted_ps));
    }
    put(run, label_format("tolerated_latency_seconds"), explanation->tolerated_latency_s);
    struct label sentences[MOST_SENTENCES];
    for (size_t i = 0, count = explanation_conclude(explanation, sentences); i < count; i++) {
        run_set_fact(run, "", label_format("explanation_%zu", i + 1).text, sentences[i].text);
    }
}
