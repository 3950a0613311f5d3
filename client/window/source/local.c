/* Stepping a simulation of one's own. */
#include "source/local.h"

#include "cli/match.h"
#include "sim/why.h"

bool local_open(local *l, tac_sim_desc desc, tac_error *error)
{
    tac_seat_range range = tac_content_seats(desc.content);
    desc.seats = tac_min(tac_max(tac_max(desc.seats, 1), range.min), range.max);
    *l = (local){tac_sim_create(&desc, error)};
    return l->sim;
}

void local_close(local *l)
{
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) tac_player_destroy(l->players[i]);
    tac_editor_free(&l->editor);
    tac_commands_free(&l->commands);
    tac_sim_destroy(l->sim);
    *l = (local){0};
}

scene *local_scene(const local *l)
{
    scene *s =
        scene_of_bundle(tac_sim_world(l->sim)->schema, tac_content_bundle(tac_sim_content(l->sim)));
    scene_show(s, tac_sim_world(l->sim), false);
    return s;
}

void local_give(local *l, tac_command command, bool joined)
{
    command.sequence = joined ? l->sequence : ++l->sequence;
    if (joined)
        tac_commands_add(&l->commands, &command);
    else
        tac_editor_give(&l->editor, l->sim, &command, &l->commands);
}

void local_step(local *l, int32_t first_computer, tac_entity asked, tac_buffer *why)
{
    const tac_world *world = tac_sim_world(l->sim);
    int32_t given = l->commands.count;
    for (int32_t seat = first_computer; seat && seat <= tac_world_seat_count(tac_sim_world(l->sim));
         seat++) {
        tac_player **player = &l->players[seat - 1];
        if (!*player)
            *player = tac_player_create(tac_sim_content(l->sim), seat, tac_sim_seed(l->sim), 0);
        tac_player_think(*player, world, &l->commands);
    }
    tac_json unused = {0};
    if (tac_world_locate(world, asked))
        tac_sim_step_asking_why(l->sim, l->commands.items, l->commands.count, asked, &unused, why);
    else
        tac_sim_step(l->sim, l->commands.items, l->commands.count);
    tac_buffer_free(&unused.text);
    tac_editor_observe(&l->editor, l->sim);
    tac_warn_of_overflows(l->sim, false, &l->reported_overflows);
    l->refusal.refusal = TAC_ACCEPTED;
    for (int32_t i = 0; i < given; i++)
        if (tac_sim_verdicts(l->sim)[i].refusal) l->refusal = tac_sim_verdicts(l->sim)[i];
    tac_commands_clear(&l->commands);
}
