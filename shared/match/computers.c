/* Keeping a computer player for each seat that has one. */
#include "match/computers.h"

#include "base/error.h"
#include "base/memory.h"

void tac_computers_set(tac_computers *computers, tac_sim *sim, int32_t seat, int32_t level)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS);
    tac_player **player = &computers->players[seat - 1];
    if (*player && level == computers->levels[seat - 1]) return;
    tac_player_destroy(*player);
    *player = NULL;
    if (level == TAC_NONE) return;
    *player = tac_player_create(tac_sim_content(sim), seat, tac_sim_seed(sim), level);
    tac_player_report_to(*player, sim, &computers->refused);
    computers->levels[seat - 1] = level;
    computers->seat_count = tac_max(computers->seat_count, seat);
}

bool tac_computers_play(const tac_computers *computers, int32_t seat)
{
    return seat >= 1 && seat <= computers->seat_count && computers->players[seat - 1];
}

void tac_computers_think(tac_computers *computers, const tac_world *world, tac_commands *commands)
{
    for (int32_t i = 0; i < computers->seat_count; i++)
        if (computers->players[i]) tac_player_think(computers->players[i], world, commands);
}

void tac_computers_pass_idle_tick(tac_computers *computers)
{
    for (int32_t i = 0; i < computers->seat_count; i++)
        if (computers->players[i]) tac_player_pass_idle_tick(computers->players[i]);
}

void tac_computers_free(tac_computers *computers)
{
    for (int32_t i = 0; i < computers->seat_count; i++) tac_player_destroy(computers->players[i]);
    *computers = (tac_computers){0};
}
