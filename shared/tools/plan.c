/* Finding the cheapest plan for one goal of a planning domain, outside any match. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "content/content.h"
#include "logic/deciders/goap.h"
#include "match/report.h"
#include <tactus/tools.h>

static const tac_goal *find_goal(const tac_goap *goap, const char *name, tac_error *error)
{
    tac_buffer names = {0};
    for (int32_t g = 0; g < goap->goal_count; g++)
        if (name ? !strcmp(goap->goals[g].name, name) : goap->goal_count == 1)
            return &goap->goals[g];
    for (int32_t g = 0; g < goap->goal_count; g++)
        tac_buffer_print(&names, "%s%s", g ? ", " : "; there are: ", goap->goals[g].name);
    if (name)
        tac_error_set(error, TAC_ERROR_USAGE, "there is no goal '%s'%s", name,
                      tac_buffer_text(&names));
    else
        tac_error_set(error, TAC_ERROR_USAGE, "say with --goal which goal is meant%s",
                      tac_buffer_text(&names));
    tac_buffer_free(&names);
    return NULL;
}

static bool assume(const tac_goap *goap, const char *word, tac_facts *facts, tac_error *error)
{
    tac_suggestion near = {.word = word + (*word == '!')};
    for (int32_t f = 0; f < goap->fact_count; f++) {
        tac_suggestion_consider(&near, goap->fact_names[f]);
        if (strcmp(goap->fact_names[f], near.word) != 0) continue;
        facts->words[f / 32] = (facts->words[f / 32] & ~(1U << f % 32)) | (uint32_t)(*word != '!')
                                                                              << f % 32;
        return true;
    }
    return TAC_FAIL(error, TAC_ERROR_USAGE, "there is no fact '%s'%s", near.word,
                    tac_suggestion_phrase(&near));
}

/* Costs are in 65,536ths, and a sum of them may be past the range of a fixed. */
static void print_cost(tac_buffer *out, int64_t cost)
{
    tac_fixed_text fraction = tac_fixed_format((tac_fixed)(cost % TAC_ONE));
    tac_buffer_print(out, "%" PRId64 "%s", cost / TAC_ONE, fraction.text + 1);
}

static void report_plan(const tac_goap *goap, tac_plan plan, tac_json *line, tac_buffer *text)
{
    tac_buffer cost = {0};
    print_cost(&cost, plan.cost);
    tac_json_raw(line, "cost", tac_buffer_text(&cost));
    tac_json_begin_array(line, "actions");
    for (int32_t i = 0; i < plan.length; i++) {
        const tac_goap_action *step = &goap->steps[plan.actions[i]];
        tac_json_text(line, NULL, step->task.name);
        tac_buffer_print(text, "%3d. %s (", i + 1, step->task.name);
        print_cost(text, goap->actions[plan.actions[i]].cost);
        tac_buffer_print(text, "%s)\n", step->cost ? "; in a match its cost varies" : "");
    }
    tac_json_end_array(line);
    tac_buffer_print(text, "%scost %s, %d nodes expanded\n",
                     plan.length ? "" : "the goal holds already: ", tac_buffer_text(&cost),
                     plan.expanded);
    tac_buffer_free(&cost);
}

/* Explains why there is no plan, by searching for each of the goal's facts by itself. */
static void report_no_plan(const tac_goap *goap, tac_planner *planner, tac_question question,
                           tac_plan plan, tac_json *line, tac_buffer *text)
{
    const tac_condition goal = question.goal;
    tac_json_null(line, "cost");
    tac_json_null(line, "actions");
    tac_json_begin_array(line, "unreachable");
    for (int32_t f = 0; plan.outcome == TAC_PLAN_IMPOSSIBLE && f < goap->fact_count; f++) {
        if (!tac_facts_test(&goal.mask, f)) continue;
        question.goal = (tac_condition){0};
        tac_facts_add(&question.goal.mask, f);
        if (tac_facts_test(&goal.values, f)) tac_facts_add(&question.goal.values, f);
        if (tac_planner_search(planner, &question).outcome != TAC_PLAN_IMPOSSIBLE) continue;
        tac_json_text(line, NULL, goap->fact_names[f]);
        tac_buffer_print(text, "no plan: nothing can make '%s' %s\n", goap->fact_names[f],
                         tac_facts_test(&goal.values, f) ? "true" : "false");
    }
    tac_json_end_array(line);
    if (plan.outcome == TAC_PLAN_GAVE_UP)
        tac_buffer_print(text, "no plan was found in %d nodes; --max-nodes allows more\n",
                         plan.expanded);
    else if (!text->size)
        tac_buffer_print(text, "no plan: the wanted facts cannot all hold at once\n");
}

tac_report *tac_content_plan(const tac_content *content, const char *domain, const char *goal_name,
                             const char *const *facts, int32_t fact_count, int32_t max_nodes,
                             tac_error *error)
{
    const tac_decider *decider = tac_content_find_decider(content, "goap", domain, error);
    const tac_goap *goap = decider ? decider->data : NULL;
    const tac_goal *goal = goap ? find_goal(goap, goal_name, error) : NULL;
    if (!goal) return NULL;
    tac_question question = {goap->actions, goap->action_count, goap->initial, goal->want,
                             max_nodes};
    for (int32_t i = 0; i < fact_count; i++)
        if (!assume(goap, facts[i], &question.start, error)) return NULL;

    tac_planner *planner = tac_planner_create();
    tac_plan plan = tac_planner_search(planner, &question);
    tac_report *report = tac_report_begin();
    if (plan.outcome == TAC_PLAN_FOUND)
        report_plan(goap, plan, &report->json, &report->text);
    else
        report_no_plan(goap, planner, question, plan, &report->json, &report->text);
    tac_json_int(&report->json, "expanded", plan.expanded);
    tac_json_bool(&report->json, "gave_up", plan.outcome == TAC_PLAN_GAVE_UP);
    tac_planner_destroy(planner);
    return tac_report_end(report, plan.outcome == TAC_PLAN_FOUND);
}
