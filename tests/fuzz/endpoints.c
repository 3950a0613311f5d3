/* A real room and real seats for the fuzz targets, which use them as the programs do. */
#include "base/text.h"
#include "traffic.h"
#include <tactus/kit.h>
#include <tactus/match.h>

enum { LAST_TICK = 12, REPLAY_BYTES = 3000 };

static const char password[] = "open sesame";

static const struct {
    int32_t game;
    tac_house_rules rules;
    const char *password;
} rooms[FUZZ_ROOM_KINDS] = {
    {0, {.returns_to_lobby = true}},
    {0, {TAC_PACE_STRICT, .stand_in = true, .timeout_ms = 1000, .reserve_seconds = 1}},
    {0, {.unclocked = true, .no_late_join = true, .ends_when_empty = true}},
    {0, {.pause_seconds = 1}, password},
    {2, {TAC_PACE_STRICT, 2, .spectator_delay_seconds = 1}},
    {7, {.spectator_delay_seconds = TAC_NONE}}, /* this game has fog */
};

static void check_text(const char *text)
{
    TAC_ASSERT(!text || (tac_utf8_valid(text, strlen(text)) && !strchr(text, '\x1b')));
}

static tac_content *load(void *context, const tac_setup *setup, tac_error *error)
{
    const tac_bundle *bundle = tac_content_bundle(((fuzz_server *)context)->game);
    tac_param params[TAC_LOBBY_PARAMS];
    for (int32_t i = 0; i < setup->param_count; i++)
        params[i] = (tac_param){setup->params[i].name, setup->params[i].value};
    tac_content *content =
        tac_content_load(&(tac_content_desc){tac_bundle_files(bundle), bundle->files.items[0].name,
                                             .natives = tac_kit(),
                                             .scenario = *setup->scenario ? setup->scenario : NULL,
                                             .params = params, .param_count = setup->param_count},
                         error);
    if (!content || fuzz_is_light(content)) return content;
    tac_content_destroy(content);
    tac_error_set(error, TAC_ERROR_LIMIT, "that is too large to fuzz");
    return NULL;
}

static void notify(void *context, const tac_room_event *event)
{
    fuzz_server *server = context;
    check_text(event->name);
    check_text(event->text);
    server->ticks += event->kind == TAC_ROOM_STEPPED;
    if (event->kind == TAC_ROOM_LAUNCHED || event->kind == TAC_ROOM_ENDED)
        tac_room_offer_replay(server->room, fuzz_storage(&server->replay),
                              event->kind == TAC_ROOM_ENDED);
}

void fuzz_server_open(fuzz_server *server, const fuzz_games *games, int32_t kind,
                      tac_transport transport)
{
    *server = (fuzz_server){.game = games->items[rooms[kind].game]};
    while (server->replay.size < REPLAY_BYTES)
        tac_buffer_print(&server->replay, "any bytes will do");
    const tac_bundle *bundle = tac_content_bundle(server->game);
    tac_setup setup = {"game", .seats = FUZZ_SEATS, .param_count = bundle->params.count};
    TAC_LABEL_SET(setup.scenario, bundle->scenario);
    for (int32_t i = 0; i < bundle->params.count; i++) {
        TAC_LABEL_SET(setup.params[i].name, bundle->params.items[i].name);
        TAC_LABEL_SET(setup.params[i].value, bundle->params.items[i].value);
    }
    tac_room_desc desc = {
        transport,        "room",       rooms[kind].password, .rules = rooms[kind].rules,
        .setup = &setup,  .load = load, .has_seed = true,     .notify = notify,
        .context = server};
    desc.rules.last_tick = LAST_TICK;
    server->room = tac_room_create(&desc, NULL);
    TAC_ASSERT(server->room);
}

void fuzz_server_close(fuzz_server *server)
{
    tac_room_destroy(server->room);
    tac_buffer_free(&server->replay);
}

void fuzz_client_open(fuzz_client *client, int32_t kind, tac_transport transport)
{
    static const tac_seat_desc seats[FUZZ_SEAT_KINDS] = {
        {.name = "host", .sync = TAC_SYNC_PREDICT, .manual_ready = true, .stays = true},
        {.token = "0123456789abcdef0123456789abcdef", .sync = TAC_SYNC_LOCKSTEP},
        {.role = TAC_ROLE_SPECTATOR},
        {.role = TAC_ROLE_STANDBY, .stays = true},
        {.role = TAC_ROLE_MONITOR, .timeout_ms = 4000},
    };
    tac_seat_desc desc = seats[kind];
    desc.transport = transport;
    desc.natives = tac_kit();
    desc.password = kind < FUZZ_SEATS ? password : NULL;
    desc.allows_open_room = true;
    *client = (fuzz_client){tac_seat_create(&desc, NULL)};
    TAC_ASSERT(client->seat);
    if (desc.role == TAC_ROLE_STANDBY)
        TAC_ASSERT(tac_seat_stand_by(client->seat, NULL, 1, fuzz_sink(&client->replay), NULL));
}

static void give_commands(fuzz_client *client)
{
    const tac_world *world = tac_seat_world(client->seat);
    int32_t seat = tac_seat_status_of(client->seat).seat;
    if (!world || !seat || world->value_count > FUZZ_MAX_VALUES) return;
    if (!client->player) client->player = tac_player_create(NULL, seat, 1, 0);
    tac_commands commands = {0};
    tac_player_think(client->player, world, &commands);
    for (int32_t i = 0; i < commands.count; i++)
        tac_seat_give(client->seat, &commands.items[i], &(tac_verdict){0});
    tac_commands_free(&commands);
}

static void use_event(fuzz_client *client, const tac_seat_event *event)
{
    check_text(event->name);
    check_text(event->text);
    check_text(event->error.message);
    check_text(event->verdict.reason);
    if (event->kind == TAC_SEAT_JOINED || event->kind == TAC_SEAT_CONTENT) {
        tac_player_destroy(client->player);
        client->player = NULL;
    }
    if (event->kind == TAC_SEAT_STARTED)
        tac_seat_fetch_replay(client->seat, fuzz_sink(&client->replay));
    if (event->kind == TAC_SEAT_STARTED || event->kind == TAC_SEAT_TICK) give_commands(client);
    bool shows = event->kind == TAC_SEAT_JOINED || event->kind == TAC_SEAT_RESTORED ||
                 event->kind == TAC_SEAT_FINISHED;
    if (shows && tac_seat_world(client->seat)) fuzz_read_world(tac_seat_world(client->seat));
    if (event->kind == TAC_SEAT_HEALTH) check_text(tac_seat_health(client->seat)->name);
    if (event->kind == TAC_SEAT_ROSTER)
        TAC_ASSERT(tac_roster_read(tac_seat_roster(client->seat), &(tac_roster_info){0}, NULL));
    client->desyncs += event->kind == TAC_SEAT_DESYNC;
    client->failed |= event->kind == TAC_SEAT_FAILED;
}

void fuzz_client_poll(fuzz_client *client, int64_t now_ns)
{
    tac_seat_event event = {0};
    while (event.kind != TAC_SEAT_DESYNC && tac_seat_poll(client->seat, now_ns, &event))
        use_event(client, &event);
}

void fuzz_client_close(fuzz_client *client)
{
    tac_player_destroy(client->player);
    tac_seat_destroy(client->seat);
    tac_buffer_free(&client->replay);
}
