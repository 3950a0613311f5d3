/* Tests of what players and the host can do about each other during a match. */
#include "match.h"

typedef struct token_text {
    char text[TAC_TOKEN_SIZE];
} token_text;

/* Stops a client without telling the room, and returns its token. */
static token_text crash(client *c)
{
    token_text token;
    memcpy(token.text, tac_seat_status_of(c->seat).token, sizeof token.text);
    c->paused = true;
    return token;
}

static client *reclaim(match *m, const token_text *token, tac_role role)
{
    tac_seat_desc desc = {.token = token->text, .role = role, .only_reclaims = true};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    match_run_ms(m, 200);
    return c;
}

Test(players, a_token_that_is_only_tried_takes_its_own_seat_and_no_other)
{
    match *m = match_create(load_ledger(), (match_options){2});
    client *stranger = reclaim(m, &(token_text){"0123456789abcdef0123456789abcdef"}, 0);
    cr_assert_eq(stranger->latest[TAC_SEAT_FAILED].error.status, TAC_ERROR_NOT_FOUND);
    cr_assert(!m->counts[TAC_ROOM_JOINED] && !m->counts[TAC_ROOM_TURNED_AWAY]);
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    token_text token = crash(bo);
    bo = reclaim(m, &token, TAC_ROLE_SPECTATOR);
    cr_assert_eq(seat_of(bo), 2);
    cr_assert_str_empty(m->room->lobby.seats[2].user->connection->join_request.digest);
    match_leave(bo);
    match_run_ms(m, 100);
    cr_assert_eq(seat_of(reclaim(m, &token, TAC_ROLE_SPECTATOR)), 2);
    match_destroy(m);
}

Test(players, a_player_takes_its_seat_back_from_the_computer_unless_the_host_had_opened_it)
{
    for (int is_opened = 0; is_opened < 2; is_opened++) {
        match *m = match_create(load_ledger(), (match_options){2, .plays_computers = true});
        client *ada = NULL;
        client *bo = NULL;
        match_start_with_two(m, &ada, &bo);
        const token_text token = crash(bo);
        match_run_ms(m, 11000);
        if (is_opened) GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 2);
        GRANTED(m, ada, TAC_REQUEST_COMPUTER, .seat = 2);
        match_run_ms(m, 200);
        cr_assert(tac_seat_lobby(ada->seat)->seats[1].computer && is_present(m, 2));
        bo = reclaim(m, &token, TAC_ROLE_PLAYER);
        cr_assert_eq(seat_of(bo), is_opened ? 0 : 2);
        cr_assert_eq(tac_seat_lobby(ada->seat)->seats[1].computer, is_opened);
        cr_assert_eq(m->room->presence.controllers[2],
                     is_opened ? TAC_CONTROLLER_COMPUTER : person_of(bo));
        match_destroy(m);
    }
}
