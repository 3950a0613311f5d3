/* Tests of the unreliable channel: what a loss costs, the order of messages, and falling back. */
#include "match.h"
#include <tactus/kit.h>

enum { TICK_MS = 50, LATENCY_MS = 40, REPEAT_MS = 25 };

static client *join_unreliably(match *m, tac_sync sync, wire_quality quality)
{
    quality.has_unreliable_channel = true;
    return match_join_with(m, (tac_seat_desc){.sync = sync, .natives = tac_kit()}, quality, -1);
}

static const tac_link *link_of(const match *m, int32_t seat)
{
    return &tac_lobby_seat_connection(&m->room->lobby, seat)->link;
}

Test(batches, a_lost_datagram_delays_a_frame_or_a_command_only_until_the_next)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1, .rules.last_tick = 40});
    client *c = join_unreliably(m, TAC_SYNC_MIRROR, (wire_quality){.latency_ms = LATENCY_MS});
    c->plays = false;
    match_run_to_tick(m, 19);
    match_run_ms(m, TICK_MS - 1);
    c->quality.unreliable_loss_percent = 100;
    give_mix(m, c, 5);
    match_run_to_tick(m, 20);
    c->quality.unreliable_loss_percent = 0;

    match_run_ms(m, LATENCY_MS + 2);
    cr_assert_eq(tac_seat_world(c->seat)->tick, 19);
    cr_assert_eq(m->room->commands.seats[1].sequence, 0);
    match_run_ms(m, REPEAT_MS);
    cr_assert_eq(tac_seat_world(c->seat)->tick, 20);
    cr_assert_eq(m->room->commands.seats[1].sequence, 1);
    match_finish(m);
    cr_assert_eq(runs_of_mix(m, 5), 1);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    match_destroy(m);
}

/* Every fifth command names its keeper so often that it is too large for a batch. */
static void give_next_mix(match *m, client *c)
{
    int32_t n = tac_seat_world(c->seat)->tick;
    if (n > 99) return;
    tac_entity units[5000];
    tac_command command = keeper_command(m, "mix", n, seat_of(c), units);
    for (int32_t i = 1; i < TAC_COUNT(units); i++) units[i] = units[0];
    command.unit_count = n % 5 ? 1 : TAC_COUNT(units);
    cr_assert(tac_seat_give(c->seat, &command, &(tac_verdict){0}));
}

Test(batches, small_and_large_messages_keep_their_order_through_loss_a_repair_and_a_pause)
{
    for (int32_t loss = 0; loss <= 100; loss += 25) {
        match *m =
            match_create(load_ledger(), (match_options){.players = 2, .rules.last_tick = 160});
        wire_quality quality = {.latency_ms = LATENCY_MS, .unreliable_loss_percent = loss};
        client *mirror = join_unreliably(m, TAC_SYNC_MIRROR, quality);
        client *lockstep = join_unreliably(m, TAC_SYNC_LOCKSTEP, quality);
        mirror->plays = false;
        mirror->on_tick = give_next_mix;
        lockstep->plays = false;
        tac_seat_plant_fault(lockstep->seat, 30);
        match_run_to_tick(m, 60);
        GRANTED(m, lockstep, TAC_REQUEST_PAUSE);
        match_run_ms(m, 500);
        GRANTED(m, lockstep, TAC_REQUEST_UNPAUSE);
        match_finish(m);

        cr_assert_eq(m->ran.count, 99, "at a loss of %d%%", loss);
        for (int32_t i = 0; i < m->ran.count; i++) cr_assert_eq(m->ran.items[i].argument, i + 1);
        cr_assert_eq(lockstep->counts[TAC_SEAT_RESTORED], 1);
        cr_assert(!mirror->counts[TAC_SEAT_RECONNECTING] && !mirror->counts[TAC_SEAT_RESTORED]);
        assert_agrees(m, mirror, TAC_SYNC_MIRROR);
        assert_agrees(m, lockstep, TAC_SYNC_LOCKSTEP);
        match_destroy(m);
    }
}

Test(batches, a_link_on_which_they_stall_soon_goes_without_them)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    join_unreliably(m, TAC_SYNC_MIRROR, (wire_quality){.unreliable_loss_percent = 100});
    match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 60 * 1000 / TICK_MS);
    cr_assert_gt(link_of(m, 1)->unreliable_bytes_sent, 0);
    cr_assert_eq(link_of(m, 2)->unreliable_bytes_sent, 0);
    cr_assert_lt(link_of(m, 1)->bytes_sent, link_of(m, 2)->bytes_sent * 3 / 2);
    match_destroy(m);
}

Test(batches, the_reported_loss_counts_them)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    join_unreliably(m, TAC_SYNC_MIRROR, (wire_quality){.unreliable_loss_percent = 10});
    match_run_to_tick(m, 600);
    /* A packet or its acknowledgement is lost 19% of the time. */
    int32_t loss = tac_link_route(link_of(m, 1)).loss_thousandths;
    cr_assert(loss > 100 && loss < 300, "%d", loss);
    match_destroy(m);
}

#define READ(batches, ...)                                                                         \
    tac_batches_read(batches,                                                                      \
                     (tac_bytes){(uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__}}, 0)

Test(batches, a_message_waits_for_the_messages_and_the_packets_before_it)
{
    tac_batches batches = {0};
    tac_bytes message;
    cr_assert(READ(&batches, 0x94, 0, 7, 1, 0xc4, 1, 'b'));
    cr_assert_not(tac_batches_take(&batches, 7, &message));
    cr_assert(READ(&batches, 0x95, 0, 7, 0, 0xc4, 1, 'a', 0xc4, 1, 'b'));
    cr_assert_not(tac_batches_take(&batches, 6, &message));
    cr_assert(tac_batches_take(&batches, 7, &message) && message.data[0] == 'a');
    cr_assert(tac_batches_take(&batches, 7, &message) && message.data[0] == 'b');
    cr_assert(READ(&batches, 0x94, 0, 7, 1, 0xc4, 1, 'b'));
    cr_assert_not(tac_batches_take(&batches, 7, &message));

    cr_assert_not(READ(&batches, 0x92, 0, 0));
    cr_assert_not(READ(&batches, 0x94, 0, 0, 2, 5));
    cr_assert_not(READ(&batches, 0x93, 1, 0, 0), "it acknowledges what was never sent");
    tac_batches_free(&batches);
}

/* Adds a message of this size, and returns whether it is batched. */
static bool add_message(tac_batches *batches, size_t size, int64_t now_ns)
{
    tac_shared_buffer *message = tac_shared_buffer_create();
    for (size_t i = 0; i < size; i++) tac_buffer_byte(&message->bytes, (uint8_t)(i % 251));
    bool is_added = tac_batches_add(batches, message, now_ns);
    tac_shared_buffer_release(message);
    return is_added;
}

/* Writes the batches that are due. They are lost if `to` is NULL. */
static void pass_batches(tac_batches *from, tac_batches *to, int64_t now_ns)
{
    tac_buffer batch = {0};
    while (tac_batches_write_due(from, now_ns, &batch))
        cr_assert(!to || tac_batches_read(to, tac_buffer_bytes(&batch), now_ns));
    tac_buffer_free(&batch);
}

Test(batches, waiting_for_a_lost_reliable_packet_is_not_taken_for_a_stall)
{
    tac_batches sender = {.after = 1};
    tac_batches receiver = {0};
    tac_bytes message;
    cr_assert(add_message(&sender, 10, 0));
    pass_batches(&sender, &receiver, 0);
    cr_assert_not(tac_batches_take(&receiver, 0, &message));
    pass_batches(&receiver, &sender, TAC_MILLISECONDS(REPEAT_MS));
    cr_assert_not(tac_batches_check_stall(&sender, TAC_SECONDS(1), LATENCY_MS));
    cr_assert(tac_batches_take(&receiver, 1, &message) && message.size == 10);
    tac_batches_free(&sender);
    tac_batches_free(&receiver);
}

Test(batches, a_large_message_and_the_one_before_it_survive_four_losses)
{
    const size_t sizes[] = {300, 511, 512, 513, 1024, 4000};
    for (int32_t s = 0; s < TAC_COUNT(sizes); s++) {
        tac_batches sender = {0};
        tac_batches receiver = {0};
        tac_bytes message;
        cr_assert(add_message(&sender, 100, 0) && add_message(&sender, sizes[s], 0));
        for (int32_t round = 0; round < 5; round++)
            pass_batches(&sender, round == 4 ? &receiver : NULL,
                         TAC_MILLISECONDS(REPEAT_MS) * round);
        cr_assert(tac_batches_take(&receiver, 0, &message) && message.size == 100);
        cr_assert(tac_batches_take(&receiver, 0, &message) && message.size == sizes[s]);
        for (size_t i = 0; i < message.size; i++) cr_assert_eq(message.data[i], i % 251);
        cr_assert_not(tac_batches_take(&receiver, 0, &message));
        tac_batches_free(&sender);
        tac_batches_free(&receiver);
    }
}

Test(batches, a_steady_flow_of_large_messages_soon_goes_reliably)
{
    tac_batches sender = {0};
    int64_t now_ns = 0;
    int32_t batched = 0;
    for (int32_t i = 0; i < 200; i++, now_ns += TAC_MILLISECONDS(TICK_MS))
        batched += add_message(&sender, 1000, now_ns);
    cr_assert(batched > 0 && batched < 10, "%d", batched);
    cr_assert(add_message(&sender, 1000, now_ns + TAC_SECONDS(2)));
    cr_assert_not(add_message(&sender, TAC_MAX_BATCHED_BYTES + 1, now_ns + TAC_SECONDS(60)));
    tac_batches_free(&sender);
}

Test(batches, a_message_that_never_ends_is_cut_off)
{
    tac_batches batches = {0};
    tac_bytes message;
    uint8_t batch[7 + TAC_BATCH_PART_BYTES] = {0x94, 0, 0, 0, 0xc5, 2, 0};
    for (; batch[3] <= TAC_MAX_BATCHED_BYTES / TAC_BATCH_PART_BYTES; batch[3]++) {
        cr_assert_not(tac_batches_take(&batches, 0, &message));
        cr_assert(tac_batches_read(&batches, (tac_bytes){batch, sizeof batch}, 0));
    }
    cr_assert(tac_batches_take(&batches, 0, &message) && !message.size);
    tac_batches_free(&batches);
}
