/* Explaining one entity's tick. */
#include "sim/why.h"

#include "logic/explain.h"
#include "logic/rules.h"

typedef struct verify_result {
    tac_run *run;
    tac_entity entity;
    tac_json components;
    tac_buffer lines;
} verify_result;

static void note_gate(verify_result *q, const char *kind, const char *name, bool allows,
                      const char *values, tac_buffer *line)
{
    tac_json_begin_object(&q->components, NULL);
    tac_json_text(&q->components, "kind", kind);
    tac_json_text(&q->components, "what", name);
    tac_json_bool(&q->components, "allows", allows);
    tac_json_text(&q->components, "values", *values ? values : NULL);
    tac_json_end_object(&q->components);
    tac_buffer_print(line, "      %s  %s %s\n", allows ? "yes" : "no ", kind, name);
    if (*values) tac_buffer_print(line, "           %s\n", values);
}

static void explain_gate(verify_result *q, const tac_gate *gate, tac_buffer *line)
{
    static const char *const kinds[] = {
        [TAC_GATE_RULE] = "rule", [TAC_GATE_TIMER] = "timer", [TAC_GATE_DECIDER] = "decider"};
    tac_buffer name = {0};
    tac_buffer values = {0};
    tac_scope scope;
    tac_scope_enter(&scope, q->run, q->entity, tac_world_owner(q->run->world, q->entity));
    if (gate->kind == TAC_GATE_RULE) {
        tac_print_source(&name, gate->test->spot);
        tac_explain(&scope, gate->test, &values);
    } else if (gate->kind == TAC_GATE_TIMER) { /* from <= tick and tick < until */
        tac_buffer_print(&name, "from tick %d until %d",
                         tac_evaluate(&scope, gate->test->operands[0]->operands[0]),
                         tac_evaluate(&scope, gate->test->operands[1]->operands[1]));
    } else {
        tac_buffer_print(&name, "%s", q->run->world->schema->components.items[gate->decider].name);
    }
    note_gate(q, kinds[gate->kind], tac_buffer_text(&name), tac_evaluate(&scope, gate->test),
              tac_buffer_text(&values), line);
    tac_buffer_free(&name);
    tac_buffer_free(&values);
}

/* Before the stage, reads of other entities give just what the rule will see. */
static void run_stage(verify_result *q, tac_sim *sim, int32_t number)
{
    const tac_rules *rules = q->run->rules;
    const tac_world *world = q->run->world;
    const tac_stage *stage = &rules->stages[number];
    int32_t type = tac_world_type_of(world, q->entity);
    bool present = stage->component >= 0 && tac_world_has(world, q->entity, stage->component);
    const tac_activation *activation = present ? tac_stage_activation(rules, number, type) : NULL;
    tac_buffer gates = {0};
    if (activation) {
        int32_t layers = rules->layerings[type].component;
        tac_json_begin_object(&q->components, NULL);
        tac_json_text(&q->components, "component", stage->name);
        tac_json_begin_array(&q->components, "gates");
        if (activation->layered)
            note_gate(q, "layers", world->schema->components.items[layers].name,
                      tac_world_enabled(world, q->entity, layers), "", &gates);
        for (int32_t g = 0; g < activation->gate_count; g++)
            explain_gate(q, &activation->gates[g], &gates);
        tac_json_end_array(&q->components);
    }
    tac_sim_run_stage(sim, 1 + number, NULL, 0);
    if (activation) {
        bool enabled = tac_world_enabled(world, q->entity, stage->component);
        tac_json_bool(&q->components, "enabled", enabled);
        tac_json_end_object(&q->components);
        tac_buffer_print(&q->lines, "  %-3s %s\n%s", enabled ? "on" : "off", stage->name,
                         tac_buffer_text(&gates));
    }
    tac_buffer_free(&gates);
}

static void describe_deciders(const verify_result *q, tac_json *json, tac_buffer *text)
{
    const tac_rules *rules = q->run->rules;
    tac_scope scope;
    tac_scope_enter(&scope, q->run, q->entity, tac_world_owner(q->run->world, q->entity));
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

void tac_sim_step_asking_why(tac_sim *sim, const tac_command *commands, int32_t count,
                             tac_entity entity, tac_json *json, tac_buffer *text)
{
    verify_result q = {tac_sim_run(sim), entity};
    tac_json_begin_array(&q.components, NULL);
    tac_sim_run_stage(sim, 0, commands, count);
    for (int32_t s = 0; s < q.run->rules->stage_count; s++) run_stage(&q, sim, s);
    tac_json_end_array(&q.components);
    describe_deciders(&q, json,
                      text); /* before removals, so that its last tick can be asked about */
    tac_sim_run_stage(sim, tac_sim_stage_count(sim) - 1, NULL, 0);

    tac_json_raw(json, "components", tac_buffer_text(&q.components.text));
    tac_buffer_print(text, "components, in the order of the tick\n%s", tac_buffer_text(&q.lines));
    tac_buffer_free(&q.components.text);
    tac_buffer_free(&q.lines);
}
