/* Tests of what clients are sent, that their copies come out right, and how many bytes it takes. */
#include "base/compress.h"
#include "match.h"

/* Checks one entity of a view by the rule for each `send`, using none of the code that
 * makes views. */
static void compare_entity(const tac_world *full, const tac_world *view, int32_t seat,
                           tac_entity id)
{
    bool same = tac_world_type_of(view, id) == tac_world_type_of(full, id) &&
                tac_world_owner(view, id) == tac_world_owner(full, id);
    for (int32_t f = 0; same && f < full->schema->fields.count; f++) {
        const tac_field *field = &full->schema->fields.items[f];
        bool shown = field->send == TAC_SEND_ALL ||
                     (field->send == TAC_SEND_OWNER && tac_world_owner(full, id) == seat);
        same = tac_world_get(view, id, f) == (shown ? tac_world_get(full, id, f) : 0);
        for (int32_t i = 0; same && i < field->max; i++)
            same = tac_world_get_item(view, id, f, i) ==
                   (shown ? tac_world_get_item(full, id, f, i) : 0);
    }
    if (!same) cr_assert_fail("seat %d, tick %d, entity %d", seat, full->tick, id);
}

static void compare_with_room(match *m, client *c)
{
    const tac_world *view = tac_seat_world(c->seat);
    cr_assert(view->tick == m->world->tick && view->entity_count == m->world->entity_count);
    for (int32_t type = 0; type < tac_world_type_count(m->world); type++) {
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(m->world, type, &rows);
        for (int32_t row = 0; row < rows; row++)
            if (ids[row])
                compare_entity(m->world, view, tac_seat_status_of(c->seat).seat, ids[row]);
    }
}

static void play_with_mirrors(match *m)
{
    client *mirrors[3];
    for (int32_t i = 0; i < 3; i++) {
        mirrors[i] = match_join(m, TAC_SYNC_MIRROR);
        mirrors[i]->on_tick = compare_with_room;
    }
    client *lockstep = match_join(m, TAC_SYNC_LOCKSTEP);
    match_finish(m);
    for (int32_t i = 0; i < 3; i++) {
        assert_agrees(m, mirrors[i], TAC_SYNC_MIRROR);
        cr_assert_eq(mirrors[i]->counts[TAC_SEAT_TICK], m->world->tick);
    }
    assert_agrees(m, lockstep, TAC_SYNC_LOCKSTEP);
    cr_assert_eq(tac_seat_status_of(lockstep->seat).hash, tac_sim_hash(m->sim));
    cr_assert_eq(m->counts[TAC_ROOM_DESYNC], 0, "%s", m->text);
}

Test(stream, mirrors_equal_their_views_through_spawns_removals_and_lists)
{
    match *m = match_create(load_ledger(), (match_options){.players = 4, .rules.last_tick = 400});
    play_with_mirrors(m);
    int32_t spawned = tac_world_get(m->world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    cr_assert_gt(spawned - m->world->entity_count, 30, "too few came and went");
    match_destroy(m);
}

Test(stream, a_zombies_match_ends_in_agreement)
{
    match *m = match_create(load_shipped("zombies", NULL, NULL),
                            (match_options){.players = 4, .rules.last_tick = 150});
    play_with_mirrors(m);
    cr_assert_gt(m->ran.count, 40);
    match_destroy(m);
}

Test(stream, only_a_lockstep_client_is_sent_the_seed_and_unasked_the_files)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    const raw_client *mirror = raw_client_join(m, TAC_SYNC_MIRROR);
    const raw_client *lockstep = raw_client_join(m, TAC_SYNC_LOCKSTEP);
    const tac_message *told = &mirror->latest[TAC_MESSAGE_MATCH];
    cr_assert(told->schema.size && !told->seed && !mirror->counts[TAC_MESSAGE_CONTENT]);
    told = &lockstep->latest[TAC_MESSAGE_MATCH];
    cr_assert(lockstep->counts[TAC_MESSAGE_CONTENT] == 1 && told->seed == 7 && told->seats == 2);
    match_destroy(m);
}

/* Loads a game in which nothing changes, and which has no `owner` fields. Its one column is written
 * on every tick, with the value that it already holds. */
static tac_content *load_stones(void)
{
    return load_xml(
        "<game name='rest'><components><component name='Stone'><field name='weight' type='int'/>"
        "<set field='weight' to='5'/></component></components>"
        "<types><type name='stone'><component class='Stone'><weight value='5'/></component></type>"
        "</types><scenario name='main'><spawn type='stone' count='10000'/></scenario></game>");
}

Test(stream, equal_views_share_a_feed_which_is_freed_with_its_last_subscriber)
{
    match *m = match_create(load_stones(), (match_options){.players = 3});
    client *first = match_join(m, TAC_SYNC_MIRROR);
    client *second = match_join(m, TAC_SYNC_MIRROR);
    match_join(m, TAC_SYNC_LOCKSTEP);
    match_run_to_tick(m, 5);
    cr_assert_eq(m->room->stream.feeds.count, 2);
    match_leave(first);
    match_run_to_tick(m, 10);
    cr_assert_eq(m->room->stream.feeds.count, 2);
    match_leave(second);
    match_run_ms(m, 1);
    cr_assert_eq(m->room->stream.feeds.count, 1);
    match_destroy(m);
}

/* Returns the size of the game's files, compressed as a room compresses them. */
static double size_of_files(const tac_content *content)
{
    tac_buffer plain = {0};
    tac_buffer packed = {0};
    tac_compressor compressor = {0};
    tac_bundle_pack(tac_content_bundle(content), &plain);
    tac_compress(&compressor, tac_buffer_bytes(&plain), 1, &packed);
    double size = (double)packed.size;
    tac_compressor_free(&compressor);
    tac_buffer_free(&packed);
    tac_buffer_free(&plain);
    return size;
}

/* Returns all the bytes that a client is sent from its welcome on, divided by the number of ticks.
 * One copy of the game's files is left out, since their size is not the protocol's doing. */
static double bytes_per_tick(tac_content *content, tac_sync sync, int32_t ticks)
{
    const double files = size_of_files(without_media(content));
    match *m = match_create(content, (match_options){.players = 1, .rules.last_tick = ticks});
    client *c = match_join(m, sync);
    match_finish(m);
    assert_agrees(m, c, sync);
    cr_assert_eq(c->counts[TAC_SEAT_TICK], ticks);
    double bytes = ((double)tac_seat_status_of(c->seat).bytes_received - files) / ticks;
    cr_log_info("%.1f bytes a tick", bytes);
    match_destroy(m);
    return bytes;
}

Test(budget, a_mirror_of_the_field_takes_8_bytes_a_zombie_a_tick)
{
    tac_content *field = load_shipped("zombies", "field", "count=10000 spacing=60");
    cr_assert_leq(bytes_per_tick(field, TAC_SYNC_MIRROR, 200), 8.0 * 10000);
}

Test(budget, a_lockstep_client_of_the_field_takes_60_bytes_a_tick)
{
    tac_content *field = load_shipped("zombies", "field", "count=10000 spacing=60");
    cr_assert_leq(bytes_per_tick(field, TAC_SYNC_LOCKSTEP, 200), 60.0);
}

Test(budget, a_world_at_rest_costs_a_mirror_under_40_bytes_a_tick)
{
    /* The cost of joining is counted apart from that of the ticks. */
    match *m = match_create(load_stones(), (match_options){.players = 1});
    client *c = match_join(m, TAC_SYNC_MIRROR);
    cr_assert_eq(c->counts[TAC_SEAT_JOINED], 1);
    int64_t joining = tac_seat_status_of(c->seat).bytes_received;
    match_run_to_tick(m, 401);
    cr_assert_eq(c->counts[TAC_SEAT_TICK], 400);
    int64_t bytes = tac_seat_status_of(c->seat).bytes_received - joining;
    cr_log_info("%.1f bytes a tick, after %d to join", (double)bytes / 400, (int)joining);
    cr_assert_lt(bytes, (int64_t)40 * 400);
    cr_assert_lt(joining, 1000);
    match_destroy(m);
}

Test(stream, a_long_download_neither_times_out_nor_holds_up_an_answer)
{
    match *m = match_create(
        load_shipped("zombies", "field", "count=30000"),
        (match_options){1, .rules = {TAC_PACE_STRICT, .last_tick = 1, .timeout_ms = 2000}});
    raw_client *s = raw_client_connect(m);
    s->quality.bytes_per_ms = 50;
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    match_run_ms(m, 1000);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = 1});
    match_run_ms(m, TAC_STREAM_WINDOW_BYTES / 50 + 10);
    cr_assert_eq(s->counts[TAC_MESSAGE_REFUSAL], 1);

    for (int32_t i = 0; i < 100 && !s->counts[TAC_MESSAGE_KEYFRAME]; i++) {
        raw_client_send(s, &(tac_message){TAC_MESSAGE_HEARTBEAT});
        match_run_ms(m, 200);
    }
    cr_assert(s->counts[TAC_MESSAGE_KEYFRAME] && !s->closed, "%s", s->reason);
    cr_assert_gt(m->now_ns, TAC_MILLISECONDS(3000), "the download was too quick to prove it");
    match_destroy(m);
}

Test(stream, a_slow_client_skips_its_backlog_and_delays_nobody)
{
    for (tac_sync sync = TAC_SYNC_MIRROR; sync <= TAC_SYNC_LOCKSTEP; sync++) {
        match *m =
            match_create(load_ledger(), (match_options){.players = 2, .rules.last_tick = 800});
        client *slow = match_join(m, sync);
        client *healthy = match_join(m, sync);
        slow->ms_per_tick = 100;
        match_run_to_tick(m, 800);
        cr_assert_lt(m->now_ns, TAC_MILLISECONDS(800 * 50 + 20));
        match_finish(m);
        assert_agrees(m, slow, sync);
        assert_agrees(m, healthy, sync);
        cr_assert_gt(slow->counts[TAC_SEAT_RESTORED], 0);
        cr_assert_lt(slow->counts[TAC_SEAT_TICK], 700);
        cr_assert_eq(healthy->counts[TAC_SEAT_TICK], 800);
        cr_assert_eq(m->counts[TAC_ROOM_DESYNC], 0);
        match_destroy(m);
    }
}

Test(stream, a_backlog_is_bounded_in_bytes)
{
    /* Each tick's delta is about a megabyte. */
    tac_content *noise = load_xml(
        "<game name='noise' tick-rate='1000'><components><component name='Noise'>"
        "<field name='n' type='int'/><set field='n' to='Noise.n * 1664525 + 1013904223'/>"
        "</component></components><types><type name='dot'><component class='Noise'/></type></types>"
        "<scenario name='main'><spawn type='dot' count='250000'><component class='Noise'>"
        "<n value='index'/></component></spawn></scenario></game>");
    match *m = match_create(noise, (match_options){.players = 1, .rules.last_tick = 100});
    client *c = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 1);
    c->paused = true;
    size_t most = 0;
    for (int32_t tick = 2; tick <= 100; tick++) {
        match_run_to_tick(m, tick);
        size_t queued = tac_lobby_seat_connection(&m->room->lobby, 1)->link.queued_bytes;
        most = queued > most ? queued : most;
    }
    cr_assert(most > TAC_MAX_BACKLOG_BYTES && most < TAC_MAX_BACKLOG_BYTES + (2 << 20), "%zu",
              most);
    c->paused = false;
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    cr_assert_eq(c->counts[TAC_SEAT_RESTORED], 1);
    match_destroy(m);
}

Test(stream, a_build_without_the_natives_can_only_mirror)
{
    match *m = match_create(load_shipped("zombies", NULL, NULL),
                            (match_options){.players = 1, .rules.last_tick = 20});
    client *lockstep =
        match_join_with(m, (tac_seat_desc){.sync = TAC_SYNC_LOCKSTEP}, (wire_quality){0}, -1);
    match_run_ms(m, 5);
    cr_assert(strstr(lockstep->latest[TAC_SEAT_FAILED].error.message, "only a mirror"));
    client *mirror = match_join_with(m, (tac_seat_desc){0}, (wire_quality){0}, -1);
    match_finish(m);
    assert_agrees(m, mirror, TAC_SYNC_MIRROR);
    match_destroy(m);
}
