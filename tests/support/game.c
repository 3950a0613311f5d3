/* Games for tests. */
#include "game.h"

#include <criterion/criterion.h>
#include <string.h>

#include "cli/match.h"
#include "content/query.h"
#include "games/games.h"
#include <tactus/kit.h>
#include <tactus/script.h>

tac_content *try_xml(const char *xml, tac_content_desc desc, tac_error *error)
{
    tac_file file = {"game.xml", {(const uint8_t *)xml, strlen(xml)}};
    tac_bundle bundle = {.files = {&file, 1}};
    desc.files = tac_bundle_files(&bundle);
    if (!desc.natives.count) desc.natives = tac_kit();
    return tac_content_load(&desc, error);
}

tac_content *load_xml(const char *xml)
{
    tac_error error;
    tac_content *content = try_xml(xml, (tac_content_desc){0}, &error);
    cr_assert(content, "%s", error.message);
    return content;
}

tac_content *load_shipped(const char *game, const char *scenario, const char *params)
{
    tac_match_options options = {.scenario = scenario};
    char *words = tac_duplicate(params ? params : "");
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        TAC_APPEND(options.params, word);
    tac_error error;
    tac_content *content = tac_game_open(game, &options, NULL, NULL, &error);
    tac_match_options_free(&options);
    free(words);
    cr_assert(content, "%s", error.message);
    return content;
}

tac_content *load_with_scenario(const char *game, const char *scenario)
{
    const tac_shipped_game *shipped = tac_shipped_games;
    while (strcmp(shipped->name, game) != 0) shipped++;
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<game seat-type='player'><include file='game.xml'/>%s</game>",
                     scenario);
    tac_bundle bundle = {.scenario = "test"};
    TAC_APPEND(bundle.files, (tac_file){"test.xml", tac_buffer_bytes(&xml)});
    for (int32_t i = 0; i < shipped->file_count; i++) TAC_APPEND(bundle.files, shipped->files[i]);
    tac_error error;
    tac_content *content = tac_bundle_load(&bundle, tac_kit(), &error);
    cr_assert(content, "%s", error.message);
    tac_bundle_free(&bundle);
    tac_buffer_free(&xml);
    return content;
}

tac_content *without_media(tac_content *content)
{
    tac_bundle *bundle = (tac_bundle *)tac_content_bundle(content);
    while (tac_media_format_of(bundle->files.items[bundle->files.count - 1].bytes))
        bundle->files.count--;
    return content;
}

tac_sim *start_sim(const tac_content *content, uint64_t seed, int32_t seats)
{
    tac_error error;
    tac_sim *sim =
        tac_sim_create(&(tac_sim_desc){.content = content, .seed = seed, .seats = seats}, &error);
    cr_assert(sim, "%s", error.message);
    return sim;
}

void end_sim(tac_sim *sim)
{
    tac_content *content = (tac_content *)tac_sim_content(sim);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

void run_ticks(tac_sim *sim, int32_t count)
{
    while (count--) tac_sim_step(sim, NULL, 0);
}

int32_t value_of(const tac_sim *sim, tac_entity entity, const char *name)
{
    int32_t field = tac_world_field(tac_sim_world(sim), name);
    cr_assert_geq(field, 0, "there is no field %s", name);
    return tac_world_get(tac_sim_world(sim), entity, field);
}

void expect_at(const tac_sim *sim, const char *expression, int line)
{
    tac_error error;
    tac_buffer why = {0};
    tac_query *query = tac_query_compile(tac_sim_content(sim), expression, NULL, &error);
    cr_assert(query, "line %d: %s: %s", line, expression, error.message);
    tac_query_explain(query, tac_sim_world(sim), &why);
    cr_assert(tac_query_holds(query, tac_sim_world(sim)), "line %d, tick %d: %s, where %s", line,
              tac_sim_world(sim)->tick, expression, tac_buffer_text(&why));
    tac_buffer_free(&why);
    tac_query_destroy(query);
}

const char *step_script(tac_sim *sim, int32_t seat, const char *commands)
{
    tac_commands *list = tac_commands_create();
    tac_error error;
    cr_assert(tac_commands_parse(list, tac_sim_world(sim), seat,
                                 (tac_bytes){(const uint8_t *)commands, strlen(commands)}, &error),
              "%s", error.message);
    tac_sim_step(sim, tac_commands_at(list, 0), tac_commands_count(list));
    tac_commands_destroy(list);
    return tac_sim_refusal(sim, 0);
}

void expect_after(const char *xml, int32_t ticks, const char *const *expressions)
{
    tac_sim *sim = start_sim(load_xml(xml), 1, 2);
    tac_sim *walked = start_sim(tac_sim_content(sim), 1, 2);
    tac_sim_walk_trees(walked);
    run_ticks(sim, ticks);
    run_ticks(walked, ticks);
    for (; *expressions; expressions++) EXPECT(sim, *expressions);
    cr_expect_eq(tac_sim_hash(sim), tac_sim_hash(walked), "bytecode and the tree walker differ");
    tac_sim_destroy(walked);
    end_sim(sim);
}
