/* Explaining one entity's tick, by looking at its rules just as each is about to be evaluated. */
#include <string.h>

#include "logic/explain.h"
#include "logic/rules.h"
#include "match/match.h"
#include <tactus/tools.h>

typedef struct explainer {
    tac_run *run;
    tac_entity entity;
    tac_json components;
    tac_buffer lines;
    bool has_open_component; /* the stage that is running is one of the entity's */
    tac_buffer gates;        /* the text for that component's gates */
    tac_report *report;
} explainer;

static void note_gate(explainer *e, const char *kind, const char *name, bool allows,
                      const char *values, tac_buffer *line)
{
    tac_json_begin_object(&e->components, NULL);
    tac_json_text(&e->components, "kind", kind);
    tac_json_text(&e->components, "what", name);
    tac_json_bool(&e->components, "allows", allows);
    tac_json_text(&e->components, "values", *values ? values : NULL);
    tac_json_end_object(&e->components);
    tac_buffer_print(line, "      %s  %s %s\n", allows ? "yes" : "no ", kind, name);
    if (*values) tac_buffer_print(line, "           %s\n", values);
}

static void explain_gate(explainer *e, const tac_gate *gate, tac_buffer *line)
{
    static const char *const kinds[] = {
        [TAC_GATE_RULE] = "rule", [TAC_GATE_TIMER] = "timer", [TAC_GATE_DECIDER] = "decider"};
    tac_buffer name = {0};
    tac_buffer values = {0};
    tac_scope scope;
    tac_scope_enter(&scope, e->run, e->entity, tac_world_owner(e->run->world, e->entity));
    if (gate->kind == TAC_GATE_RULE) {
        tac_print_source(&name, gate->test->spot);
        tac_explain(&scope, gate->test, &values);
    } else if (gate->kind == TAC_GATE_TIMER) { /* from <= tick and tick < until */
        tac_buffer_print(&name, "from tick %d until %d",
                         tac_evaluate(&scope, gate->test->operands[0]->operands[0]),
                         tac_evaluate(&scope, gate->test->operands[1]->operands[1]));
    } else {
        tac_buffer_print(&name, "%s", e->run->world->schema->components.items[gate->decider].name);
    }
    note_gate(e, kinds[gate->kind], tac_buffer_text(&name), tac_evaluate(&scope, gate->test),
              tac_buffer_text(&values), line);
    tac_buffer_free(&name);
    tac_buffer_free(&values);
}

/* Evaluates the gates of the entity's component in the next stage. Before that stage runs, reads of
 * other entities give exactly what its rule will see. */
static void begin_component(explainer *e, int32_t number)
{
    const tac_rules *rules = e->run->rules;
    const tac_world *world = e->run->world;
    const tac_stage *stage = &rules->stages[number];
    int32_t type = tac_world_type_of(world, e->entity);
    bool present = stage->component >= 0 && tac_world_has(world, e->entity, stage->component);
    const tac_activation *activation = present ? tac_stage_activation(rules, number, type) : NULL;
    e->has_open_component = activation != NULL;
    if (!activation) return;
    int32_t layers = rules->layerings[type].component;
    e->gates.size = 0;
    tac_json_begin_object(&e->components, NULL);
    tac_json_text(&e->components, "component", stage->name);
    tac_json_begin_array(&e->components, "gates");
    if (activation->layered)
        note_gate(e, "layers", world->schema->components.items[layers].name,
                  tac_world_enabled(world, e->entity, layers), "", &e->gates);
    for (int32_t g = 0; g < activation->gate_count; g++)
        explain_gate(e, &activation->gates[g], &e->gates);
    tac_json_end_array(&e->components);
}

static void end_component(explainer *e, const tac_stage *stage)
{
    bool enabled = tac_world_enabled(e->run->world, e->entity, stage->component);
    tac_json_bool(&e->components, "enabled", enabled);
    tac_json_end_object(&e->components);
    tac_buffer_print(&e->lines, "  %-3s %s\n%s", enabled ? "on" : "off", stage->name,
                     tac_buffer_text(&e->gates));
    e->has_open_component = false;
}

static void describe_deciders(const explainer *e, tac_json *json, tac_buffer *text)
{
    const tac_rules *rules = e->run->rules;
    tac_scope scope;
    tac_scope_enter(&scope, e->run, e->entity, tac_world_owner(e->run->world, e->entity));
    tac_json_begin_array(json, "deciders");
    for (const tac_stage *stage = rules->stages; stage < rules->stages + rules->stage_count;
         stage++) {
        tac_agent agent;
        if (!stage->decider || !tac_agent_find(&agent, &scope, stage->decider)) continue;
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "name", stage->name);
        tac_json_text(json, "kind", stage->decider->class->noun);
        tac_buffer_print(text, "%s %s\n", stage->decider->class->noun, stage->name);
        stage->decider->class->describe(&agent, json, text);
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
}

/* The match's stage n + 1 is the rules' stage n. The deciders are described before the removals, so
 * that an entity's last tick can be asked about. */
static void after_stage(void *context, tac_match *match, int32_t stage)
{
    (void)match;
    explainer *e = context;
    const tac_rules *rules = e->run->rules;
    if (e->has_open_component) end_component(e, &rules->stages[stage - 1]);
    if (stage < rules->stage_count) begin_component(e, stage);
    if (stage == rules->stage_count) describe_deciders(e, &e->report->json, &e->report->text);
}

tac_report *tac_match_explain_step(tac_match *match, tac_entity entity, tac_error *error)
{
    if (!tac_world_alive(tac_match_world(match), entity)) {
        tac_error_set(error, TAC_ERROR_USAGE, "entity %d is not alive", entity);
        return NULL;
    }
    tac_report *report = tac_report_begin();
    explainer e = {tac_sim_run(match->sim), entity, .report = report};
    tac_json_begin_array(&e.components, NULL);
    int32_t index = match->observers.count;
    tac_match_add_observer(match, &(tac_observer){&e, .after_stage = after_stage});
    bool stepped = tac_match_step(match, error);
    /* A source may have added more observers during the step. */
    tac_observer *own = &match->observers.items[index];
    memmove(own, own + 1, (size_t)(--match->observers.count - index) * sizeof *own);
    tac_json_end_array(&e.components);
    tac_json_raw(&report->json, "components", tac_buffer_text(&e.components.text));
    tac_buffer_print(&report->text, "components, in the order of the tick\n%s",
                     tac_buffer_text(&e.lines));
    tac_buffer_free(&e.components.text);
    tac_buffer_free(&e.lines);
    tac_buffer_free(&e.gates);
    return tac_report_end_if(report, stepped, true);
}
