// SPDX-License-Identifier: BSD-3-Clause
// Printing what a replay predicts.
#include "cli/replay/prediction.h"

#include "replay/traffic.h"

enum { PRINTED_LINKS = 5, LISTED_LINKS = 10 };

static struct label setting_text(const struct machine *machine, const char *key)
{
    const struct setting *setting = NULL;
    wattif_error err;
    return settings_find(&machine_settings, key, &setting, &err) == WATTIF_OK
               ? setting_format(setting, machine)
               : (struct label){""};
}

static struct label routing_text(const struct topology *topology)
{
    struct machine machine = {.topology.routing = topology->routing};
    return setting_text(&machine, "topology.routing");
}

static struct label link_text(const struct link_class *class)
{
    return label_format("%s and %s", format_rate(PS_PER_S / class->ps_per_byte).text,
                        format_seconds(ps_to_seconds(class->latency_ps)).text);
}

static void print_machine(const struct prediction *prediction)
{
    const struct machine *machine = prediction->request->machine;
    const struct fabric *fabric = &prediction->result->fabric;
    const struct topology *topology = &fabric->topology;
    printf("Machine  %s: %s\n", prediction->what_if->name, topology->summary.text);
    uint64_t cables = topology_cables(topology);
    printf("         %s node%s, %s switch%s of up to %u ports, %s cable%s; %s routing\n",
           format_count(topology->nodes).text, plural(topology->nodes),
           format_count(topology->switches).text, topology->switches == 1 ? "" : "es",
           topology->radix, format_count(cables).text, plural(cables), routing_text(topology).text);

    struct label local = link_text(&fabric->classes[LINK_LOCAL]);
    struct label global = link_text(&fabric->classes[LINK_GLOBAL]);
    struct label node = link_text(&fabric->classes[LINK_FROM_NODE]);
    printf("Links    %s", local.text);
    if (topology->groups > 1 && strcmp(global.text, local.text) != 0) {
        printf("; %s between groups", global.text);
    }
    if (fabric->classes[LINK_FROM_NODE].ps_per_byte > 0 && strcmp(node.text, local.text) != 0) {
        printf("; %s from a node", node.text);
    }
    uint32_t ranks = prediction->result->ranks_per_node;
    printf("; packets of %s\n", format_bytes(fabric->packet_bytes).text);
    printf("MPI      %u rank%s on a node; eager up to %s; %s collectives\n", ranks, plural(ranks),
           setting_text(machine, "mpi.eager_limit").text,
           setting_text(machine, "mpi.collectives").text);
    if (prediction->placement) {
        printf("Placed   %s\n", prediction->placement);
    }
    if (prediction->noise) {
        prediction_print_noise(prediction);
    }
    prediction_print_power(prediction);
    putchar('\n');
}

static void time_cell(struct table *table, double seconds)
{
    table_cell(table, "%s", isnan(seconds) ? "-" : format_seconds(seconds).text);
}

static void share_cell(struct table *table, double seconds, const struct job_result *job)
{
    double total = job->compute_seconds + job->communication_seconds + job->unmodelled_seconds;
    table_cell(table, "%s (%.0f%%)", format_seconds(seconds).text,
               total > 0 ? 100 * seconds / total : 0);
}

static double ratio_of(ps_t time, ps_t base)
{
    return base > 0 ? (double)time / (double)base : 1;
}

static void ratio_cell(struct table *table, const struct workload *job, ps_t time, ps_t base)
{
    table_cell(table, "%s",
               job->is_background ? "-" : label_format("%.2fx", ratio_of(time, base)).text);
}

static bool has_fixed_delays(const struct prediction *prediction)
{
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        if (prediction->result->jobs[j].unmodelled_seconds > 0) {
            return true;
        }
    }
    return false;
}

static void add_time_columns(const struct prediction *prediction, struct table *table)
{
    table_column(table, 'r', "predicted");
    if (prediction->noise) {
        prediction_add_noise_columns(table);
    }
    if (prediction->request->job_count > 1) {
        table_column(table, 'r', "alone");
        table_column(table, 'r', "slowdown");
    }
    table_column(table, 'r', "recorded");
    table_column(table, 'r', "compute");
    table_column(table, 'r', "communication");
    if (has_fixed_delays(prediction)) {
        table_column(table, 'r', "fixed delays");
    }
}

static void add_time_cells(const struct prediction *prediction, size_t j, struct table *table)
{
    const struct job_result *job = &prediction->result->jobs[j];
    if (prediction->request->jobs[j]->is_background) {
        table_cell(table, "background");
        int blanks =
            5 + has_fixed_delays(prediction) + (prediction->noise ? PREDICTION_NOISE_COLUMNS : 0);
        for (; blanks > 0; blanks--) {
            table_cell(table, "-");
        }
        return;
    }
    time_cell(table, ps_to_seconds(job->predicted_ps));
    if (prediction->noise) {
        prediction_add_noise_cells(prediction, j, table);
    }
    if (prediction->request->job_count > 1) {
        time_cell(table, ps_to_seconds(prediction->alone_ps[j]));
        ratio_cell(table, prediction->request->jobs[j], job->predicted_ps, prediction->alone_ps[j]);
    }
    time_cell(table, prediction->request->jobs[j]->recorded_seconds);
    share_cell(table, job->compute_seconds, job);
    share_cell(table, job->communication_seconds, job);
    if (has_fixed_delays(prediction)) {
        share_cell(table, job->unmodelled_seconds, job);
    }
}

static void print_jobs(const struct prediction *prediction)
{
    struct table table = {0};
    table_column(&table, 'l', "job");
    table_column(&table, 'r', "ranks");
    add_time_columns(prediction, &table);
    table_column(&table, 'r', "messages");
    table_column(&table, 'r', "data");
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        const struct job_result *job = &prediction->result->jobs[j];
        table_cell(&table, "%s", prediction->request->jobs[j]->name);
        table_cell(&table, "%s", format_count(job->ranks).text);
        add_time_cells(prediction, j, &table);
        table_cell(&table, "%s", format_count(job->messages).text);
        table_cell(&table, "%s", format_bytes((double)job->bytes).text);
    }
    table_print(&table);
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        const struct workload *workload = prediction->request->jobs[j];
        struct work_clock clock =
            work_clock_at(workload->clock, prediction->request->machine->node.counts_per_s);
        if (!work_clock_is_wall(&clock)) {
            printf("%s: computing is timed by %s\n", workload->name,
                   work_clock_describe(&clock).text);
        }
    }
}

static void print_links(const struct replay_result *result)
{
    uint32_t ports[PRINTED_LINKS];
    size_t count = traffic_busiest(result, ports, COUNT_OF(ports));
    if (count == 0 || result->fabric.ports[ports[0]].bytes == 0) {
        return;
    }
    struct table table = {0};
    table_column(&table, 'l', "busiest links");
    table_column(&table, 'r', "busy");
    table_column(&table, 'r', "data");
    for (size_t i = 0; i < count; i++) {
        table_cell(&table, "%s -> %s", fabric_name_sender(&result->fabric, ports[i]).text,
                   fabric_name_receiver(&result->fabric, ports[i]).text);
        table_cell(&table, "%.1f%%", 100 * traffic_utilisation(result, ports[i]));
        table_cell(&table, "%s", format_bytes((double)result->fabric.ports[ports[i]].bytes).text);
    }
    putchar('\n');
    table_print(&table);
}

void prediction_print(const struct prediction *prediction)
{
    print_machine(prediction);
    print_jobs(prediction);
    prediction_print_energy(prediction);
    if (prediction->energy->plan.rank_hertz) {
        prediction_print_clocks(prediction);
    }
    print_links(prediction->result);
}

void prediction_add_rows(const struct prediction *prediction, ps_t *first_ps, struct table *table)
{
    const struct topology *topology = &prediction->result->fabric.topology;
    size_t jobs = prediction->request->job_count;
    bool is_first = table->cells.count == 0;
    if (is_first) {
        table_column(table, 'l', "machine");
        for (size_t i = 0; i < prediction->table->varied_count; i++) {
            table_column(table, 'l', prediction->table->varied[i].setting->key);
        }
        if (prediction->placement) {
            table_column(table, 'l', "placement");
        }
        table_column(table, 'r', "nodes");
        table_column(table, 'r', "switches");
        table_column(table, 'r', "cables");
        if (jobs > 1) {
            table_column(table, 'l', "job");
        }
        add_time_columns(prediction, table);
        table_column(table, 'r', "vs first");
        prediction_add_energy_columns(prediction, table);
    }
    for (size_t j = 0; j < jobs; j++) {
        ps_t time = prediction->result->jobs[j].predicted_ps;
        first_ps[j] = is_first ? time : first_ps[j];
        table_cell(table, "%s", prediction->what_if->name);
        for (size_t i = 0; i < prediction->table->varied_count; i++) {
            table_cell(table, "%s", prediction->what_if->values[i]);
        }
        if (prediction->placement) {
            table_cell(table, "%s", prediction->placement);
        }
        table_cell(table, "%s", format_count(topology->nodes).text);
        table_cell(table, "%s", format_count(topology->switches).text);
        table_cell(table, "%s", format_count(topology_cables(topology)).text);
        if (jobs > 1) {
            table_cell(table, "%s", prediction->request->jobs[j]->name);
        }
        add_time_cells(prediction, j, table);
        ratio_cell(table, prediction->request->jobs[j], time, first_ps[j]);
        prediction_add_energy_cells(prediction, j, table);
    }
}

static json_t *machine_as_json(const struct prediction *prediction)
{
    const struct topology *topology = &prediction->result->fabric.topology;
    json_t *varied = json_object();
    for (size_t i = 0; i < prediction->table->varied_count; i++) {
        json_object_set_new(varied, prediction->table->varied[i].setting->key,
                            json_text(prediction->what_if->values[i]));
    }
    return json_pack("{s:o, s:o, s:s, s:s, s:s, s:I, s:I, s:I, s:I}", "name",
                     json_text(prediction->what_if->name), "varied", varied, "topology",
                     setting_text(prediction->request->machine, "topology.kind").text, "summary",
                     topology->summary.text, "routing", routing_text(topology).text, "nodes",
                     (json_int_t)topology->nodes, "switches", (json_int_t)topology->switches,
                     "cables", (json_int_t)topology_cables(topology), "ranks_per_node",
                     (json_int_t)prediction->result->ranks_per_node);
}

// A background job is cut short, so its times say nothing.
static json_t *time_as_json(const struct workload *workload, double seconds)
{
    return workload->is_background ? json_null() : json_real(seconds);
}

static json_t *job_as_json(const struct workload *workload, const struct job_result *job)
{
    return json_pack("{s:o, s:b, s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:I, s:I}", "name",
                     json_text(workload->name), "background", workload->is_background, "ranks",
                     (json_int_t)job->ranks, "nodes", (json_int_t)job->nodes, "predicted_seconds",
                     time_as_json(workload, ps_to_seconds(job->predicted_ps)), "recorded_seconds",
                     json_number_or_null(workload->recorded_seconds), "compute_seconds",
                     time_as_json(workload, job->compute_seconds), "communication_seconds",
                     time_as_json(workload, job->communication_seconds), "unmodelled_seconds",
                     time_as_json(workload, job->unmodelled_seconds), "messages",
                     (json_int_t)job->messages, "bytes", (json_int_t)job->bytes);
}

static void add_slowdown(json_t *object, const struct prediction *prediction, size_t j)
{
    const struct workload *workload = prediction->request->jobs[j];
    ps_t alone = prediction->alone_ps[j];
    json_object_set_new(object, "alone_seconds", time_as_json(workload, ps_to_seconds(alone)));
    json_object_set_new(
        object, "slowdown",
        time_as_json(workload, ratio_of(prediction->result->jobs[j].predicted_ps, alone)));
}

json_t *prediction_links_as_json(const struct replay_result *result, const uint32_t *ports,
                                 size_t count)
{
    json_t *links = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(links,
                              json_pack("{s:s, s:s, s:I, s:f}", "from",
                                        fabric_name_sender(&result->fabric, ports[i]).text, "to",
                                        fabric_name_receiver(&result->fabric, ports[i]).text,
                                        "bytes", (json_int_t)result->fabric.ports[ports[i]].bytes,
                                        "utilisation", traffic_utilisation(result, ports[i])));
    }
    return links;
}

json_t *prediction_as_json(const struct prediction *prediction)
{
    const struct replay_result *result = prediction->result;
    json_t *jobs = json_array();
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        json_t *job = job_as_json(prediction->request->jobs[j], &result->jobs[j]);
        json_object_set_new(job, "clock",
                            json_text(work_clock_name(&prediction->request->jobs[j]->clock)));
        if (prediction->request->job_count > 1) {
            add_slowdown(job, prediction, j);
        }
        json_array_append_new(jobs, job);
    }
    uint32_t ports[LISTED_LINKS];
    json_t *links =
        prediction_links_as_json(result, ports, traffic_busiest(result, ports, COUNT_OF(ports)));
    json_t *object = json_pack(
        "{s:s, s:I, s:o, s:o, s:o, s:o}", "model", prediction->request->model->name, "events",
        (json_int_t)result->events, "machine", machine_as_json(prediction), "placement",
        prediction->placement ? json_text(prediction->placement) : json_null(), "jobs", jobs,
        "busiest_links", links);
    if (prediction->noise) {
        prediction_add_noise_json(prediction, object);
    }
    prediction_add_energy_json(prediction, object);
    return object;
}
