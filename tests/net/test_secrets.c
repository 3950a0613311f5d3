/* Tests that passwords are checked, and that neither they nor tokens are ever stored. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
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
    cr_assert(holds(&traffic, status.token) && !holds(&traffic, PASSWORD));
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

Test(secrets, a_proof_answers_one_challenge_only_and_nothing_comes_before_it)
{
    match *m = match_create(load_ledger(), (match_options){2, .password = PASSWORD});
    raw_client *s[3];
    for (int32_t i = 0; i < 3; i++) {
        s[i] = raw_client_connect(m);
        raw_client_send(
            s[i], &(tac_message){TAC_MESSAGE_HELLO, TAC_PROTOCOL_VERSION, .wants_content = true});
        match_run_ms(m, 2);
    }
    char proof[TAC_KEY_SIZE];
    tac_password_key_prove(&m->room->connections.password,
                           m->room->connections.all.items[0]->challenge, proof);
    for (int32_t i = 0; i < 2; i++)
        raw_client_send(s[i], &(tac_message){TAC_MESSAGE_PROOF, .proof = tac_bytes_of_text(proof)});
    raw_client_send(s[2], &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY});
    match_run_ms(m, 60);
    cr_assert_eq(s[0]->counts[TAC_MESSAGE_WELCOME], 1);
    assert_disconnected(s[1], TAC_GOODBYE_PASSWORD, "wrong");
    assert_disconnected(s[2], TAC_GOODBYE_MALFORMED, "out of place");
    cr_assert(!s[2]->counts[TAC_MESSAGE_LOBBY] && !s[2]->counts[TAC_MESSAGE_CONTENT]);
    match_destroy(m);
}
