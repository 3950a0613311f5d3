/* Describes a planning domain for tools: one agent's facts and plan, and a graph of the whole
 * domain. */
#include "logic/deciders/goap.h"

static void list_name(tac_json *json, tac_buffer *text, const char *heading, int32_t *count,
                      const char *name)
{
    tac_json_text(json, NULL, name);
    tac_buffer_print(text, "%s%s", (*count)++ ? ", " : heading, name);
}

static void end_list(tac_json *json, tac_buffer *text, int32_t *count)
{
    tac_json_end_array(json);
    if (*count) tac_buffer_print(text, "\n");
    *count = 0;
}

static void list_actions(tac_agent *agent, int32_t field, const char *heading, tac_json *json,
                         tac_buffer *text)
{
    const tac_goap *goap = agent->decider->data;
    int32_t count = 0;
    tac_json_begin_array(json, field == TAC_GOAP_PLAN ? "plan" : "failed");
    for (int32_t i = 0; i < tac_agent_get(agent, field); i++) {
        int32_t number = tac_agent_items(agent, field)[i];
        tac_entity object = field == TAC_GOAP_PLAN && goap->has_offers
                                ? tac_agent_items(agent, TAC_GOAP_OBJECTS)[i]
                                : 0;
        if (number > 0 && number <= goap->action_count)
            list_name(json, text, heading, &count, goap->steps[number - 1].task.name);
        if (object) tac_buffer_print(text, " (entity %d)", object);
    }
    end_list(json, text, &count);
}

void tac_goap_describe(tac_agent *agent, tac_json *json, tac_buffer *text)
{
    const tac_goap *goap = agent->decider->data;
    int32_t goal = tac_agent_choice(agent, TAC_GOAP_GOAL, goap->goal_count);
    int32_t wanted = tac_agent_choice(agent, TAC_GOAP_WANTED, goap->goal_count);
    tac_fixed_text priority = tac_fixed_format(tac_agent_get(agent, TAC_GOAP_PRIORITY));
    tac_json_text(json, "goal", goal ? goap->goals[goal - 1].name : NULL);
    tac_json_text(json, "wanted", wanted ? goap->goals[wanted - 1].name : NULL);
    tac_json_raw(json, "priority", priority.text);
    tac_buffer_print(text, "  goal: %s", goal ? goap->goals[goal - 1].name : "none");
    if (wanted != goal && wanted)
        tac_buffer_print(text, "; waits for a plan to %s", goap->goals[wanted - 1].name);
    tac_buffer_print(text, wanted ? ", at priority %s\n" : "\n", priority.text);
    list_actions(agent, TAC_GOAP_PLAN, "  plan: ", json, text);
    list_actions(agent, TAC_GOAP_BANNED, "  failed lately: ", json, text);

    int32_t count = 0;
    tac_json_begin_array(json, "unplannable");
    for (int32_t g = 0; g < goap->goal_count; g++)
        if ((uint32_t)tac_agent_get(agent, goap->blocked_field + g / 32) >> g % 32 & 1)
            list_name(json, text, "  found no plan to: ", &count, goap->goals[g].name);
    end_list(json, text, &count);
    tac_facts facts = {0};
    tac_goap_facts(agent, TAC_GOAP_FACTS, &facts);
    tac_json_begin_array(json, "facts");
    for (int32_t f = 0; f < goap->fact_count; f++)
        if (tac_facts_test(&facts, f))
            list_name(json, text, "  believes: ", &count, goap->fact_names[f]);
    end_list(json, text, &count);
}

/* A dashed edge is for a fact that is false. */
static void graph_edges(const tac_goap *goap, const tac_condition *condition, char prefix,
                        int32_t number, bool outward, tac_buffer *out)
{
    for (int32_t f = 0; f < goap->fact_count; f++) {
        if (!tac_facts_test(&condition->mask, f)) continue;
        if (outward)
            tac_buffer_print(out, "  %c%d -> f%d", prefix, number, f);
        else
            tac_buffer_print(out, "  f%d -> %c%d", f, prefix, number);
        tac_buffer_print(out, "%s;\n",
                         tac_facts_test(&condition->values, f) ? ""
                                                               : " [style=dashed, arrowhead=tee]");
    }
}

static void graph_node(char prefix, int32_t number, tac_buffer *label, const char *style,
                       tac_buffer *out)
{
    tac_buffer_print(out, "  %c%d [", prefix, number);
    tac_graph_label(out, label);
    tac_buffer_print(out, "%s];\n", style);
}

void tac_goap_graph(const tac_decider *decider, const struct tac_rules *rules, tac_buffer *out)
{
    const tac_goap *goap = decider->data;
    tac_buffer label = {0};
    tac_buffer_print(out, "  rankdir=LR;\n");
    for (int32_t f = 0; f < goap->fact_count; f++) {
        tac_buffer_print(&label, "%s", goap->fact_names[f]);
        graph_node('f', f, &label,
                   tac_facts_test(&goap->initial, f) ? ", shape=ellipse, style=filled"
                                                     : ", shape=ellipse",
                   out);
    }
    for (int32_t a = 0; a < goap->action_count; a++) {
        tac_fixed_text cost = tac_fixed_format(tac_int_saturate(goap->actions[a].cost));
        tac_print_task(&label, decider, rules, &goap->steps[a].task);
        tac_buffer_print(&label, "\ncosts %s", goap->steps[a].cost ? "" : cost.text);
        if (goap->steps[a].cost) tac_print_source(&label, goap->steps[a].cost->spot);
        graph_node('a', a, &label, "", out);
        graph_edges(goap, &goap->actions[a].needs, 'a', a, false, out);
        graph_edges(goap, &goap->actions[a].effect, 'a', a, true, out);
    }
    for (int32_t g = 0; g < goap->goal_count; g++) {
        tac_buffer_print(&label, "%s", goap->goals[g].name);
        graph_node('g', g, &label, ", shape=doubleoctagon, style=solid", out);
        graph_edges(goap, &goap->goals[g].want, 'g', g, false, out);
    }
    tac_buffer_free(&label);
}
