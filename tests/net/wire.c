/* The in-memory network. A packet counts as in flight until the other end has read it. */
#include "wire.h"

#include "net/protocol/link.h"

typedef struct queued_packet {
    tac_arrival_kind kind;
    tac_channel channel;
    tac_buffer packet;
    int64_t due_ns;
} queued_packet;

/* The packets that are going one way on a connection. */
typedef struct direction {
    TAC_ARRAY(queued_packet) packets;
    int32_t read;
    int64_t free_ns; /* when the last packet will have left the sender */
    size_t in_flight[TAC_CHANNEL_COUNT];
    bool closed; /* the sender has closed the connection */
    bool broken; /* the receiver has been told so falsely, and is sent nothing more */
} direction;

/* Both directions of one connection. */
typedef struct duplex {
    wire *network;
    wire_quality *quality;
    direction up, down;       /* to the room, and from it */
    bool orphaned, abandoned; /* it has fallen silent; the client has let it go */
} duplex;

typedef struct client_end {
    wire *network;
    wire_quality *quality;
    tac_ints connections;
} client_end;

struct wire {
    const int64_t *now_ns;
    TAC_ARRAY(duplex *) duplexes;
    TAC_ARRAY(client_end *) client_ends;
    tac_rng rng;
    int32_t next_duplex; /* the room reads from each connection in turn */
};

wire *wire_create(const int64_t *now_ns)
{
    wire *network = TAC_NEW(wire);
    network->now_ns = now_ns;
    return network;
}

static void free_direction(direction *way)
{
    for (int32_t i = 0; i < way->packets.count; i++) tac_buffer_free(&way->packets.items[i].packet);
    free(way->packets.items);
}

void wire_destroy(wire *network)
{
    for (int32_t i = 0; i < network->duplexes.count; i++) {
        free_direction(&network->duplexes.items[i]->up);
        free_direction(&network->duplexes.items[i]->down);
        free(network->duplexes.items[i]);
    }
    for (int32_t i = 0; i < network->client_ends.count; i++) {
        free(network->client_ends.items[i]->connections.items);
        free(network->client_ends.items[i]);
    }
    free(network->client_ends.items);
    free(network->duplexes.items);
    free(network);
}

static queued_packet *append(const duplex *pair, direction *way, tac_arrival_kind kind,
                             tac_channel channel, tac_bytes packet)
{
    TAC_ASSERT(packet.size <= TAC_MAX_PACKET_BYTES);
    if (way->free_ns < *pair->network->now_ns) way->free_ns = *pair->network->now_ns;
    if (pair->quality->bytes_per_ms)
        way->free_ns += TAC_MILLISECONDS(packet.size) / pair->quality->bytes_per_ms;
    queued_packet queued = {kind, channel,
                            .due_ns = way->free_ns + TAC_MILLISECONDS(pair->quality->latency_ms)};
    tac_buffer_append(&queued.packet, packet.data, packet.size);
    TAC_APPEND(way->packets, queued);
    return &way->packets.items[way->packets.count - 1];
}

static void enqueue(const duplex *pair, direction *way, tac_arrival_kind kind, tac_channel channel,
                    tac_bytes packet)
{
    TAC_ASSERT(!way->closed);
    way->closed = kind == TAC_ARRIVAL_CLOSED;
    if (channel == TAC_CHANNEL_UNRELIABLE) {
        TAC_ASSERT(pair->quality->has_unreliable_channel &&
                   packet.size <= TAC_MAX_UNRELIABLE_BYTES);
        if (tac_rng_between(&pair->quality->rng, 1, 100) <= pair->quality->unreliable_loss_percent)
            return;
    }
    if (way->broken) {
        way->in_flight[channel] += packet.size;
        return;
    }
    tac_buffer *sent = &append(pair, way, kind, channel, packet)->packet;
    if (pair->quality->tap) tac_buffer_append(pair->quality->tap, packet.data, packet.size);
    tac_rng *rng = &pair->quality->rng;
    if (pair->quality->damage_one_in && packet.size &&
        tac_rng_between(rng, 1, pair->quality->damage_one_in) == 1) {
        int32_t at = tac_rng_between(rng, 0, (int32_t)packet.size - 1);
        sent->data[at] ^= (uint8_t)(1 << tac_rng_between(rng, 0, 7));
    }
    if (pair->quality->intercept && kind == TAC_ARRIVAL_PACKET)
        pair->quality->intercept(pair->quality->context, way == &pair->up, channel, sent);
    way->in_flight[channel] += sent->size;
}

void wire_inject(wire *network, const wire_quality *quality, bool to_room, tac_arrival_kind kind,
                 tac_channel channel, tac_bytes packet)
{
    int32_t latest = network->duplexes.count - 1;
    while (network->duplexes.items[latest]->quality != quality) latest--;
    duplex *pair = network->duplexes.items[latest];
    direction *way = to_room ? &pair->up : &pair->down;
    append(pair, way, kind, channel, packet);
    way->in_flight[channel] += packet.size;
    way->broken = kind == TAC_ARRIVAL_CLOSED;
}

static bool dequeue(const duplex *pair, direction *way, const direction *back, tac_arrival *arrival)
{
    if (back->closed || pair->quality->cut || pair->orphaned || pair->abandoned ||
        (pair->quality->holds_down && way == &pair->down) || way->read == way->packets.count ||
        way->packets.items[way->read].due_ns > *pair->network->now_ns)
        return false;
    if (way->read) tac_buffer_free(&way->packets.items[way->read - 1].packet);
    const queued_packet *next = &way->packets.items[way->read++];
    way->in_flight[next->channel] -= next->packet.size;
    *arrival = (tac_arrival){next->kind, 0, next->channel, tac_buffer_bytes(&next->packet)};
    return true;
}

static void flush(void *context) { (void)context; }

static duplex *duplex_of(void *network, int32_t connection)
{
    return ((wire *)network)->duplexes.items[connection];
}

static bool room_receive(void *context, tac_arrival *arrival)
{
    wire *network = context;
    for (int32_t tried = 0; tried < network->duplexes.count; tried++) {
        int32_t connection = network->next_duplex;
        network->next_duplex = (connection + 1) % network->duplexes.count;
        duplex *pair = duplex_of(network, connection);
        if (!dequeue(pair, &pair->up, &pair->down, arrival)) continue;
        arrival->connection = connection;
        arrival->order = (uint64_t)connection + 1;
        return true;
    }
    return false;
}

static void room_send(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    duplex *pair = duplex_of(context, connection);
    enqueue(pair, &pair->down, TAC_ARRIVAL_PACKET, channel, packet);
}

static size_t room_in_flight(void *context, int32_t connection, tac_channel channel)
{
    return duplex_of(context, connection)->down.in_flight[channel];
}

static void room_close(void *context, int32_t connection)
{
    duplex *pair = duplex_of(context, connection);
    enqueue(pair, &pair->down, TAC_ARRIVAL_CLOSED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
}

static tac_route room_route(void *context, int32_t connection)
{
    const wire_quality *quality = duplex_of(context, connection)->quality;
    tac_route route = {.round_trip_ms = 2 * quality->latency_ms};
    TAC_LABEL_SET(route.address, quality->address ? quality->address : "10.0.0.2");
    return route;
}

static void room_random(void *context, void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)tac_rng_next(&((wire *)context)->rng);
}

tac_transport wire_listen(wire *network)
{
    for (int32_t i = 0; i < network->duplexes.count; i++)
        network->duplexes.items[i]->orphaned = true;
    return (tac_transport){network,    room_receive,   room_send,
                           flush,      room_in_flight, room_close,
                           room_route, room_random,    .has_unreliable_channel = true};
}

static wire *network_of(void *context) { return ((client_end *)context)->network; }

static bool seat_receive(void *context, tac_arrival *arrival)
{
    const tac_ints *connections = &((client_end *)context)->connections;
    for (int32_t i = 0; i < connections->count; i++) {
        duplex *pair = duplex_of(network_of(context), connections->items[i]);
        if (!dequeue(pair, &pair->down, &pair->up, arrival)) continue;
        arrival->connection = connections->items[i];
        return true;
    }
    return false;
}

static void seat_send(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    duplex *pair = duplex_of(network_of(context), connection);
    enqueue(pair, &pair->up, TAC_ARRIVAL_PACKET, channel, packet);
}

static size_t seat_in_flight(void *context, int32_t connection, tac_channel channel)
{
    return duplex_of(network_of(context), connection)->up.in_flight[channel];
}

static void seat_close(void *context, int32_t connection)
{
    duplex *pair = duplex_of(network_of(context), connection);
    enqueue(pair, &pair->up, TAC_ARRIVAL_CLOSED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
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
    client_end *from = context;
    from->quality->standby_attempts += elsewhere != NULL;
    if (elsewhere) return -1;
    duplex *pair = TAC_NEW(duplex);
    *pair = (duplex){from->network, from->quality};
    TAC_APPEND(from->connections, from->network->duplexes.count);
    TAC_APPEND(from->network->duplexes, pair);
    enqueue(pair, &pair->up, TAC_ARRIVAL_OPENED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
    enqueue(pair, &pair->down, TAC_ARRIVAL_OPENED, TAC_CHANNEL_CONTROL, (tac_bytes){0});
    return from->network->duplexes.count - 1;
}

static void seat_abandon(void *context, int32_t connection)
{
    duplex_of(network_of(context), connection)->abandoned = true;
}

void wire_sever(wire *network, const wire_quality *quality)
{
    for (int32_t i = 0; i < network->duplexes.count; i++)
        network->duplexes.items[i]->orphaned |= network->duplexes.items[i]->quality == quality;
}

tac_transport wire_connect(wire *network, wire_quality *quality)
{
    client_end *from = TAC_NEW(client_end);
    *from = (client_end){network, quality};
    TAC_APPEND(network->client_ends, from);
    return (tac_transport){from,
                           seat_receive,
                           seat_send,
                           flush,
                           seat_in_flight,
                           seat_close,
                           seat_route,
                           seat_random,
                           seat_open,
                           seat_abandon,
                           quality->has_unreliable_channel};
}
