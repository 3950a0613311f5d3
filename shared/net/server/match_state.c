/* Making, stepping and freeing the room's match. */
#include "net/server/match_state.h"

#include "content/waits.h"
#include "net/protocol/sync.h"

void tac_match_state_free(tac_match_state *match)
{
    tac_match_destroy(match->live.driver);
    tac_commands_free(&match->accepted);
}

void tac_match_state_reset(tac_match_state *match, tac_match *driver, const tac_house_rules *rules)
{
    TAC_ASSERT(match->stage == TAC_STAGE_LOBBY && driver->own_content);
    tac_match_state_free(match);
    const tac_world *world = tac_match_world(driver);
    *match = (tac_match_state){driver->own_content,
                               {driver, tac_match_hash(driver)},
                               world,
                               tac_schema_has_inputs(world->schema),
                               tac_content_waits(driver->own_content, world),
                               world->tick};
    if (!rules->unclocked) tac_match_state_set_speed(match, rules->speed);
    match->most_values = world->value_count;
}

void tac_match_state_set_id(tac_match_state *match, uint64_t id, int32_t resumptions)
{
    TAC_ASSERT(!match->launched);
    match->id = id;
    match->resumptions = resumptions;
}

void tac_match_state_set_spectators(tac_match_state *match, tac_spectator_policy policy)
{
    TAC_ASSERT(!match->launched || policy.delay_seconds == match->spectators.delay_seconds);
    int32_t rate = match->world->schema->tick_rate;
    match->spectators = policy;
    int32_t seconds = tac_max(policy.delay_seconds, policy.out_delay_seconds);
    match->spectator_delay_ticks = tac_min(seconds, TAC_MAX_TICK / rate) * rate;
}

void tac_match_state_set_speed(tac_match_state *match, tac_fixed speed)
{
    match->period_ns = tac_tick_period_ns(match->world->schema->tick_rate, speed);
}

void tac_match_state_set_stage(tac_match_state *match, tac_room_stage stage, tac_ending ending)
{
    /* The stages come in order, except that a match may end at any of them. */
    TAC_ASSERT(stage == TAC_STAGE_OVER || stage == (match->stage + 1) % (TAC_STAGE_OVER + 1));
    match->stage = stage;
    match->ending = ending;
    match->launched |= stage == TAC_STAGE_LOADING;
    match->live.is_waiting = false;
}

void tac_match_state_set_waiting(tac_match_state *match, bool is_waiting)
{
    TAC_ASSERT(match->stage == TAC_STAGE_PLAYING && match->needs_command);
    match->live.is_waiting = is_waiting;
}

void tac_match_state_step(tac_match_state *match, const tac_commands *commands)
{
    TAC_ASSERT(match->stage == TAC_STAGE_PLAYING && !match->live.is_waiting);
    tac_match_step_with(match->live.driver, commands->items, commands->count);
    match->live.hash = tac_match_hash(match->live.driver);
    match->needs_command = tac_content_waits(match->content, match->world);
    if (match->world->value_count > match->most_values)
        match->most_values = match->world->value_count;
    const tac_verdict *verdicts = tac_sim_verdicts(match->live.driver->sim);
    tac_commands_clear(&match->accepted);
    for (int32_t i = 0; i < commands->count; i++)
        if (verdicts[i].refusal == TAC_ACCEPTED)
            tac_commands_add(&match->accepted, &commands->items[i]);
}
