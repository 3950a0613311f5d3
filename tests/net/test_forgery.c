/* Tests of what someone on the network can do to a client that has joined. */
#include "match.h"

/* A plain goodbye with the code for a kick, and the reason "x". */
static const uint8_t plain_goodbye[] = {0,    0x93, TAC_MESSAGE_GOODBYE, TAC_GOODBYE_KICKED,
                                        0xa1, 'x'};
static const uint8_t plain_leave[] = {0, 0x91, TAC_MESSAGE_LEAVE};

/* Two players in a match, with a forger on the second one's link. */
typedef struct scene {
    match *m;
    client *ada, *bo;
    tac_buffer latest[2][TAC_CHANNEL_COUNT];  /* the last packet to the seat, and to the room */
    int32_t to_replace[2][TAC_CHANNEL_COUNT]; /* how many of the next are replaced by forgeries */
    tac_buffer *held;                         /* if this is set, the next packet is moved here */
    bool refuses_handshakes;
    int32_t refusals;
} scene;

static void intercept(void *context, bool to_room, tac_channel channel, tac_buffer *packet)
{
    scene *s = context;
    if (packet->data[0] == TAC_FLAG_PLAIN) {
        if (to_room || !s->refuses_handshakes) return;
        packet->size = 0;
        tac_buffer_append(packet, plain_goodbye, sizeof plain_goodbye);
        s->refusals++;
    } else if (s->held) {
        *s->held = *packet;
        *packet = (tac_buffer){0};
        s->held = NULL;
    } else if (s->to_replace[to_room][channel]) {
        s->to_replace[to_room][channel]--;
        packet->data[packet->size - 1] ^= 1;
    } else {
        s->latest[to_room][channel].size = 0;
        tac_buffer_append(&s->latest[to_room][channel], packet->data, packet->size);
    }
}

static scene *scene_create(void)
{
    scene *s = TAC_NEW(scene);
    s->m = match_create(load_ledger(), (match_options){.players = 2});
    match_start_with_two(s->m, &s->ada, &s->bo);
    s->bo->quality.intercept = intercept;
    s->bo->quality.context = s;
    match_run_ms(s->m, 200);
    return s;
}

static void scene_destroy(scene *s)
{
    match_destroy(s->m);
    for (int32_t way = 0; way < 2; way++)
        for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&s->latest[way][c]);
    free(s);
}

static void inject(scene *s, bool to_room, tac_channel channel, tac_bytes packet)
{
    wire_inject(s->m->network, &s->bo->quality, to_room, TAC_ARRIVAL_PACKET, channel, packet);
}

static void break_connection(scene *s, bool at_room)
{
    wire_inject(s->m->network, &s->bo->quality, at_room, TAC_ARRIVAL_CLOSED, TAC_CHANNEL_CONTROL,
                (tac_bytes){0});
}

/* Sends each end every kind of forgery, on each channel. Returns how many each end was sent. */
static int32_t forge_everything(scene *s)
{
    static const uint8_t huge[TAC_MAX_PACKET_BYTES] = {TAC_FLAG_MORE_PIECES};
    const tac_bytes forgeries[] = {
        {plain_goodbye, sizeof plain_goodbye},
        {plain_leave, sizeof plain_leave},
        {huge, sizeof huge},
        {huge, 0},
        /* Each of these is repeated, moved to the other channel, and sent back. */
        tac_buffer_bytes(&s->latest[false][TAC_CHANNEL_STREAM]),
        tac_buffer_bytes(&s->latest[true][TAC_CHANNEL_CONTROL]),
    };
    for (int32_t way = 0; way < 2; way++)
        for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++)
            for (int32_t i = 0; i < TAC_COUNT(forgeries); i++)
                inject(s, way, (tac_channel)c, forgeries[i]);
    return TAC_CHANNEL_COUNT * TAC_COUNT(forgeries);
}

static void assert_playing(scene *s, int32_t rejoins)
{
    match_run_to_tick(s->m, s->m->world->tick + 2);
    match_run_ms(s->m, 2);
    cr_assert(!s->bo->counts[TAC_SEAT_FAILED], "%s", s->bo->latest[TAC_SEAT_FAILED].error.message);
    cr_assert(!s->bo->counts[TAC_SEAT_DESYNC] && !s->bo->counts[TAC_SEAT_LOST]);
    cr_assert(seat_of(s->bo) == 2 && is_present(s->m, 2));
    cr_assert_eq(tac_seat_world(s->bo->seat)->tick, s->m->world->tick);
    cr_assert_eq(tac_seat_status_of(s->bo->seat).rejoins, rejoins);
}

Test(forgery, forged_repeated_and_reflected_packets_are_only_counted)
{
    scene *s = scene_create();
    give_mix(s->m, s->bo, 1);
    int32_t count = forge_everything(s);
    assert_playing(s, 0);
    cr_assert_eq(runs_of_mix(s->m, 1), 1);
    cr_assert_eq(tac_seat_status_of(s->bo->seat).packets_dropped, count);
    client *monitor = match_join_manual(s->m, "", TAC_ROLE_MONITOR);
    match_run_ms(s->m, 1000);
    const tac_health *health = tac_seat_health(monitor->seat);
    cr_assert_eq(health->clients[0].packets_dropped, 0);
    cr_assert_eq(health->clients[1].packets_dropped, (uint64_t)count);
    scene_destroy(s);
}

Test(forgery, a_forgery_between_the_pieces_of_a_message_does_not_spoil_it)
{
    match *m = match_create(load_shipped("zombies", "field", "count=3000"),
                            (match_options){1, .rules.last_tick = 3});
    client *c = match_join_with(m, (tac_seat_desc){0}, (wire_quality){.bytes_per_ms = 100}, -1);
    match_run_ms(m, 20);
    static const uint8_t piece[100] = {TAC_FLAG_LAST_PIECE};
    for (; !c->counts[TAC_SEAT_JOINED] && m->now_ns < TAC_SECONDS(5); match_run_ms(m, 5))
        wire_inject(m->network, &c->quality, false, TAC_ARRIVAL_PACKET, TAC_CHANNEL_STREAM,
                    (tac_bytes){piece, sizeof piece});
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    tac_seat_status status = tac_seat_status_of(c->seat);
    cr_assert(status.packets_dropped > 10 && !status.rejoins && !status.desyncs);
    match_destroy(m);
}

Test(forgery, forged_packets_keep_neither_end_alive)
{
    for (int32_t deaf_room = 0; deaf_room < 2; deaf_room++) {
        scene *s = scene_create();
        for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) s->to_replace[deaf_room][c] = INT32_MAX;
        match_run_ms(s->m, deaf_room ? 9900 : 2400);
        cr_assert(!s->m->counts[TAC_ROOM_LEFT] && !s->bo->counts[TAC_SEAT_RECONNECTING]);
        match_run_ms(s->m, deaf_room ? 200 : 5600);
        cr_assert_eq(s->bo->counts[TAC_SEAT_RECONNECTING], 1);
        if (deaf_room) cr_assert_str_eq(s->m->text, "the client was silent for 10000 ms");
        scene_destroy(s);
    }
}

Test(forgery, a_command_that_is_displaced_runs_once_after_a_reconnection)
{
    scene *s = scene_create();
    s->to_replace[true][TAC_CHANNEL_CONTROL] = 1;
    give_mix(s->m, s->bo, 1);
    give_mix(s->m, s->bo, 2);
    match_run_ms(s->m, 1000);
    assert_playing(s, 1);
    cr_assert(runs_of_mix(s->m, 1) == 1 && runs_of_mix(s->m, 2) == 1);
    scene_destroy(s);
}

Test(forgery, a_frame_that_is_displaced_causes_a_reconnection_and_no_desync)
{
    scene *s = scene_create();
    s->to_replace[false][TAC_CHANNEL_STREAM] = 1;
    match_run_ms(s->m, 1000);
    assert_playing(s, 1);
    cr_assert_eq(s->m->counts[TAC_ROOM_LEFT], 0);
    scene_destroy(s);
}

Test(forgery, a_long_run_of_displaced_packets_is_noticed_before_it_ends)
{
    scene *s = scene_create();
    s->to_replace[false][TAC_CHANNEL_STREAM] = 1000;
    for (int32_t ms = 0; !s->bo->counts[TAC_SEAT_RECONNECTING]; ms++) {
        cr_assert_lt(ms, 3000);
        match_run_ms(s->m, 1);
    }
    s->to_replace[false][TAC_CHANNEL_STREAM] = 0;
    match_run_ms(s->m, 1000);
    assert_playing(s, 1);
    scene_destroy(s);
}

Test(forgery, the_last_packet_of_a_stream_that_falls_idle_is_missed_too)
{
    scene *s = scene_create();
    /* The next packet of the stream is the lobby that says so, and no frame follows it. */
    match_run_to_tick(s->m, s->m->world->tick + 1);
    s->to_replace[false][TAC_CHANNEL_STREAM] = 1;
    GRANTED(s->m, s->ada, TAC_REQUEST_PAUSE);
    match_run_ms(s->m, 100);
    cr_assert(!tac_seat_lobby(s->bo->seat)->paused_by && !s->bo->counts[TAC_SEAT_RECONNECTING]);
    match_run_ms(s->m, 1500);
    cr_assert_eq(tac_seat_lobby(s->bo->seat)->paused_by, 1);
    scene_destroy(s);
}

Test(forgery, commands_whose_packets_change_places_still_run_in_order)
{
    scene *s = scene_create();
    tac_buffer first = {0};
    s->held = &first;
    give_mix(s->m, s->bo, 1);
    give_mix(s->m, s->bo, 2);
    inject(s, true, TAC_CHANNEL_CONTROL, tac_buffer_bytes(&first));
    match_run_ms(s->m, 1000);
    assert_playing(s, 1);
    const ran_command *last = &s->m->ran.items[s->m->ran.count - 1];
    cr_assert(runs_of_mix(s->m, 1) == 1 && runs_of_mix(s->m, 2) == 1 && last->argument == 2);
    tac_buffer_free(&first);
    scene_destroy(s);
}

Test(forgery, a_bare_disconnect_holds_the_seat_and_only_a_leave_gives_it_up)
{
    scene *s = scene_create();
    break_connection(s, true);
    match_run_ms(s->m, 100);
    cr_assert(tac_lobby_person(tac_seat_lobby(s->ada->seat), person_of(s->bo))->away);
    assert_failed(match_join(s->m, TAC_SYNC_MIRROR), "slot 2 is kept");
    match_run_ms(s->m, 3000);
    assert_playing(s, 1);

    break_connection(s, false);
    match_run_ms(s->m, 500);
    assert_playing(s, 2);

    match_leave(s->bo);
    match_run_ms(s->m, 2);
    cr_assert_eq(seat_of(match_join(s->m, TAC_SYNC_MIRROR)), 2);
    scene_destroy(s);
}

Test(forgery, a_plain_goodbye_does_not_end_a_client_that_is_reconnecting)
{
    scene *s = scene_create();
    s->refuses_handshakes = true;
    break_connection(s, false);
    match_run_ms(s->m, 20000);
    cr_assert(s->refusals > 5 && s->refusals < 20, "%d", s->refusals);
    s->refuses_handshakes = false;
    match_run_ms(s->m, 2000);
    assert_playing(s, 1);
    scene_destroy(s);
}

Test(forgery, an_attempt_that_is_refused_leaves_the_earlier_connection_in_use)
{
    scene *s = scene_create();
    s->refuses_handshakes = true;
    /* The room is silent for long enough that the seat makes an attempt, but answers that. */
    s->bo->quality.latency_ms = 3000;
    match_run_ms(s->m, 600);
    s->bo->quality.latency_ms = 0;
    match_run_ms(s->m, 4000);
    cr_assert_gt(s->refusals, 0);
    assert_playing(s, 0);
    scene_destroy(s);
}
