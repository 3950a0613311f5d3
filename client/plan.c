/* tactus plan: the cheapest plan for one goal of a planning domain. */
#include <stdio.h>

#include "cli/match.h"
#include "cli/output.h"
#include "subcommands.h"
#include <tactus/tools.h>

typedef struct request {
    const char *domain, *goal;
    tac_words facts;
    int32_t max_nodes;
    bool json;
} request;

/* When there is no plan, the reason goes to standard error. */
static int plan_in(const tac_content *content, const request *r)
{
    tac_error error;
    tac_report *plan = tac_content_plan(content, r->domain, r->goal, r->facts.items, r->facts.count,
                                        r->max_nodes, &error);
    if (!plan) return tac_print_failure(r->json, &error);
    if (tac_report_ok(plan)) return tac_print_report(plan, r->json);
    tac_print_notice(plan, r->json);
    tac_report_destroy(plan);
    return TAC_EXIT_NO;
}

int tactus_plan(tac_arguments *arguments)
{
    request r = {0};
    tac_match_options match;
    tac_match_options_init(&match);
    const tac_option options[] = {
        {"--goap", "NAME", "The domain, if the game has several.", .text = &r.domain},
        {"--goal", "NAME", "The goal, if the domain has several.", .text = &r.goal},
        {"--assume", "FACT", "Start with this fact true, or with '!FACT' false. May be repeated.",
         .repeated = &r.facts},
        {"--max-nodes", "N", "Give up after expanding this many (default: 1000000).",
         .number = &r.max_nodes, .low = 1, .high = INT32_MAX},
        {"", .table = match.content_table},
        {0},
    };
    const tac_usage usage = {
        "tactus plan",
        "GAME",
        1,
        1,
        "Prints the cheapest plan from the facts' initial values, or says which wanted fact cannot "
        "be reached and exits with 1. There is no match, so every action is taken to be on offer, "
        "and a cost that varies counts as 1.",
        "  tactus plan village --goap Burglar --goal rich\n",
        options};
    if (tac_options_parse(&usage, arguments)) {
        tac_error error;
        tac_content *content = tac_game_open(arguments->words[0], &match, NULL, NULL, &error);
        r.json = arguments->json;
        arguments->status = content ? plan_in(content, &r) : tac_print_failure(r.json, &error);
        tac_content_destroy(content);
    }
    tac_match_options_free(&match);
    free(r.facts.items);
    return arguments->status;
}
