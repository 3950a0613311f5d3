/* The network in memory. A packet is in flight until the other end has read it. */
#include "wire.h"

#include "net/protocol/link.h"

typedef struct letter {
    tac_arrival_kind kind;
    tac_channel channel;
    tac_buffer packet;
    int64_t due_ns;
} letter;

/* One direction of one connection. */
typedef struct lane {
    TAC_ARRAY(letter) letters;
    int32_t read;
    int64_t free_ns; /* when the last letter will have left */
    size_t in_flight[TAC_CHANNEL_COUNT];
    bool closed; /* by its sender */
} lane;

typedef struct line {
    wire *network;
    wire_quality *quality;
    lane up, down;            /* to the room, and from it */
    bool orphaned, abandoned; /* by the room, and by the client */
} line;

typedef struct dialer {
    wire *network;
    wire_quality *quality;
    tac_ints connections;
} dialer;

struct wire {
    const int64_t *now_ns;
    TAC_ARRAY(line *) lines;
    TAC_ARRAY(dialer *) dialers;
    tac_dice dice;
    int32_t next_line; /* that the room reads from, so that each has its turn */
};

wire *wire_create(const int64_t *now_ns)
{
    wire *network = TAC_NEW(wire);
    network->now_ns = now_ns;
    return network;
}

static void free_lane(lane *way)
{
    for (int32_t i = 0; i < way->letters.count; i++) tac_buffer_free(&way->letters.items[i].packet);
    free(way->letters.items);
}

void wire_destroy(wire *network)
{
    for (int32_t i = 0; i < network->lines.count; i++) {
        free_lane(&network->lines.items[i]->up);
        free_lane(&network->lines.items[i]->down);
        free(network->lines.items[i]);
    }
    for (int32_t i = 0; i < network->dialers.count; i++) {
        free(network->dialers.items[i]->connections.items);
        free(network->dialers.items[i]);
    }
    free(network->dialers.items);
    free(network->lines.items);
    free(network);
}

static void post(const line *on, lane *way, tac_arrival_kind kind, tac_channel channel,
                 tac_bytes packet)
{
    TAC_ASSERT(!way->closed && packet.size <= TAC_MAX_PACKET_BYTES);
    if (way->free_ns < *on->network->now_ns) way->free_ns = *on->network->now_ns;
    if (on->quality->bytes_per_ms)
        way->free_ns += TAC_MILLISECONDS(packet.size) / on->quality->bytes_per_ms;
    letter posted = {kind, channel,
                     .due_ns = way->free_ns + TAC_MILLISECONDS(on->quality->latency_ms)};
    tac_buffer_append(&posted.packet, packet.data, packet.size);
    if (on->quality->tap) tac_buffer_append(on->quality->tap, packet.data, packet.size);
    tac_dice *dice = &on->quality->dice;
    if (on->quality->damage_one_in && packet.size &&
        tac_dice_roll(dice, 1, on->quality->damage_one_in) == 1) {
        int32_t at = tac_dice_roll(dice, 0, (int32_t)packet.size - 1);
        posted.packet.data[at] ^= (uint8_t)(1 << tac_dice_roll(dice, 0, 7));
    }
    TAC_APPEND(way->letters, posted);
    way->in_flight[channel] += packet.size;
    way->closed = kind == TAC_ARRIVAL_CLOSED;
}

static bool collect(const line *on, lane *way, const lane *back, tac_arrival *arrival)
{
    if (back->closed || on->quality->cut || on->orphaned || on->abandoned ||
        way->read == way->letters.count ||
        way->letters.items[way->read].due_ns > *on->network->now_ns)
        return false;
    if (way->read) tac_buffer_free(&way->letters.items[way->read - 1].packet);
    const letter *next = &way->letters.items[way->read++];
    way->in_flight[next->channel] -= next->packet.size;
    *arrival = (tac_arrival){next->kind, 0, next->channel, tac_buffer_bytes(&next->packet)};
    return true;
}

static void flush(void *context) { (void)context; }

static line *line_of(void *network, int32_t connection)
{
    return ((wire *)network)->lines.items[connection];
}

static bool room_receive(void *context, tac_arrival *arrival)
{
    wire *network = context;
    for (int32_t tried = 0; tried < network->lines.count; tried++) {
        int32_t connection = network->next_line;
        network->next_line = (connection + 1) % network->lines.count;
        line *on = line_of(network, connection);
        if (!collect(on, &on->up, &on->down, arrival)) continue;
        arrival->connection = connection;
        return true;
    }
    return false;
}

static void room_send(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    line *on = line_of(context, connection);
    post(on, &on->down, TAC_ARRIVAL_PACKET, channel, packet);
}

static size_t room_in_flight(void *context, int32_t connection, tac_channel channel)
{
    return line_of(context, connection)->down.in_flight[channel];
}

static void room_close(void *context, int32_t connection)
{
    line *on = line_of(context, connection);
    post(on, &on->down, TAC_ARRIVAL_CLOSED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
}

static tac_route room_route(void *context, int32_t connection)
{
    const wire_quality *quality = line_of(context, connection)->quality;
    tac_route route = {.round_trip_ms = 2 * quality->latency_ms};
    TAC_LABEL_SET(route.address, quality->address ? quality->address : "10.0.0.2");
    return route;
}

static void room_random(void *context, void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)tac_dice_next(&((wire *)context)->dice);
}

tac_transport wire_listen(wire *network)
{
    for (int32_t i = 0; i < network->lines.count; i++) network->lines.items[i]->orphaned = true;
    return (tac_transport){network,        room_receive, room_send,  flush,
                           room_in_flight, room_close,   room_route, room_random};
}

static wire *network_of(void *context) { return ((dialer *)context)->network; }

static bool seat_receive(void *context, tac_arrival *arrival)
{
    const tac_ints *connections = &((dialer *)context)->connections;
    for (int32_t i = 0; i < connections->count; i++) {
        line *on = line_of(network_of(context), connections->items[i]);
        if (!collect(on, &on->down, &on->up, arrival)) continue;
        arrival->connection = connections->items[i];
        return true;
    }
    return false;
}

static void seat_send(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    line *on = line_of(network_of(context), connection);
    post(on, &on->up, TAC_ARRIVAL_PACKET, channel, packet);
}

static size_t seat_in_flight(void *context, int32_t connection, tac_channel channel)
{
    return line_of(network_of(context), connection)->up.in_flight[channel];
}

static void seat_close(void *context, int32_t connection)
{
    line *on = line_of(network_of(context), connection);
    post(on, &on->up, TAC_ARRIVAL_CLOSED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
}

static tac_route seat_route(void *context, int32_t connection)
{
    return room_route(network_of(context), connection);
}

static void seat_random(void *context, void *out, size_t size)
{
    room_random(network_of(context), out, size);
}

static int32_t seat_open(void *context, const char *elsewhere)
{
    dialer *from = context;
    from->quality->calls_elsewhere += elsewhere != NULL;
    if (elsewhere) return -1;
    line *on = TAC_NEW(line);
    *on = (line){from->network, from->quality};
    TAC_APPEND(from->connections, from->network->lines.count);
    TAC_APPEND(from->network->lines, on);
    post(on, &on->up, TAC_ARRIVAL_OPENED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
    post(on, &on->down, TAC_ARRIVAL_OPENED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
    return from->network->lines.count - 1;
}

static void seat_abandon(void *context, int32_t connection)
{
    line_of(network_of(context), connection)->abandoned = true;
}

tac_transport wire_connect(wire *network, wire_quality *quality)
{
    dialer *from = TAC_NEW(dialer);
    *from = (dialer){network, quality};
    TAC_APPEND(network->dialers, from);
    return (tac_transport){from,       seat_receive, seat_send,   flush,     seat_in_flight,
                           seat_close, seat_route,   seat_random, seat_open, seat_abandon};
}
