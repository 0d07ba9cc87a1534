// SPDX-License-Identifier: BSD-3-Clause
// An explanation in tables and sentences.
#include "cli/replay/explanation.h"

#include "base/units.h"

enum { SHOWN_BLAMED = 3, NAME_CHARACTERS = 40 };

static const double LEAST_GAIN = 0.01;  // that is worth a sentence
static const double SMALL_SHARE = 0.05; // of the critical path

const struct explained_name explanation_causes[CAUSES] = {
    [PATH_COMPUTATION] = {"computation", "computation"},
    [PATH_LATENCY] = {"latency", "latency"},
    [PATH_BANDWIDTH] = {"bandwidth", "bandwidth"},
    [PATH_CONTENTION] = {"contention", "contention"},
    [PATH_OVERHEAD] = {"overhead", "software overhead"},
    [PATH_NOISE] = {"noise", "noise"},
    [PATH_UNMODELLED] = {"unmodelled", "fixed delays"},
    [CAUSE_IMBALANCE] = {"imbalance", "load imbalance"},
    [CAUSE_SERIALISATION] = {"serialisation", "serialisation"},
};

const struct explained_name explanation_waits[WAIT_CAUSES] = {
    [WAIT_LATE_SENDER] = {"late_sender", "late sender"},
    [WAIT_LATE_RECEIVER] = {"late_receiver", "late receiver"},
    [WAIT_COLLECTIVE] = {"collective", "collective"},
};

struct blamed explanation_blame(const struct waiting *waiting, size_t count, enum wait_cause cause)
{
    struct blamed blamed = {0};
    for (uint32_t i = 0; i < count; i++) {
        double seconds = waiting[i].seconds[cause];
        blamed.total_seconds += seconds;
        size_t at = blamed.count;
        while (at > 0 && waiting[blamed.indices[at - 1]].seconds[cause] < seconds) {
            at--;
        }
        if (seconds > 0 && at < MOST_BLAMED) {
            blamed.count = MIN(blamed.count + 1, MOST_BLAMED);
            memmove(&blamed.indices[at + 1], &blamed.indices[at],
                    (blamed.count - 1 - at) * sizeof *blamed.indices);
            blamed.indices[at] = i;
        }
    }
    return blamed;
}

static double share_of(const struct explanation *explanation, ps_t time)
{
    return (double)time / (double)MAX(explanation->account.critical.end_ps, 1);
}

static double gain_of(const struct explanation *explanation, const struct remedy *remedy)
{
    return share_of(explanation, explanation->account.critical.end_ps - remedy->predicted_ps);
}

static struct label time_text(ps_t time)
{
    return format_seconds(ps_to_seconds(time));
}

static struct label name_cause(const struct explanation *explanation)
{
    struct cause cause = explanation->causes[0];
    double percent = 100 * share_of(explanation, cause.ps);
    if (cause.kind == PATH_COMPUTATION) {
        return label_format("The job is bound by computation, which is %.0f%% of its time.",
                            percent);
    }
    struct label sentence = label_format("The job loses most to %s: %.0f%% of its time.",
                                         explanation_causes[cause.kind].words, percent);
    if (cause.kind == CAUSE_IMBALANCE) {
        label_append(&sentence, " Rank %u computes %.3g times the mean.", explanation->busiest_rank,
                     1 / explanation->load_balance);
    } else if (cause.kind == PATH_CONTENTION && *explanation->busiest_link.text) {
        label_append(&sentence, " The busiest link is %s.", explanation->busiest_link.text);
    } else if (cause.kind == CAUSE_SERIALISATION) {
        label_append(&sentence, " Ranks hold each other up in turn, as in a pipeline or when an "
                                "imbalance moves.");
    }
    return sentence;
}

// A large share is no reason: its queues are not for bandwidth, or another path is as long.
static struct label dismiss_bandwidth(const struct explanation *explanation)
{
    const ps_t *parts = explanation->account.critical.parts;
    double share = share_of(explanation, parts[PATH_BANDWIDTH] + parts[PATH_CONTENTION]);
    return label_format("Twice the bandwidth changes next to nothing%s bandwidth and contention "
                        "are %.1f%% of the critical path.",
                        share < SMALL_SHARE ? ":" : ", although", 100 * share);
}

size_t explanation_conclude(const struct explanation *explanation,
                            struct label sentences[MOST_SENTENCES])
{
    size_t count = 0;
    if (explanation->account.critical.end_ps == 0) {
        sentences[count++] = label_format("The job takes no time.");
        return count;
    }
    sentences[count++] = name_cause(explanation);
    const struct remedy *best = NULL;
    const struct remedy *ideal = NULL;
    bool bandwidth_is_idle = false;
    bool balance_is_idle = false;
    for (size_t i = explanation->remedy_count; i-- > 0;) {
        const struct remedy *remedy = &explanation->remedies[i];
        *(remedy->is_bound ? &ideal : &best) = remedy;
        bandwidth_is_idle |= strcmp(remedy->key, "double_bandwidth") == 0 &&
                             fabs(gain_of(explanation, remedy)) < LEAST_GAIN;
        balance_is_idle |= strcmp(remedy->key, "perfect_balance") == 0 &&
                           gain_of(explanation, remedy) < LEAST_GAIN;
    }
    if (best && gain_of(explanation, best) >= LEAST_GAIN) {
        sentences[count++] = label_format("The best change tried is %s, which saves %.0f%%.",
                                          best->change, 100 * gain_of(explanation, best));
    }
    if (balance_is_idle && explanation->causes[0].kind == CAUSE_IMBALANCE) {
        label_append(&sentences[0], " Evening out the totals gains nothing.");
    }
    if (ideal) {
        sentences[count++] = label_format("An ideal network would save %.0f%%.",
                                          100 * MAX(gain_of(explanation, ideal), 0));
    }
    if (bandwidth_is_idle) {
        sentences[count++] = dismiss_bandwidth(explanation);
    }
    double latency_s = explanation->tolerated_latency_s;
    if (isinf(latency_s) && !*explanation->busiest_link.text) {
        sentences[count++] =
            label_format("No message leaves its node, so the links do not matter.");
    } else if (!isnan(latency_s)) {
        sentences[count++] =
            label_format("It tolerates %s%s more latency on each link before losing %.0f%%.",
                         isinf(latency_s) ? "over " : "",
                         format_seconds(MIN(latency_s, EXPLANATION_MOST_LATENCY_S)).text,
                         100 * EXPLANATION_TOLERANCE);
    }
    return count;
}

static void print_path(const struct explanation *explanation)
{
    const struct critical_path *path = &explanation->account.critical;
    struct table table = {0};
    table_column(&table, 'l', "critical path");
    table_column(&table, 'r', "time");
    table_column(&table, 'r', "share");
    for (unsigned part = 0; part <= PATH_PARTS; part++) {
        ps_t time = part < PATH_PARTS ? path->parts[part] : path->end_ps;
        if (time > 0 || part <= PATH_OVERHEAD) {
            table_cell(&table, "%s", part < PATH_PARTS ? explanation_causes[part].words : "total");
            table_cell(&table, "%s", time_text(time).text);
            table_cell(&table, "%.1f%%", 100 * share_of(explanation, time));
        }
    }
    table_print(&table);
}

// Of ranks if there is no `job` to name them.
static struct label list_blamed(const struct waiting *waiting, size_t count, enum wait_cause cause,
                                const struct workload *job)
{
    struct blamed blamed = explanation_blame(waiting, count, cause);
    struct label list = label_format("%s", blamed.count ? "" : "-");
    for (size_t i = 0; i < MIN(blamed.count, job ? SHOWN_BLAMED - 1 : SHOWN_BLAMED); i++) {
        uint32_t index = blamed.indices[i];
        struct label name = !job ? label_format("%u", index)
                            : index == ACCOUNT_NO_REGION
                                ? label_format("none")
                                : printable(job->ops->name(job, (uint16_t)index), NAME_CHARACTERS);
        label_append(&list, "%s%s (%.0f%%)", i ? ", " : "", name.text,
                     100 * waiting[index].seconds[cause] / blamed.total_seconds);
    }
    return list;
}

static void print_waiting(const struct account *account, const struct workload *job)
{
    bool has_regions = false;
    for (enum wait_cause cause = 0; cause < WAIT_CAUSES; cause++) {
        has_regions |= explanation_blame(account->by_region, ACCOUNT_NO_REGION, cause).count > 0;
    }
    struct table table = {0};
    table_column(&table, 'l', "waiting");
    table_column(&table, 'r', "mean");
    table_column(&table, 'l', "in");
    table_column(&table, 'l', "for ranks");
    if (has_regions) {
        table_column(&table, 'l', "late from regions");
    }
    for (enum wait_cause cause = 0; cause < WAIT_CAUSES; cause++) {
        double seconds = explanation_blame(account->by_rank, job->ranks, cause).total_seconds;
        table_cell(&table, "%s", explanation_waits[cause].words);
        table_cell(&table, "%s", format_seconds(seconds / job->ranks).text);
        table_cell(&table, "%s", list_blamed(account->by_call, ACCOUNT_NAMES, cause, job).text);
        table_cell(&table, "%s", list_blamed(account->by_rank, job->ranks, cause, NULL).text);
        if (has_regions) {
            table_cell(&table, "%s",
                       list_blamed(account->by_region, ACCOUNT_NAMES, cause, job).text);
        }
    }
    table_print(&table);
}

static void print_remedies(const struct explanation *explanation)
{
    struct table table = {0};
    table_column(&table, 'l', "what would help");
    table_column(&table, 'r', "predicted");
    table_column(&table, 'r', "saves");
    for (size_t i = 0; i < explanation->remedy_count; i++) {
        const struct remedy *remedy = &explanation->remedies[i];
        double percent = 100 * gain_of(explanation, remedy);
        table_cell(&table, "%s", remedy->change);
        table_cell(&table, "%s", time_text(remedy->predicted_ps).text);
        table_cell(&table, "%.1f%%", fabs(percent) < 0.05 ? 0 : percent);
    }
    table_print(&table);
}

void explanation_print(const struct explanation *explanation, const struct workload *job)
{
    putchar('\n');
    write_line(stdout, "Why %s takes %s", job->name,
               time_text(explanation->account.critical.end_ps).text);
    putchar('\n');
    print_path(explanation);
    putchar('\n');
    print_waiting(&explanation->account, job);
    if (!isnan(explanation->transfer)) {
        printf(
            "\nEfficiency %.1f%% = load balance %.1f%% x serialisation %.1f%% x transfer %.1f%%\n",
            100 * explanation->load_balance * explanation->serialisation * explanation->transfer,
            100 * explanation->load_balance, 100 * explanation->serialisation,
            100 * explanation->transfer);
    }
    putchar('\n');
    print_remedies(explanation);
    putchar('\n');
    struct label sentences[MOST_SENTENCES];
    for (size_t i = 0, count = explanation_conclude(explanation, sentences); i < count; i++) {
        puts(sentences[i].text);
    }
}
