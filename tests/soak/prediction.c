/* A client's inputs, and the checks on what it predicts. */
#include "soak.h"

enum { UNSEEN, OPEN, SETTLED }; /* the states of a predicted event */

static void hold_move(client *c)
{
    tac_seat_set_input(c->seat, tac_command_kind(tac_seat_world(c->seat), "move"), c->move, 0);
}

static void change_inputs(client *c)
{
    int32_t choice = tac_rng_between(&c->rng, 0, 7);
    if (choice < 2)
        tac_seat_set_input(c->seat, tac_command_kind(tac_seat_world(c->seat), "fire"), choice, 0);
    if (choice != 2 || c->soak->holds_inputs) return;
    c->move = tac_rng_between(&c->rng, -TAC_ONE, TAC_ONE);
    hold_move(c);
}

static void change_state(client *c, int32_t serial, int32_t from, int32_t to)
{
    while (c->event_states.count <= serial) TAC_APPEND(c->event_states, UNSEEN);
    if (c->event_states.items[serial] != from)
        fail(c->soak, "client %d's predicted event %d was %s twice, or never shown", c->machine,
             serial, to == OPEN ? "shown" : "settled");
    c->event_states.items[serial] = to;
}

/* Returns the number of events in the column. */
static int32_t change_states(client *c, tac_predictor_column column, int32_t from, int32_t to)
{
    int32_t count = 0;
    const int32_t *serials =
        tac_predictor_read(tac_seat_prediction_of(c->seat).predictor, column, &count);
    for (int32_t i = 0; i < count; i++)
        if (serials[i]) change_state(c, serials[i], from, to);
    return count;
}

static void audit_prediction(client *c)
{
    soak *s = c->soak;
    change_states(c, TAC_PREDICTOR_EVENT_SERIAL, UNSEEN, OPEN);
    s->counters->events_confirmed += change_states(c, TAC_PREDICTOR_CONFIRMED, OPEN, SETTLED);
    s->counters->events_cancelled += change_states(c, TAC_PREDICTOR_CANCELLED, OPEN, SETTLED);
    ++*(tac_seat_match(c->seat) ? &s->counters->whole_predictions : &s->counters->view_predictions);
    int32_t lead = tac_seat_prediction_of(c->seat).world->tick - tac_seat_world(c->seat)->tick;
    if (lead < 0 || lead > tac_content_prediction(tac_seat_content(c->seat, NULL)).max_ticks)
        fail(s, "client %d has predicted %d ticks ahead", c->machine, lead);
}

void client_follow_prediction(client *c, const tac_seat_event *event)
{
    soak *s = c->soak;
    bool sets_inputs = s->has_inputs && !s->is_action;
    if (s->is_action && c->desc.role == TAC_ROLE_PLAYER)
        action_player_react(&c->actor, c->seat, event, TAC_MILLISECONDS(lan_now_ms()));
    if (event->kind == TAC_SEAT_JOINED) c->event_states.count = 0;
    if (event->kind == TAC_SEAT_JOINED && sets_inputs) hold_move(c);
    if (event->kind == TAC_SEAT_TICK && sets_inputs) change_inputs(c);
    if (event->kind == TAC_SEAT_PREDICTED) audit_prediction(c);
    if (event->kind != TAC_SEAT_FINISHED) return;
    s->counters->rollbacks += tac_seat_status_of(c->seat).rollbacks;
    for (int32_t serial = 0; serial < c->event_states.count; serial++)
        if (c->event_states.items[serial] == OPEN)
            fail(s, "client %d's predicted event %d was never settled", c->machine, serial);
}

void audit_inputs(soak *s)
{
    const tac_world *world = s->server.room->match.world;
    int32_t field = tac_command_input_field(world, tac_command_kind(world, "move"), 0);
    for (const client *c = s->clients; c < s->clients + s->client_count; c++)
        if (c->match_seat &&
            tac_world_get(world, tac_world_seat(world, c->match_seat), field) != c->move)
            fail(s, "the match lacks an input that client %d holds", c->machine);
}
