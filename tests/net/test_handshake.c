/* Tests of the handshake: other versions, invalid and repeated messages, and floods of them. */
#include "match.h"
#include "net/protocol/handshake.h"

static raw_client *send_plain(match *m, const void *packet, size_t size)
{
    raw_client *s = raw_client_open(m);
    send_packet(&s->link, TAC_CHANNEL_CONTROL, packet, size);
    match_run_ms(m, 2);
    return s;
}

Test(handshake, a_client_of_another_version_is_told_in_the_clear_what_to_upgrade)
{
    /* The first is the packet that release 1.0 sends for a mirror called ada. */
    static const uint8_t old[] = {0, 0x9a, 0, 2, 0, 0xa3, 'a', 'd', 'a', 0, 0, 0xa0, 0xc2, 0, 0};
    static const uint8_t later[] = {0, 0x93, 0, 9, 0x80};
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    assert_disconnected(send_plain(m, old, sizeof old), TAC_GOODBYE_VERSION,
                        "version 3 of the protocol, and the client version 2; upgrade the client");
    assert_disconnected(send_plain(m, later, sizeof later), TAC_GOODBYE_VERSION,
                        "the client version 9; upgrade the server");
    match_destroy(m);
}

Test(handshake, nothing_else_is_taken_in_the_clear)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    const tac_message_type types[] = {TAC_MESSAGE_JOIN, TAC_MESSAGE_HANDSHAKE,
                                      TAC_MESSAGE_HEARTBEAT, TAC_MESSAGE_LEAVE};
    for (int32_t i = 0; i < TAC_COUNT(types); i++) {
        raw_client *s = raw_client_open(m);
        raw_client_send(s, &(tac_message){types[i]});
        match_run_ms(m, 2);
        assert_disconnected(s, TAC_GOODBYE_MALFORMED, "out of place");
    }
    raw_client *hasty = raw_client_open(m);
    tac_handshake_send_hello(&(tac_noise){0}, &hasty->link);
    match_run_ms(m, 2);
    cr_assert_eq(hasty->counts[TAC_MESSAGE_HANDSHAKE], 1);
    raw_client_send(hasty, &(tac_message){TAC_MESSAGE_JOIN});
    match_run_ms(m, 2);
    assert_disconnected(hasty, TAC_GOODBYE_MALFORMED, "out of place");
    cr_assert_eq(m->counts[TAC_ROOM_JOINED], 0);
    match_destroy(m);
}

Test(handshake, a_hello_with_another_prologue_is_invalid)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    tac_noise noise;
    tac_buffer first = {0};
    tac_noise_begin(&noise, true, tac_bytes_of_text("Tactus protocol 4"), &(tac_noise_key){{1}});
    cr_assert(tac_noise_write(&noise, (tac_bytes){0}, &first));
    raw_client *s = raw_client_open(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_HELLO, TAC_PROTOCOL_VERSION,
                                      .noise = tac_buffer_bytes(&first)});
    match_run_ms(m, 2);
    assert_disconnected(s, TAC_GOODBYE_MALFORMED, "invalid handshake");
    tac_buffer_free(&first);
    match_destroy(m);
}

typedef TAC_ARRAY(tac_buffer) packets;

static void keep_control_to_room(void *context, bool to_room, tac_channel channel,
                                 tac_buffer *packet)
{
    packets *kept = context;
    if (!to_room || channel != TAC_CHANNEL_CONTROL) return;
    TAC_APPEND(*kept, (tac_buffer){0});
    tac_buffer_append(&kept->items[kept->count - 1], packet->data, packet->size);
}

Test(handshake, a_recording_of_a_client_does_not_take_its_seat)
{
    match *m = match_create(load_ledger(), (match_options){1, .password = "sesame"});
    packets kept = {0};
    client *c =
        match_join_with(m, (tac_seat_desc){.password = "sesame"},
                        (wire_quality){.intercept = keep_control_to_room, .context = &kept}, -1);
    match_run_to_tick(m, 5);
    c->quality.intercept = NULL;
    raw_client *copy = raw_client_open(m);
    for (int32_t i = 0; i < kept.count; i++) {
        if (!copy->closed)
            send_packet(&copy->link, TAC_CHANNEL_CONTROL, kept.items[i].data, kept.items[i].size);
        match_run_ms(m, 2);
        tac_buffer_free(&kept.items[i]);
    }
    cr_assert_eq(copy->counts[TAC_MESSAGE_HANDSHAKE], 1);
    assert_disconnected(copy, TAC_GOODBYE_PASSWORD, "wrong");
    cr_assert(!m->counts[TAC_ROOM_REJOINED] && !c->counts[TAC_SEAT_FAILED]);
    free(kept.items);
    match_destroy(m);
}

typedef struct tampering {
    int32_t packet, byte; /* which to change */
    int32_t seen;
    bool done;
} tampering;

static void change_one_byte(void *context, bool to_room, tac_channel channel, tac_buffer *packet)
{
    (void)to_room, (void)channel;
    tampering *t = context;
    if (t->seen++ != t->packet || (size_t)t->byte >= packet->size) return;
    packet->data[t->byte] ^= 1;
    t->done = true;
}

Test(handshake, a_change_to_any_byte_of_it_lets_nobody_in)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    /* The fourth packet is the room's proof. */
    for (int32_t packet = 0; packet < 4; packet++) {
        tampering t = {packet, -1, .done = true};
        while (t.done) {
            t = (tampering){packet, t.byte + 1};
            client *c =
                match_join_with(m, (tac_seat_desc){.role = TAC_ROLE_MONITOR},
                                (wire_quality){.intercept = change_one_byte, .context = &t}, -1);
            cr_assert_eq(c->counts[TAC_SEAT_HEALTH], !t.done, "byte %d of %d", t.byte, packet);
            c->quality.intercept = NULL;
            match_leave(c);
        }
        cr_assert_gt(t.byte, TAC_PACKET_OVERHEAD_BYTES);
    }
    match_destroy(m);
}

static void lose_the_proof(void *context, bool to_room, tac_channel channel, tac_buffer *packet)
{
    (void)channel;
    if (packet->data[0] == TAC_FLAG_PLAIN) return;
    if (to_room) ++*(int32_t *)context;
    packet->data[packet->size - 1] ^= 1;
}

Test(handshake, a_client_sends_nothing_of_its_own_until_the_room_has_proved_itself)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    int32_t sent = 0;
    client *c = match_join_with(m, (tac_seat_desc){.timeout_ms = 8000},
                                (wire_quality){.intercept = lose_the_proof, .context = &sent}, -1);
    match_run_ms(m, 9000);
    assert_failed(c, "no answer");
    cr_assert_eq(sent, 0);
    match_destroy(m);
}

static int32_t count_answered(const match *m)
{
    int32_t count = 0;
    for (int32_t i = 0; i < m->raw_clients.count; i++)
        count += m->raw_clients.items[i]->counts[TAC_MESSAGE_HANDSHAKE];
    return count;
}

Test(handshake, a_flood_is_answered_a_little_at_a_time_and_in_full)
{
    enum { FLOOD = 200, BURST = 32 };
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    for (int32_t i = 0; i < FLOOD; i++)
        tac_handshake_send_hello(&(tac_noise){0}, &raw_client_open(m)->link);
    cr_assert_eq(tac_room_update(m->room, m->now_ns), m->now_ns + TAC_MILLISECONDS(1));
    match_run_ms(m, 1);
    cr_assert_eq(count_answered(m), BURST);
    match_run_ms(m, 100);
    cr_assert_eq(count_answered(m), BURST + 100);
    match_run_ms(m, 100);
    cr_assert_eq(count_answered(m), FLOOD);
    match_destroy(m);
}
