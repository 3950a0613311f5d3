/* Tests of the UDP transport, with the real ENet on the simulated network of tests/soak. */
#include <criterion/criterion.h>
#include <string.h>

#include "soak/lan.h"

enum { SERVER, CLIENT, PACKETS = 128 }; /* two megabytes of the largest packets */

/* One machine's transport, and what has arrived at it. */
typedef struct machine {
    tac_udp *udp;
    tac_transport transport;
    tac_arrival opened[4];
    int32_t open_count, close_count, packet_count;
} machine;

typedef struct network {
    machine machines[2];
} network;

static network open_network(void)
{
    if (!lan_is_possible()) cr_skip_test("this system's ENet does not let its sockets be replaced");
    lan_open(1);
    network n = {0};
    n.machines[SERVER].udp = lan_listen(SERVER);
    n.machines[CLIENT].udp = lan_connect(CLIENT, SERVER);
    for (machine *m = n.machines; m < n.machines + 2; m++) m->transport = lan_transport(m->udp);
    return n;
}

static void close_network(network *n)
{
    for (int32_t i = 0; i < 2; i++) lan_release(i, n->machines[i].udp);
    lan_close();
}

/* Each packet starts with its number, so that the order can be checked. */
static void serve(machine *m)
{
    for (tac_arrival arrival; m->transport.receive(m->transport.context, &arrival);) {
        if (arrival.kind == TAC_ARRIVAL_OPENED) m->opened[m->open_count++ % 4] = arrival;
        m->close_count += arrival.kind == TAC_ARRIVAL_CLOSED;
        if (arrival.kind != TAC_ARRIVAL_PACKET) continue;
        cr_assert(arrival.packet.data[0] == m->packet_count && !m->close_count);
        m->packet_count++;
    }
    m->transport.flush(m->transport.context);
}

static void run(network *n, int32_t rounds, int32_t ms_per_round)
{
    for (; rounds; rounds--) {
        lan_advance(ms_per_round);
        serve(&n->machines[CLIENT]);
        serve(&n->machines[SERVER]);
    }
}

static int32_t begin_connection(network *n)
{
    const tac_transport *transport = &n->machines[CLIENT].transport;
    int32_t connection = transport->open(transport->context, NULL);
    transport->flush(transport->context);
    return connection;
}

static void send_packet(machine *from, tac_channel channel, int32_t number)
{
    uint8_t packet[TAC_MAX_PACKET_BYTES] = {(uint8_t)number};
    from->transport.send(from->transport.context, from->opened[0].connection, channel,
                         (tac_bytes){packet, sizeof packet});
    from->transport.flush(from->transport.context);
}

/* The first packet is lost. Time then stands still, so it is not sent again until the sender has
 * sent all else that it will. */
static void send_past_a_hole(int32_t sender, tac_channel channel, bool closes)
{
    network n = open_network();
    machine *from = &n.machines[sender];
    const machine *to = &n.machines[!sender];
    begin_connection(&n);
    run(&n, 10, 1);
    lan_link(CLIENT)->cut = true;
    send_packet(from, channel, 0);
    lan_link(CLIENT)->cut = false;
    for (int32_t i = 1; i < PACKETS; i++) send_packet(from, channel, i);
    if (closes) from->transport.close(from->transport.context, from->opened[0].connection);
    run(&n, 200, 0);
    cr_assert_eq(to->packet_count, 0);
    run(&n, 500, 1);
    cr_assert_eq(to->packet_count, PACKETS, "sender %d, channel %d", sender, channel);
    cr_assert_eq(to->close_count, closes);
    cr_assert_eq(
        from->transport.in_flight(from->transport.context, from->opened[0].connection, channel), 0);
    close_network(&n);
}

Test(udp, a_lost_packet_cannot_lock_either_channel_in_either_direction)
{
    for (int32_t sender = SERVER; sender <= CLIENT; sender++)
        for (int32_t channel = 0; channel < TAC_RELIABLE_CHANNELS; channel++)
            send_past_a_hole(sender, (tac_channel)channel, false);
}

Test(udp, closing_first_delivers_the_packets_that_are_held_back)
{
    send_past_a_hole(SERVER, TAC_CHANNEL_CONTROL, true);
}

Test(udp, a_stalled_process_resends_a_lost_command_within_a_second)
{
    network n = open_network();
    machine *client = &n.machines[CLIENT];
    begin_connection(&n);
    run(&n, 10, 1);
    /* The acknowledgements wait for the client, which takes that time for the round trip. */
    send_packet(client, TAC_CHANNEL_CONTROL, 0);
    serve(&n.machines[SERVER]);
    lan_advance(8000);
    lan_link(CLIENT)->cut = true;
    serve(client);
    send_packet(client, TAC_CHANNEL_CONTROL, 1);
    lan_link(CLIENT)->cut = false;
    run(&n, 110, 10);
    cr_assert_eq(n.machines[SERVER].packet_count, 2);
    close_network(&n);
}

Test(udp, the_late_answer_to_an_abandoned_attempt_does_not_end_the_next)
{
    network n = open_network();
    machine *client = &n.machines[CLIENT];
    lan_link(CLIENT)->delay_ms = 100;
    /* There are enough for the ids that the client announces to wrap round. */
    for (int32_t i = 0; i < 1100; i++) {
        lan_link(CLIENT)->cut = i < 1000;
        client->transport.abandon(client->transport.context, begin_connection(&n));
        run(&n, 1, 10);
    }
    int32_t last = begin_connection(&n);
    run(&n, 400, 10);
    cr_assert(client->open_count == 1 && client->opened[0].connection == last);
    cr_assert_eq(client->close_count, 0);
    cr_assert_eq(n.machines[SERVER].open_count, 1);
    close_network(&n);
}

Test(udp, connections_that_open_out_of_order_still_give_the_order_in_which_they_were_asked_for)
{
    network n = open_network();
    machine *client = &n.machines[CLIENT];
    machine *server = &n.machines[SERVER];
    int32_t first = begin_connection(&n);
    serve(server);
    /* The last datagram of the first handshake is slow. */
    lan_link(CLIENT)->delay_ms = 300;
    serve(client);
    lan_link(CLIENT)->delay_ms = 0;
    client->transport.abandon(client->transport.context, first);
    begin_connection(&n);
    run(&n, 100, 1);
    cr_assert(client->open_count == 2 && server->open_count == 1);
    run(&n, 300, 1);
    cr_assert_eq(server->open_count, 2);
    cr_assert(server->opened[1].order && server->opened[1].order < server->opened[0].order);
    close_network(&n);
}
