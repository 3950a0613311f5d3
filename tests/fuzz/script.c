/* Command scripts. An input is [game, text]. */
#include "match/script.h"
#include "fuzz.h"
#include "platform/converter.h"

enum { SEED_TICKS = 6, MOST_COMMANDS = 16 };

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    tac_commands commands = {0};
    tac_buffer text = {0};
    for (int32_t game = 0; game < FUZZ_GAME_COUNT; game++) {
        tac_sim *sim = fuzz_start(games->items[game], true);
        tac_header header = tac_header_of(sim, NULL, false);
        text.size = 0;
        tac_script_print_directives(&header, SEED_TICKS, &text);
        tac_buffer_print(&text, "param \"a b\" = \"\\x41\\\"\" # Caf\xc3\xa9\r\n");
        for (int32_t tick = 1; tick <= SEED_TICKS; tick++) {
            tac_commands_clear(&commands);
            fuzz_choose_commands(sim, &commands);
            for (int32_t i = 0; i < commands.count; i++) {
                tac_script_print_command(header.schema, tick, &commands.items[i], &text);
                tac_buffer_byte(&text, '\n');
            }
            tac_sim_step(sim, commands.items, commands.count);
        }
        if (!game) tac_buffer_print(&text, "2 1 dismiss units=@alice, 4\n");
        tac_buffer_print(&text, "3 2 leave\n3 expect not present(2) and tick > 0.5\n");
        tac_buffer *seed = fuzz_seeds_add(seeds);
        tac_pack_array(seed, 2);
        tac_pack_int(seed, game);
        tac_pack_bytes(seed, tac_buffer_bytes(&text));
        tac_sim_destroy(sim);
    }
    tac_buffer_free(&text);
    tac_commands_free(&commands);
}

/* All in one tick, for speed. */
static void perform(tac_script *script, const tac_content *content)
{
    tac_sim *sim = fuzz_start(content, true);
    const tac_world *world = tac_sim_world(sim);
    tac_commands commands = {0};
    tac_buffer text = {0};
    for (int32_t i = 0; i < tac_min(script->commands.count, MOST_COMMANDS); i++) {
        tac_command command = tac_script_command(script, &script->commands.items[i], world);
        tac_script_print_command(world->schema, 1, &command, &text);
        tac_commands_add(&commands, &command);
    }
    tac_sim_step(sim, commands.items, commands.count);
    for (int32_t i = 0; i < script->expectations.count; i++)
        if (!tac_query_holds(script->expectations.items[i].query, world))
            tac_query_explain(script->expectations.items[i].query, world, &text);
    tac_buffer_free(&text);
    tac_commands_free(&commands);
    tac_sim_destroy(sim);
}

static bool run(const fuzz_games *games, tac_items input)
{
    const tac_content *content = fuzz_pick_game(games, &input);
    tac_bytes text = fuzz_isolate(tac_items_bytes(&input));
    tac_script *script = tac_script_create(
        &(tac_script_desc){"script", text, tac_system_converter(), fuzz_check_diagnostic});
    bool accepted = tac_script_compile(script, content, FUZZ_SEATS, NULL);
    if (accepted) perform(script, content);
    tac_script_destroy(script);
    fuzz_release(text);
    return accepted;
}

const fuzz_target fuzz_script = {"script", sow, run};
