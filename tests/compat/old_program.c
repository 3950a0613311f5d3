/* A program written against release 1.0. Do not change it to suit a later one.
 *
 * usage: old-program record|play FILE
 *
 * It has a component of its own, and a transport that leads to a tape. `record` plays a match
 * between a room and a mirror, and keeps every packet. `play` gives the room's packets to a seat of
 * this build, and the seat's to a room, and each must reach the end. */
#include <stdio.h>
#include <string.h>

#include <tactus/kit.h>
#include <tactus/room.h>

enum { ROOM, SEAT, OPENING = 255, LAST_TICK = 40, MAX_TURNS = 1000, TURN_NS = 10000000 };

static const char game[] = "<game name='old'><types><type name='pot'><component class='Motion'><vx "
                           "value='0.5'/></component>"
                           "<component class='Grow'/></type></types>"
                           "<commands><command name='feed'><units/><arg name='rate' type='int'/>"
                           "<set field='Grow.rate' to='rate'/></command></commands>"
                           "<scenario name='s'><spawn type='pot' owner='1'/></scenario></game>";

static void grow(tac_step *step, const tac_rows *rows)
{
    for (int32_t row = 0; row < rows->count; row++)
        if (tac_mask_test(rows->active, row))
            rows->fields[1].values[row] += rows->fields[0].values[row] + tac_step_tick(step) % 2;
}

static bool read_game(void *context, const char *name, tac_bytes *bytes, tac_error *error)
{
    (void)context, (void)error;
    *bytes = (tac_bytes){(const uint8_t *)game, sizeof game - 1};
    return !strcmp(name, "game.xml");
}

static tac_content *load(void *context, const tac_setup *setup, tac_error *error)
{
    (void)context, (void)setup;
    static const tac_field_desc fields[] = {{"rate", TAC_INT}, {"size", TAC_INT}};
    static const tac_use uses[] = {{"Grow.rate", TAC_READ}, {"Grow.size", TAC_WRITE}};
    static const tac_component_desc own = {
        "Grow",        1, .fields = fields, .field_count = 2, .uses = uses, .use_count = 2,
        .update = grow};
    const tac_component_desc *all[256] = {&own};
    tac_natives kit = tac_kit();
    memcpy(all + 1, kit.items, (size_t)kit.count * sizeof *all);
    return tac_content_load(
        &(tac_content_desc){.files = {.read = read_game}, .natives = {all, kit.count + 1}}, error);
}

/* Each entry is: for whom, the channel, the turn and the size in two bytes each, and the packet. */
typedef struct tape {
    uint8_t bytes[1 << 16];
    size_t size;
    int32_t turn;
    bool recording;
} tape;

typedef struct end {
    tape *tape;
    uint8_t side;
    size_t read;
} end;

static void add(end *e, uint8_t side, uint8_t channel, tac_bytes packet)
{
    tape *t = e->tape;
    const uint8_t head[] = {side,
                            channel,
                            (uint8_t)t->turn,
                            (uint8_t)(t->turn >> 8),
                            (uint8_t)packet.size,
                            (uint8_t)(packet.size >> 8)};
    if (!t->recording || t->size + sizeof head + packet.size > sizeof t->bytes) return;
    memcpy(t->bytes + t->size, head, sizeof head);
    if (packet.size) memcpy(t->bytes + t->size + sizeof head, packet.data, packet.size);
    t->size += sizeof head + packet.size;
}

static bool receive(void *context, tac_arrival *arrival)
{
    end *e = context;
    while (e->read < e->tape->size) {
        const uint8_t *head = e->tape->bytes + e->read;
        if (head[2] + 256 * head[3] >= e->tape->turn) break;
        tac_bytes packet = {head + 6, head[4] + 256U * head[5]};
        e->read += 6 + packet.size;
        if (head[0] != e->side) continue;
        *arrival = head[1] == OPENING ? (tac_arrival){TAC_ARRIVAL_OPENED}
                                      : (tac_arrival){TAC_ARRIVAL_PACKET, 0, head[1], packet};
        return true;
    }
    return false;
}

static void send(void *context, int32_t connection, tac_channel channel, tac_bytes packet)
{
    (void)connection;
    add(context, !((end *)context)->side, (uint8_t)channel, packet);
}

static int32_t open_connection(void *context, const char *elsewhere)
{
    (void)elsewhere;
    add(context, ROOM, OPENING, (tac_bytes){0});
    add(context, SEAT, OPENING, (tac_bytes){0});
    return 0;
}

static void flush(void *context) { (void)context; }
static void forget(void *context, int32_t connection) { (void)context, (void)connection; }

static size_t in_flight(void *context, int32_t connection, tac_channel channel)
{
    (void)context, (void)connection, (void)channel;
    return 0;
}

static tac_route route(void *context, int32_t connection)
{
    (void)context, (void)connection;
    return (tac_route){"127.0.0.1"};
}

static void not_random(void *context, void *out, size_t size)
{
    memset(out, 7 + ((end *)context)->side, size);
}

static tac_transport transport_of(end *e)
{
    return (tac_transport){e,      receive, send,       flush,           in_flight,
                           forget, route,   not_random, open_connection, forget};
}

/* The pot has moved on every tick, and has grown by more than it would have unfed. */
static bool came_out_right(const tac_world *world)
{
    return world && tac_world_tick(world) == LAST_TICK &&
           tac_world_get(world, 1, tac_world_field(world, "Position.x")) ==
               LAST_TICK / 2 * TAC_ONE &&
           tac_world_get(world, 1, tac_world_field(world, "Grow.size")) > 1000;
}

static bool follow(tac_seat *seat, int64_t now_ns)
{
    static const tac_entity pot = 1;
    bool finished = false;
    for (tac_seat_event event; tac_seat_poll(seat, now_ns, &event);) {
        tac_verdict verdict;
        if (event.kind == TAC_SEAT_STARTED)
            tac_seat_give(seat,
                          &(tac_command){tac_command_kind(tac_seat_world(seat), "feed"),
                                         .argument_count = 1, .arguments = {100}, .unit_count = 1,
                                         .units = &pot},
                          &verdict);
        if (event.kind == TAC_SEAT_FAILED) fprintf(stderr, "%s\n", event.error.message);
        finished |= event.kind == TAC_SEAT_FINISHED && came_out_right(tac_seat_world(seat)) &&
                    !tac_seat_status_of(seat).desyncs;
    }
    return finished;
}

/* Unless the tape is recording, neither end hears the other: each hears the tape. */
static bool play(tape *t)
{
    static const tac_setup setup = {.game = "old", .seats = 1};
    end ends[] = {{t, ROOM}, {t, SEAT}};
    tac_error error = {0};
    tac_room *room = tac_room_create(&(tac_room_desc){.transport = transport_of(&ends[ROOM]),
                                                      .rules = {.last_tick = LAST_TICK},
                                                      .setup = &setup,
                                                      .load = load,
                                                      .has_seed = true},
                                     &error);
    tac_seat *seat =
        tac_seat_create(&(tac_seat_desc){.transport = transport_of(&ends[SEAT])}, &error);
    bool seat_finished = false;
    for (; room && seat && t->turn < MAX_TURNS; t->turn++) {
        tac_room_update(room, (int64_t)t->turn * TURN_NS);
        seat_finished |= follow(seat, (int64_t)t->turn * TURN_NS);
    }
    bool room_finished = room && came_out_right(tac_sim_world(tac_room_sim(room)));
    printf("room: %s\nseat: %s\n%s", room_finished ? "right" : "wrong",
           seat_finished ? "right" : "wrong", error.message);
    tac_seat_destroy(seat);
    tac_room_destroy(room);
    return room_finished && seat_finished;
}

int main(int argc, char **argv)
{
    tape t = {.recording = argc == 3 && !strcmp(argv[1], "record")};
    FILE *file = argc == 3 ? fopen(argv[2], t.recording ? "wb" : "rb") : NULL;
    if (!file) return 2;
    if (!t.recording) t.size = fread(t.bytes, 1, sizeof t.bytes, file);
    bool right = play(&t) && (!t.recording || fwrite(t.bytes, 1, t.size, file) == t.size);
    return fclose(file) || !right;
}
