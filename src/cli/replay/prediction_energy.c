// SPDX-License-Identifier: BSD-3-Clause
// What a power model adds to a prediction, as text, as JSON and in a run.
#include "cli/replay/prediction.h"

#include "network/machine_power.h"

#define INDENT "         "
#define NO_MODEL "the machine has no power model; set power.node and power.core, or use --power RUN"

struct label prediction_joules_text(double joules)
{
    static const char *const units[] = {"uJ", "mJ", "J", "kJ", "MJ", "GJ", "TJ"};
    if (!(joules > 0)) {
        return label_format("%s", isnan(joules) ? "-" : "0 J");
    }
    size_t unit = 0;
    for (joules *= 1e6; joules >= 999.95 && unit + 1 < COUNT_OF(units); unit++) {
        joules /= 1000;
    }
    return label_format("%.4g %s", joules, units[unit]);
}

static struct label watts_text(double watts)
{
    return format_quantity(watts, UNIT_WATTS);
}

// Of one job, or of all if `j` is their count.
static double mean_watts(const struct prediction *prediction, size_t j, struct joules joules)
{
    const struct replay_request *request = prediction->request;
    bool has_own_time = j < request->job_count && !request->jobs[j]->is_background;
    return joules_total(joules) / ps_to_seconds(has_own_time
                                                    ? prediction->result->jobs[j].predicted_ps
                                                    : joules_span_ps(request, prediction->result));
}

// The parts that the model has, or those that it lacks.
static struct label parts_text(const struct prediction *prediction, bool has)
{
    const struct machine_power *power = &prediction->request->machine->power;
    // A fit that cannot tell the cores from the node has them in the node's figure.
    const struct {
        const char *name;
        double figure;
    } parts[] = {{"nodes", power->node_watts},
                 {"cores", prediction->energy->fitted ? 0 : power->core_watts},
                 {"switches", power->switch_watts},
                 {"links", power->cable_watts},
                 {"traffic", power->nanojoules_per_byte}};
    struct label text = {""};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (has == !isnan(parts[i].figure)) {
            label_append(&text, "%s%s", *text.text ? ", " : "", parts[i].name);
        }
    }
    return text;
}

static void print_clock(const struct machine *machine)
{
    printf("Clock    %s, against a nominal %s; %.4g%% of computing time follows it\n",
           format_quantity(machine_hertz(machine), UNIT_HERTZ).text,
           format_quantity(machine->node.nominal_hertz, UNIT_HERTZ).text,
           100 * machine->node.clocked_share);
}

void prediction_print_power(const struct prediction *prediction)
{
    const struct machine *machine = prediction->request->machine;
    const struct machine_power *power = &machine->power;
    if (machine_hertz(machine) > 0) {
        print_clock(machine);
    }
    if (!prediction->request->counts_ranks) {
        puts("Energy   not predicted: " NO_MODEL);
    }
    if (!machine_has_node_power(machine)) {
        return;
    }
    printf("Power    ");
    if (!isnan(power->node_watts)) {
        printf("%s a node%s", watts_text(power->node_watts).text,
               isnan(power->core_watts) ? "" : "; ");
    }
    if (!isnan(power->core_watts)) {
        printf("%s a computing core and %s a waiting one, times clock^%.3g",
               watts_text(power->core_watts).text,
               watts_text(quantity_or(power->waiting_watts, power->core_watts)).text,
               power->exponent);
    }
    putchar('\n');
    if (prediction->energy->fitted) {
        replay_power_describe(prediction->energy->fitted, INDENT, stdout);
    }
}

static void add_row(const struct prediction *prediction, size_t j, struct table *table)
{
    bool is_job = j < prediction->request->job_count;
    struct joules joules = is_job ? prediction->energy->jobs[j] : prediction->energy->all;
    table_cell(table, "%s", is_job ? prediction->request->jobs[j]->name : "all jobs");
    table_cell(table, "%s", prediction_joules_text(joules_total(joules)).text);
    table_cell(table, "%s", prediction_joules_text(joules.nodes).text);
    table_cell(table, "%s", prediction_joules_text(joules_of_network(joules)).text);
    double watts = mean_watts(prediction, j, joules);
    table_cell(table, "%s", isfinite(watts) ? watts_text(watts).text : "-");
}

void prediction_print_energy(const struct prediction *prediction)
{
    const struct replay_request *request = prediction->request;
    if (!request->counts_ranks) {
        return;
    }
    struct table table = {0};
    table_column(&table, 'l', "predicted energy");
    static const char *const headings[] = {"total", "nodes", "network", "mean power"};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        table_column(&table, 'r', headings[i]);
    }
    for (size_t j = 0; j < request->job_count; j++) {
        add_row(prediction, j, &table);
    }
    if (request->job_count > 1) {
        add_row(prediction, request->job_count, &table);
    }
    putchar('\n');
    table_print(&table);
    if (*parts_text(prediction, false).text) {
        printf("The power model leaves out: %s\n", parts_text(prediction, false).text);
    }
}

void prediction_print_energy_source(const struct prediction *prediction)
{
    const struct replay_power *power = &prediction->energy->power;
    if (power->model.runs > 0) {
        puts("\nPower    of the nodes:");
        replay_power_describe(power, INDENT, stdout);
    }
}

void prediction_add_energy_columns(const struct prediction *prediction, struct table *table)
{
    if (prediction->energy->is_in_table) {
        table_column(table, 'r', "predicted energy");
        table_column(table, 'r', "in the network");
    }
    if (prediction->energy->plans_clocks) {
        table_column(table, 'r', "plan saves");
    }
}

void prediction_add_energy_cells(const struct prediction *prediction, size_t j, struct table *table)
{
    struct joules joules = prediction->energy->jobs[j];
    if (prediction->energy->is_in_table) {
        table_cell(table, "%s", prediction_joules_text(joules_total(joules)).text);
        table_cell(table, "%s", prediction_joules_text(joules_of_network(joules)).text);
    }
    if (prediction->energy->plans_clocks) {
        table_cell(table, "%.1f%%", 100 * prediction_saving(prediction));
    }
}

static json_t *list_as_json(struct label list)
{
    json_t *array = json_array();
    for (char *rest = *list.text ? list.text : NULL; rest;) {
        json_array_append_new(array, json_text(text_trim(strsep(&rest, ","))));
    }
    return array;
}

static json_t *fit_as_json(const struct replay_power *power)
{
    const struct power_fit *fit = &power->model.fit;
    json_t *undetermined = json_array();
    const char *keys[POWER_FITTED_SETTINGS];
    for (size_t i = 0, count = replay_power_undetermined(power, keys); i < count; i++) {
        json_array_append_new(undetermined, json_string(keys[i]));
    }
    json_t *object =
        json_pack("{s:o, s:I, s:o, s:b, s:o}", "name", json_text(power->name.text), "runs",
                  (json_int_t)power->model.runs, "covers", list_as_json(power->model.covers),
                  "shared", power->model.is_shared, "undetermined", undetermined);
    const struct {
        const char *key;
        double number;
    } figures[] = {{"rms_error_share", fit->rms_error},
                   {"worst_error_share", fit->worst_error},
                   {"node_watts", fit->node_watts},
                   {"core_watts", fit->core_watts},
                   {"core_waiting_watts", fit->waiting_watts},
                   {"exponent", fit->exponent},
                   {"nominal_hertz", fit->nominal_hertz},
                   {"frequency_share", fit->clocked_share}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        json_object_set_new(object, figures[i].key, json_number_or_null(figures[i].number));
    }
    return object;
}

static json_t *joules_as_json(struct joules joules)
{
    return json_pack("{s:o, s:o, s:o}", "energy_joules", json_number_or_null(joules_total(joules)),
                     "node_joules", json_number_or_null(joules.nodes), "network_joules",
                     json_number_or_null(joules_of_network(joules)));
}

void prediction_add_energy_json(const struct prediction *prediction, json_t *object)
{
    const struct replay_energy *energy = prediction->energy;
    bool is_known = prediction->request->counts_ranks;
    json_t *all = joules_as_json(energy->all);
    json_object_set_new(
        all, "source", json_string(source_names[is_known ? SOURCE_PREDICTED : SOURCE_UNAVAILABLE]));
    json_object_set_new(all, is_known ? "covers" : "reason",
                        is_known ? list_as_json(parts_text(prediction, true))
                                 : json_string(NO_MODEL));
    json_object_set_new(all, "fit", energy->fitted ? fit_as_json(energy->fitted) : json_null());
    json_object_set_new(object, "energy", all);
    for (size_t j = 0; j < prediction->request->job_count; j++) {
        json_object_update_new(json_array_get(json_object_get(object, "jobs"), j),
                               joules_as_json(energy->jobs[j]));
    }
    if (energy->plan.rank_hertz) {
        json_object_set_new(object, "clock_plan", prediction_clocks_as_json(prediction));
    }
}

void prediction_add_joules(struct joules joules, struct scope scope, struct run *run)
{
    prediction_put(run, scope, "energy_joules", joules_total(joules));
    prediction_put(run, scope, "node_joules", joules.nodes);
    prediction_put(run, scope, "network_joules", joules_of_network(joules));
}

void prediction_add_energy_values(const struct prediction *prediction, struct run *run)
{
    const struct replay_energy *energy = prediction->energy;
    if (energy->plan.rank_hertz) {
        run_set_pair(run, &run->tags, "clocks",
                     energy->plans_clocks ? "planned" : energy->clocks_path);
    }
    if (!prediction->request->counts_ranks) {
        return;
    }
    prediction_add_joules(energy->all, WHOLE_RUN, run);
    prediction_put(run, WHOLE_RUN, "mean_power_watts",
                   mean_watts(prediction, prediction->request->job_count, energy->all));
    run_set_fact(run, "", FACT_COVERS, parts_text(prediction, true).text);
    if (energy->fitted) {
        run_set_fact(run, "", "power_fitted_to", energy->fitted->name.text);
        run_set_fact(run, "", "power_fitted_meters", energy->fitted->model.covers.text);
    }
    if (energy->plans_clocks) {
        prediction_put(run, WHOLE_RUN, "plan_saving_share", prediction_saving(prediction));
    }
}
