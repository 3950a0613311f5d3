/* tactus check: reports every mistake in a game's files. */
#include <stdio.h>

#include "cli/match.h"
#include "cli/output.h"
#include "subcommands.h"
#include <tactus/reflect.h>

enum { ERRORS, WARNINGS };

typedef struct findings {
    tac_json lists[2];
    int32_t counts[2];
} findings;

static void note(void *context, const tac_diagnostic *diagnostic)
{
    findings *found = context;
    tac_json *list = &found->lists[diagnostic->is_warning];
    found->counts[diagnostic->is_warning]++;
    tac_print_diagnostic(NULL, diagnostic);
    tac_json_begin_object(list, NULL);
    tac_json_text(list, "file", diagnostic->file);
    tac_json_int(list, "line", diagnostic->line);
    tac_json_int(list, "column", diagnostic->column);
    tac_json_text(list, "message", diagnostic->message);
    tac_json_end_object(list);
}

static void print_json(findings *found, const tac_content *order)
{
    tac_json line = tac_line_begin();
    tac_json_bool(&line, "ok", !found->counts[ERRORS]);
    for (int list = ERRORS; list <= WARNINGS; list++) {
        tac_json_end_array(&found->lists[list]);
        tac_json_raw(&line, list == ERRORS ? "errors" : "warnings",
                     tac_buffer_text(&found->lists[list].text));
    }
    if (order) {
        tac_json_begin_array(&line, "order");
        for (int32_t s = 1; tac_content_stage_name(order, s + 1); s++)
            tac_json_text(&line, NULL, tac_content_stage_name(order, s));
        tac_json_end_array(&line);
    }
    tac_line_print(&line);
}

static void print_order(const tac_content *content)
{
    static const char *const phases[] = {"sensing", "deciders", "behaviours", "movement", "events"};
    printf("commands\n");
    for (int32_t s = 1, p = 0; p < TAC_COUNT(phases); p++) {
        printf("%s\n", phases[p]);
        for (; !strcmp(tac_content_stage_phase(content, s), phases[p]); s++)
            printf("  %s\n", tac_content_stage_name(content, s));
    }
    printf("removals\nspawns\nhash\n");
}

static const char *plural(int32_t count) { return count == 1 ? "" : "s"; }

static void print_summary(const char *game, const findings *found, const tac_content *content)
{
    printf("%s: %d mistake%s, %d warning%s", game, found->counts[ERRORS],
           plural(found->counts[ERRORS]), found->counts[WARNINGS], plural(found->counts[WARNINGS]));
    if (content) {
        const tac_world *world = tac_content_empty_world(content);
        int32_t types = tac_world_type_count(world) - 1;
        int32_t commands = tac_command_count(world) - TAC_COMMAND_FIRST_DECLARED;
        printf(" (%d type%s, %d command%s)", types, plural(types), commands, plural(commands));
    }
    printf("\n");
}

static int check(const char *game, const tac_match_options *match, bool json, bool order)
{
    findings found = {0};
    for (int list = ERRORS; list <= WARNINGS; list++)
        tac_json_begin_array(&found.lists[list], NULL);
    tac_error error;
    tac_content *content = tac_game_open(game, match, note, &found, &error);
    int status = content ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
    if (!content && !found.counts[ERRORS]) {
        status = tac_print_failure(json, &error);
    } else if (json) {
        print_json(&found, order ? content : NULL);
    } else {
        if (content && order) print_order(content);
        print_summary(game, &found, content);
    }
    for (int list = ERRORS; list <= WARNINGS; list++) tac_buffer_free(&found.lists[list].text);
    tac_content_destroy(content);
    return status;
}

int tactus_check(tac_arguments *arguments)
{
    bool order = false;
    tac_match_options match;
    tac_match_options_init(&match);
    match.checks_media = true;
    const tac_option options[] = {
        {"--order", .help = "Print the order in which a tick runs the components.", .flag = &order},
        {"", .table = match.content_table},
        {0},
    };
    const tac_usage usage = {
        "tactus check",
        "GAME",
        1,
        1,
        "Reads a game and reports every mistake, with its place. GAME is an XML file, a folder "
        "that holds game.xml, or the name of a shipped game. Exits with 1 if there are mistakes.",
        "  tactus check my-game/\n  tactus check zombies --order\n",
        options};
    if (tac_options_parse(&usage, arguments))
        arguments->status = check(arguments->words[0], &match, arguments->json, order);
    tac_match_options_free(&match);
    return arguments->status;
}
