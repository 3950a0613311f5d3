/* Tests that passwords are checked, and that neither they nor tokens are ever sent or stored. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <stdio.h>

#include "match.h"

#define PASSWORD "open sesame"

static bool holds(const tac_buffer *bytes, const char *text)
{
    return memmem(bytes->data, bytes->size, text, strlen(text));
}

static client *join_with_password(match *m, const char *password, tac_buffer *tap)
{
    return match_join_with(m, (tac_seat_desc){.password = password}, (wire_quality){.tap = tap},
                           -1);
}

Test(secrets, a_password_is_proved_and_neither_it_nor_a_token_is_written_down)
{
    match *m =
        match_create(load_ledger(), (match_options){1, .password = PASSWORD, .recorded = true});
    tac_buffer traffic = {0};
    assert_failed(join_with_password(m, NULL, NULL), "the server needs a password");
    assert_failed(join_with_password(m, "open barley", NULL), "the password is wrong");
    client *c = join_with_password(m, PASSWORD, &traffic);
    match_run_to_tick(m, 50);
    tac_seat_status status = tac_seat_status_of(c->seat);
    char digest[TAC_TOKEN_SIZE];
    tac_token_digest(status.token, digest);
    cr_assert_gt(traffic.size, 1000);
    /* The last two are in the lobby. */
    const char *const unreadable[] = {status.token, digest, PASSWORD, "player 1", "zombies"};
    for (int32_t i = 0; i < TAC_COUNT(unreadable); i++)
        cr_assert(!holds(&traffic, unreadable[i]), "%s", unreadable[i]);
    cr_assert(!holds(&m->roster, digest));
    cr_assert(m->roster.size && !holds(&m->roster, PASSWORD) && !holds(&m->roster, status.token));
    cr_assert(!holds(&m->replay, status.token));

    match_crash_and_resume(m, true, 0);
    assert_failed(match_join_with(m, (tac_seat_desc){.token = status.token}, (wire_quality){0}, -1),
                  "the server needs a password");
    match_run_to_tick(m, 80);
    cr_assert(is_present(m, 1));
    match_destroy(m);
    tac_buffer_free(&traffic);
}

static client *guess(match *m, const char *password, const char *address)
{
    return match_join_with(m, (tac_seat_desc){.password = password, .role = TAC_ROLE_SPECTATOR},
                           (wire_quality){.address = address}, -1);
}

/* Tries a wrong key, without the cost of deriving one. */
static raw_client *guess_wrongly(match *m, const char *address)
{
    static char password[] = "any";
    raw_client *s = raw_client_connect(m);
    s->quality.address = address;
    s->credentials.password = password;
    s->credentials.key = m->room->connections.password;
    s->credentials.key.key[0] = s->credentials.key.key[0] == '0' ? '1' : '0';
    match_run_ms(m, 4);
    return s;
}

Test(secrets, an_address_has_five_guesses_and_then_one_in_two_seconds)
{
    match *m = match_create(load_ledger(), (match_options){1, .password = PASSWORD});
    for (int32_t i = 0; i < 5; i++)
        cr_assert_str_eq(guess_wrongly(m, "10.0.0.7")->reason, "the password is wrong");
    cr_assert(strstr(guess_wrongly(m, "10.0.0.7")->reason, "too many wrong passwords"));
    /* The right password gets the same answer, or it would still be a way to guess. */
    assert_failed(guess(m, PASSWORD, "10.0.0.7"), "too many wrong passwords");
    cr_assert(person_of(guess(m, PASSWORD, "10.0.0.8")));

    int32_t checked = 0;
    for (int64_t until_ns = m->now_ns + TAC_SECONDS(10); m->now_ns < until_ns; match_run_ms(m, 96))
        checked += !strcmp(guess_wrongly(m, "10.0.0.7")->reason, "the password is wrong");
    cr_assert(checked == 4 || checked == 5, "%d", checked);
    match_run_ms(m, 2000);
    cr_assert(person_of(guess(m, PASSWORD, "10.0.0.7")));
    match_destroy(m);
}

Test(secrets, many_addresses_do_not_give_more_guesses)
{
    match *m = match_create(load_ledger(), (match_options){1, .password = PASSWORD});
    char addresses[100][16];
    int32_t checked = 0;
    for (int32_t i = 0; i < TAC_COUNT(addresses); i++) {
        snprintf(addresses[i], sizeof addresses[i], "10.0.1.%d", (uint8_t)i);
        checked += !strcmp(guess_wrongly(m, addresses[i])->reason, "the password is wrong");
    }
    cr_assert_eq(checked, TAC_KEPT_GUESSERS);
    match_run_ms(m, 2000);
    cr_assert(person_of(guess(m, PASSWORD, "10.0.0.8")));
    match_destroy(m);
}

Test(secrets, a_client_with_a_password_joins_an_open_room_only_if_it_is_told_that_it_may)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    client *wary = join_with_password(m, PASSWORD, NULL);
    assert_failed(wary, "the server has no password");
    cr_assert_eq(wary->latest[TAC_SEAT_FAILED].error.status, TAC_ERROR_REFUSED);
    cr_assert_eq(m->counts[TAC_ROOM_JOINED], 0);
    client *willing = match_join_with(
        m, (tac_seat_desc){.password = PASSWORD, .allows_open_room = true}, (wire_quality){0}, -1);
    cr_assert(seat_of(willing) == 1 && tac_seat_status_of(willing->seat).room_is_open);
    match_destroy(m);
}

Test(secrets, a_client_never_rejoins_a_room_that_has_lost_its_password)
{
    match *m =
        match_create(load_ledger(), (match_options){1, .password = PASSWORD, .recorded = true});
    tac_seat_desc desc = {.password = PASSWORD, .timeout_ms = 8000, .allows_open_room = true};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    match_run_to_tick(m, 50);
    cr_assert(!tac_seat_status_of(c->seat).room_is_open);
    match_crash_and_resume(m, false, 0);
    match_run_ms(m, 7000);
    cr_assert(!c->counts[TAC_SEAT_FAILED]);
    match_run_ms(m, 2000);
    assert_failed(c, "could not rejoin in 8 s: the server has no password");
    cr_assert(m->counts[TAC_ROOM_JOINED] == 1 && !m->counts[TAC_ROOM_REJOINED]);
    match_destroy(m);
}

/* Returns a client with a key of its own, which presents this digest. */
static raw_client *join_with_digest(match *m, const char *digest)
{
    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .digest = tac_bytes_of_text(digest)});
    match_run_ms(m, 10);
    return s;
}

Test(secrets, a_digest_takes_only_a_claim_of_release_1_0_and_only_until_its_player_is_back)
{
    match *m = match_create(load_ledger(), (match_options){1, .recorded = true});
    client *c = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 50);
    char digest[TAC_TOKEN_SIZE];
    tac_token_digest(tac_seat_status_of(c->seat).token, digest);
    assert_disconnected(join_with_digest(m, digest), TAC_GOODBYE_STARTED, "is full");
    assert_disconnected(join_with_digest(m, "1234"), TAC_GOODBYE_MALFORMED, "digest");

    tac_roster roster;
    cr_assert(tac_record_read(&tac_roster_form, tac_buffer_bytes(&m->roster), &roster));
    char key[TAC_KEY_SIZE];
    TAC_LABEL_SET(key, roster.reservations[0].key);
    TAC_LABEL_SET(roster.reservations[0].key, digest);
    m->roster.size = 0;
    tac_record_write(&tac_roster_form, &roster, &m->roster);
    match_crash_and_resume(m, true, 0);
    assert_disconnected(join_with_digest(m, ""), TAC_GOODBYE_STARTED, "is kept for");
    match_run_to_tick(m, 80);
    cr_assert(is_present(m, 1) && m->counts[TAC_ROOM_REJOINED] == 1 && !c->counts[TAC_SEAT_LOST]);
    cr_assert(holds(&m->roster, key) && !holds(&m->roster, digest));
    assert_disconnected(join_with_digest(m, digest), TAC_GOODBYE_STARTED, "is full");
    match_destroy(m);
}
