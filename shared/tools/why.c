/* Explaining one entity's tick. The tick runs under a tracer, and between its stages this looks at
 * the entity's activation rules, and at what native components have changed. */
#include "tools/why.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "logic/rules.h"
#include <tactus/tools.h>

typedef struct observer {
    tac_explainer e;
    tac_json components, steps, deciders;
    tac_buffer lines, decider_lines;
    /* These describe the stage that is running, if it is one of the entity's components. */
    bool has_open_component, was_enabled;
    tac_buffer gates, reason; /* `reason` is why the first gate that is shut is so */
    /* The entity's type and its values by field, from before that stage. Lists count as 0. */
    int32_t type;
    tac_ints values;
} observer;

/* --- Gates. */

static void note_gate(observer *o, const char *kind, const char *name, bool allows,
                      const tac_readings *read)
{
    const tac_rules *rules = o->e.run->rules;
    tac_buffer values = {0};
    tac_readings_print(rules, read->items, read->count, TAC_FORMAT_JSON, &values);
    tac_json_begin_object(&o->components, NULL);
    tac_json_text(&o->components, "kind", kind);
    tac_json_text(&o->components, "what", name);
    tac_json_bool(&o->components, "allows", allows);
    tac_json_text(&o->components, "values", values.size ? tac_buffer_text(&values) : NULL);
    tac_json_end_object(&o->components);
    tac_buffer_free(&values);
    tac_buffer_print(&o->gates, "      %s  %s %s\n", allows ? "yes" : "no ", kind, name);
    if (!read->count) return;
    tac_buffer_print(&o->gates, "           ");
    tac_readings_print(rules, read->items, read->count, TAC_FORMAT_ROUNDED, &o->gates);
    tac_buffer_byte(&o->gates, '\n');
}

static void explain_gate(observer *o, tac_scope *scope, const tac_gate *gate)
{
    static const char *const kinds[] = {
        [TAC_GATE_RULE] = "rule", [TAC_GATE_TIMER] = "timer", [TAC_GATE_DECIDER] = "decider"};
    const bool allows = tac_reading_of(scope, gate->test).value;
    const bool is_reason = !allows && !o->reason.size;
    tac_buffer name = {0};
    tac_readings read = {0};
    if (gate->kind == TAC_GATE_RULE) {
        tac_print_source(&name, gate->test->spot);
        read = tac_readings_of(scope, gate->test);
        if (is_reason) tac_explain_failure(scope, gate->test, &o->reason);
    } else if (gate->kind == TAC_GATE_TIMER) { /* from <= tick and tick < until */
        tac_buffer_print(&name, "from tick %d until %d",
                         tac_evaluate(scope, gate->test->operands[0]->operands[0]),
                         tac_evaluate(scope, gate->test->operands[1]->operands[1]));
        if (is_reason) tac_buffer_print(&o->reason, "its timer is not running");
    } else {
        tac_buffer_print(&name, "%s", scope->run->schema->components.items[gate->decider].name);
        if (is_reason) tac_buffer_print(&o->reason, "%s is not running it", tac_buffer_text(&name));
    }
    note_gate(o, kinds[gate->kind], tac_buffer_text(&name), allows, &read);
    tac_buffer_free(&name);
}

/* Evaluates the gates of the entity's component in the next stage. Before that stage runs, reads of
 * other entities give exactly what its rule will see. */
static void begin_component(observer *o, int32_t number)
{
    const tac_rules *rules = o->e.run->rules;
    const tac_world *world = o->e.run->world;
    const tac_stage *stage = &rules->stages[number];
    const tac_entity entity = o->e.subject.id;
    int32_t type = tac_world_type_of(world, entity);
    bool present = stage->component >= 0 && tac_world_has(world, entity, stage->component);
    const tac_activation *activation = present ? tac_stage_activation(rules, number, type) : NULL;
    o->has_open_component = activation != NULL;
    if (!activation) return;
    int32_t layers = rules->layerings[type].component;
    o->was_enabled = tac_world_enabled(world, entity, stage->component);
    o->gates.size = o->reason.size = 0;
    tac_json_begin_object(&o->components, NULL);
    tac_json_text(&o->components, "component", stage->name);
    tac_json_begin_array(&o->components, "gates");
    if (activation->layered) {
        const bool is_due = tac_world_enabled(world, entity, layers);
        note_gate(o, "layers", world->schema->components.items[layers].name, is_due,
                  &(tac_readings){0});
        if (!is_due) tac_buffer_print(&o->reason, "its update layer skips this tick");
        o->was_enabled = false; /* its switch goes on and off with its turns */
    }
    tac_scope scope;
    tac_scope_enter(&scope, o->e.run, entity, tac_world_owner(world, entity));
    for (int32_t g = 0; g < activation->gate_count; g++)
        explain_gate(o, &scope, &activation->gates[g]);
    tac_json_end_array(&o->components);
}

static void end_component(observer *o, const tac_stage *stage)
{
    bool enabled = tac_world_enabled(o->e.run->world, o->e.subject.id, stage->component);
    tac_json_bool(&o->components, "enabled", enabled);
    tac_json_end_object(&o->components);
    tac_buffer_print(&o->lines, "  %-3s %s\n%s", enabled ? "on" : "off", stage->name,
                     tac_buffer_text(&o->gates));
    if (enabled || !o->reason.size) return;
    tac_buffer subject = {0};
    tac_why_print_entity(&o->e, o->e.subject, &subject);
    tac_string_list_add(&o->e.sentences[o->was_enabled ? TAC_WHY_SWITCHES : TAC_WHY_IDLE],
                        "%s %s %s, because %s.", tac_buffer_text(&subject),
                        o->was_enabled ? "stopped running" : "did not run", stage->name,
                        tac_buffer_text(&o->reason));
    tac_buffer_free(&subject);
}

/* --- Changes that the tracer cannot see. */

static bool is_traced(const tac_explainer *e, int32_t field)
{
    for (int32_t i = e->stages.count; i < e->trace.steps.count; i++) {
        const tac_trace_step *step = &e->trace.steps.items[i];
        if (step->kind == TAC_TRACE_WRITE && step->target.id == e->subject.id &&
            step->write.field == field)
            return true;
    }
    return false;
}

/* A decider's fields are described in its own terms, and the world's first component is the
 * engine's bookkeeping. */
static bool is_compared(const tac_rules *rules, int32_t field)
{
    const tac_field *f = &rules->schema->fields.items[field];
    const int32_t stage = rules->stage_of[f->component];
    return !f->max && !f->shared && (stage < 0 || !rules->stages[stage].decider) &&
           f->component != rules->schema->fields.items[TAC_MATCH_LAST_ID].component;
}

/* Notes the entity's values. With `adds_steps`, it first adds a write to the trace for each that
 * has changed since the last call, unless the trace has one. */
static void compare_values(observer *o, bool adds_steps)
{
    tac_explainer *e = &o->e;
    const tac_schema *schema = e->run->schema;
    const tac_traced_entity now = tac_trace_entity(e->run->world, e->subject.id);
    if (!tac_world_alive(e->run->world, now.id)) return;
    const tac_type *type = &schema->types.items[now.type];
    for (int32_t p = 0; p < type->part_count; p++) {
        const tac_component *component = &schema->components.items[type->parts[p].component];
        for (int32_t f = component->first_field;
             f < component->first_field + component->field_count; f++) {
            if (!is_compared(e->run->rules, f)) continue;
            const int32_t value = tac_world_get(e->run->world, now.id, f);
            if (adds_steps && now.type == o->type && value != o->values.items[f] &&
                !is_traced(e, f))
                tac_trace_add(
                    &e->trace,
                    (tac_trace_step){TAC_TRACE_WRITE, .actor = now, .target = now,
                                     .write = {TAC_WRITE_SET, now.id, now.id, f, 0, value},
                                     .outcome = TAC_OUTCOME_APPLIED, .before = o->values.items[f],
                                     .after = value, .order = ++e->trace.last_order});
            o->values.items[f] = value;
        }
    }
    o->type = now.type;
}

/* --- The tick. */

static void describe_deciders(observer *o)
{
    tac_run *run = o->e.run;
    tac_scope scope;
    tac_scope_enter(&scope, run, o->e.subject.id, tac_world_owner(run->world, o->e.subject.id));
    for (const tac_stage *stage = run->rules->stages;
         stage < run->rules->stages + run->rules->stage_count; stage++) {
        tac_agent agent;
        if (!stage->decider || !tac_agent_find(&agent, &scope, stage->decider)) continue;
        tac_json_begin_object(&o->deciders, NULL);
        tac_json_text(&o->deciders, "name", stage->name);
        tac_json_text(&o->deciders, "kind", stage->decider->class->noun);
        tac_buffer_print(&o->decider_lines, "%s %s\n", stage->decider->class->noun, stage->name);
        stage->decider->class->describe(&agent, &o->deciders, &o->decider_lines);
        tac_json_end_object(&o->deciders);
    }
}

/* The match's stage n + 1 is the rules' stage n. The deciders are described before the removals, so
 * that an entity's last tick can be asked about. */
static void after_stage(void *context, tac_match *match, int32_t number)
{
    observer *o = context;
    tac_explainer *e = &o->e;
    const tac_rules *rules = e->run->rules;
    const char *name = tac_content_stage_name(tac_sim_content(match->sim), number);
    const tac_stage *stage =
        number && number <= rules->stage_count ? &rules->stages[number - 1] : NULL;
    /* The triggers' own fields are all that an update in XML changes unseen. */
    compare_values(o, e->subject.id != TAC_WORLD_ID || (stage && stage->native));
    const int32_t first = e->stages.count;
    while (e->stages.count < e->trace.steps.count) TAC_APPEND(e->stages, name);
    if (stage && o->has_open_component)
        end_component(o, stage);
    else if (first < e->trace.steps.count)
        tac_buffer_print(&o->lines, "  in  %s\n", name);
    tac_why_print_steps(e, first, &o->lines, &o->steps);
    o->has_open_component = false;
    if (number < rules->stage_count) begin_component(o, number);
    if (number == rules->stage_count) describe_deciders(o);
}

static void print_log(const observer *o, const tac_match *match, tac_buffer *out, tac_json *json)
{
    const tac_log log = tac_sim_log(match->sim);
    int32_t count = 0;
    tac_json_begin_array(json, "log");
    for (int32_t i = 0; i < log.count; i++) {
        if (log.messages[i].entity != o->e.subject.id) continue;
        tac_buffer_print(out, "%s  ", count++ ? "" : "log\n");
        tac_log_message_print(&log.messages[i], out);
        tac_buffer_byte(out, '\n');
        tac_log_message_json(&log.messages[i], json);
    }
    tac_json_end_array(json);
}

static void add_array(tac_json *json, const char *key, tac_json *array)
{
    tac_json_end_array(array);
    tac_json_raw(json, key, tac_buffer_text(&array->text));
}

/* The text quotes a game's files, which may hold anything. */
static void append_printable(tac_buffer *out, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        char *line = (char *)tac_buffer_reserve(out, length + 1);
        tac_text_copy_printable(line, length + 1, text, length);
        out->size += strlen(line);
        tac_buffer_byte(out, '\n');
        text += length + (text[length] != '\0');
    }
}

static tac_report *make_report(observer *o, const tac_match *match)
{
    tac_report *report = tac_report_begin();
    tac_buffer text = {0};
    tac_why_summarise(&o->e, match, &text, &report->json);
    add_array(&report->json, "deciders", &o->deciders);
    add_array(&report->json, "components", &o->components);
    add_array(&report->json, "steps", &o->steps);
    tac_json_int(&report->json, "steps_dropped", o->e.trace.dropped);
    tac_buffer_byte(&text, '\n');
    print_log(o, match, &text, &report->json);
    tac_buffer_print(&text, "%scomponents, in the order of the tick\n%s",
                     tac_buffer_text(&o->decider_lines), tac_buffer_text(&o->lines));
    if (o->e.trace.dropped)
        tac_buffer_print(&text,
                         "  %" PRId64 " more steps were not recorded, past the limit of %d\n",
                         o->e.trace.dropped, TAC_MAX_TRACE_STEPS);
    append_printable(&report->text, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return tac_report_end(report, true);
}

static void observer_free(observer *o)
{
    tac_buffer *buffers[] = {&o->components.text, &o->steps.text, &o->deciders.text, &o->lines,
                             &o->decider_lines,   &o->gates,      &o->reason};
    for (int32_t i = 0; i < TAC_COUNT(buffers); i++) tac_buffer_free(buffers[i]);
    for (int topic = 0; topic < TAC_WHY_TOPICS; topic++)
        tac_string_list_free(&o->e.sentences[topic]);
    tac_trace_free(&o->e.trace);
    TAC_FREE(o->e.stages.items, o->values.items);
}

static void begin_arrays(observer *o)
{
    tac_json_begin_array(&o->components, NULL);
    tac_json_begin_array(&o->steps, NULL);
    tac_json_begin_array(&o->deciders, NULL);
}

static bool check_alive(const tac_world *world, tac_entity entity, tac_error *error)
{
    return tac_world_alive(world, entity) ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "entity %d is not alive", entity);
}

tac_report *tac_match_explain_start(tac_match *match, tac_entity entity, tac_error *error)
{
    const tac_world *world = tac_match_world(match);
    if (world->tick) {
        tac_error_set(error, TAC_ERROR_USAGE, "the match is at tick %d, not 0", world->tick);
        return NULL;
    }
    if (!check_alive(world, entity, error)) return NULL;
    observer o = {{NULL, {entity}, tac_trace_entity(world, entity)}};
    tac_match *again = tac_match_of_sim(tac_sim_create_traced(
        &(tac_sim_desc){tac_sim_content(match->sim), tac_sim_seed(match->sim),
                        tac_world_seat_count(world), !tac_sim_simd(match->sim)},
        &o.e.trace, error));
    tac_report *report = NULL;
    if (again) {
        o.e.run = tac_sim_run(again->sim);
        begin_arrays(&o);
        while (o.e.stages.count < o.e.trace.steps.count) TAC_APPEND(o.e.stages, "scenario");
        tac_buffer_print(&o.lines, "  in  scenario\n");
        tac_why_print_steps(&o.e, 0, &o.lines, &o.steps);
        describe_deciders(&o);
        report = make_report(&o, again);
    }
    observer_free(&o);
    tac_match_destroy(again);
    return report;
}

tac_report *tac_match_explain_step(tac_match *match, tac_entity entity, tac_error *error)
{
    const tac_world *world = tac_match_world(match);
    if (!check_alive(world, entity, error)) return NULL;
    tac_run *run = tac_sim_run(match->sim);
    observer o = {{run, {entity}, tac_trace_entity(world, entity), tac_world_ended(world)}};
    begin_arrays(&o);
    TAC_RESERVE(o.values, world->schema->fields.count);
    compare_values(&o, false);

    const bool walked_trees = run->vm.walks_trees;
    run->vm.walks_trees = true;
    run->vm.trace = &o.e.trace;
    int32_t index = match->observers.count;
    tac_match_add_observer(match, &(tac_observer){&o, .after_stage = after_stage});
    bool stepped = tac_match_step(match, error);
    /* A source may have added more observers during the step. */
    tac_observer *own = &match->observers.items[index];
    memmove(own, own + 1, (size_t)(--match->observers.count - index) * sizeof *own);
    run->vm.trace = NULL;
    run->vm.walks_trees = walked_trees;

    tac_report *report = stepped ? make_report(&o, match) : NULL;
    observer_free(&o);
    return report;
}
