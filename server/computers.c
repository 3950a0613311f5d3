/* The computer players in a server. */
#include "computers.h"

#include "cli/match.h"

/* The lobby's choice, or else the command line's for that one of the computer's seats. A stand-in
 * has the level of the next. The host may have chosen a game that lacks it, which gives its
 * default.
 */
static int32_t choose_level(const tac_lobby *lobby, const tac_content *content, int32_t seat,
                            const char *text)
{
    int32_t levels[TAC_MAX_SEATS];
    if (lobby->seats[seat - 1].level) return lobby->seats[seat - 1].level;
    if (!*text || !tac_levels_parse(content, text, levels, NULL)) return 0;
    int32_t place = 0;
    for (int32_t i = 0; i < seat - 1; i++) place += lobby->seats[i].computer;
    return levels[place];
}

void computers_play(computers *all, tac_room *room, const char *levels)
{
    const tac_lobby *lobby = tac_room_lobby(room);
    const tac_sim *sim = tac_room_sim(room);
    tac_commands_clear(&all->commands);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        tac_player **player = &all->players[seat - 1];
        if (!lobby->seats[seat - 1].computer && !lobby->seats[seat - 1].stand_in) {
            tac_player_destroy(*player);
            *player = NULL;
            continue;
        }
        if (!*player)
            *player =
                tac_player_create_for(tac_sim_content(sim), seat, tac_sim_seed(sim),
                                      choose_level(lobby, tac_sim_content(sim), seat, levels));
        tac_player_think(*player, tac_sim_world(sim), &all->commands);
    }
    tac_verdict verdict;
    for (int32_t i = 0; i < all->commands.count; i++)
        tac_room_give(room, &all->commands.items[i], &verdict);
}

void computers_dismiss(computers *all)
{
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) tac_player_destroy(all->players[i]);
    tac_commands_free(&all->commands);
    *all = (computers){0};
}
