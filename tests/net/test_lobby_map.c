/* Tests that the lobby's map is the one that is played, and that it gives no secret away. */
#include <xxhash.h>

#include "match.h"
#include <tactus/kit.h>

/* Fog hides its mines, but not its wells. */
static tac_content *load_wilds(int32_t size)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game name='wilds' seat-type='player'><types><type name='player'><component "
        "class='Team'/></type>"
        "<type name='well'><component class='Position'/></type>"
        "<type name='flag'><component class='Position'/></type>"
        "<type name='mine'><component class='Seen'/></type></types>"
        "<scenario name='wilds'><map generate='ridges' size='%d' clearing='5'>"
        "<scatter type='well'/><scatter type='mine'/><scatter type='flag' owned='true'/></map>"
        "</scenario><scenario name='bare'/></game>",
        size);
    tac_content *content = load_xml(tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    return content;
}

static client *join_to_look(match *m, const char *name)
{
    tac_seat_desc desc = {.name = name, .wants_content = true, .manual_ready = true, .stays = true};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    c->plays = false;
    match_run_ms(m, 60);
    return c;
}

static int32_t terrain(const tac_world *world, const char *field, int32_t index)
{
    return tac_world_get_item(world, TAC_WORLD_ID, tac_world_field(world, field), index);
}

/* Each of the map's cells stands for `step` of the world's along each side. */
static bool has_ground_of(const tac_lobby_map *map, const tac_world *world, int32_t side,
                          int32_t step)
{
    int32_t field = tac_world_field(world, "Terrain.blocked");
    bool is_same =
        map->width == side / step && map->height == side / step && map->cell_size == step * TAC_ONE;
    for (int32_t y = 0; is_same && y < side; y += step)
        for (int32_t x = 0; x < side; x += step) {
            int32_t word =
                tac_world_get_item(world, TAC_WORLD_ID, field, y * ((side + 31) / 32) + x / 32);
            uint8_t byte = map->blocked.data[y / step * ((map->width + 7) / 8) + x / step / 8];
            is_same &= ((uint32_t)word >> x % 32 & 1) == ((uint32_t)byte >> x / step % 8 & 1);
        }
    return is_same;
}

static uint64_t hash_of_ground(const client *c)
{
    tac_bytes ground = tac_seat_lobby_map(c->seat)->blocked;
    return XXH3_64bits(ground.data, ground.size);
}

static void play_briefly(match *m, client *host)
{
    GRANTED(m, host, TAC_REQUEST_START, .value = 1);
    match_run_to_tick(m, 2);
    cr_assert(has_ground_of(tac_seat_lobby_map(host->seat), tac_seat_world(host->seat), 64, 1));
    GRANTED(m, host, TAC_REQUEST_END);
    match_run_ms(m, 200);
}

Test(lobby_map, it_is_what_is_played_and_is_new_for_each_match_unless_the_host_goes_back)
{
    match *m = match_create(load_wilds(64), (match_options){2, .rules.returns_to_lobby = true,
                                                            .has_random_seed = true});
    client *ada = join_to_look(m, "ada");
    client *bo = join_to_look(m, "bo");
    uint64_t first = hash_of_ground(bo);
    DENIED(m, bo, "only the host", TAC_REQUEST_MAP);
    DENIED(m, ada, "no earlier map", TAC_REQUEST_MAP, .value = TAC_MAP_LAST);
    DENIED(m, ada, "no such choice", TAC_REQUEST_MAP, .value = 2);
    GRANTED(m, ada, TAC_REQUEST_MAP, .value = TAC_MAP_NEW);
    uint64_t rolled = hash_of_ground(bo);
    cr_assert_neq(rolled, first);
    /* The game is loaded again for its teams, after the last look at the map. */
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 1, .value = 1);
    uint64_t seed = tac_sim_seed(tac_room_sim(m->room));
    play_briefly(m, ada);
    cr_assert(hash_of_ground(bo) != rolled && tac_seat_lobby(bo->seat)->has_last_map);

    GRANTED(m, ada, TAC_REQUEST_MAP, .value = TAC_MAP_LAST);
    cr_assert(hash_of_ground(bo) == rolled && !tac_seat_lobby(bo->seat)->has_last_map);
    cr_assert_neq(tac_sim_seed(tac_room_sim(m->room)), seed, "the last replay tells the seed");
    play_briefly(m, ada);

    GRANTED(m, ada, TAC_REQUEST_SETUP, .setup = &(tac_setup){"own", "bare"});
    cr_assert_null(tac_seat_lobby_map(bo->seat));
    DENIED(m, ada, "only one map", TAC_REQUEST_MAP);
    match_destroy(m);
}

Test(lobby_map, it_has_the_starts_and_what_is_public_and_no_client_has_its_seed)
{
    match *m = match_create(load_wilds(64), (match_options){2, .has_random_seed = true});
    client *ada = join_to_look(m, "ada");
    const tac_world *world = tac_sim_world(tac_room_sim(m->room));
    const tac_lobby_map *map = tac_seat_lobby_map(ada->seat);
    cr_assert_eq(map->mark_count, 4);
    int32_t upper = terrain(world, "Terrain.start_y", 1) < terrain(world, "Terrain.start_y", 0);
    for (int32_t i = 0; i < 2; i++) {
        cr_assert(!map->marks[i].type && map->marks[2 + i].type == tac_world_type(world, "well"));
        cr_assert_eq(map->marks[i].x, terrain(world, "Terrain.start_x", i ^ upper));
        cr_assert_eq(map->marks[i].y, terrain(world, "Terrain.start_y", i ^ upper));
    }
    cr_assert_str_eq(tac_content_bundle(m->room->match.content)->params.items[0].name, "map-seed");
    cr_assert(!tac_seat_lobby(ada->seat)->setup.param_count &&
              !tac_seat_bundle(ada->seat)->params.count);
    match_destroy(m);
}

static int32_t count_starts_shown(const char *attribute)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<scenario name='test'><map file='maps/fords.tmx' %s/></scenario>",
                     attribute);
    match *m = match_create(load_with_scenario("skirmish", tac_buffer_text(&xml)),
                            (match_options){.players = 2});
    const tac_lobby_map *map = tac_seat_lobby_map(join_to_look(m, "ada")->seat);
    int32_t count = 0;
    while (count < map->mark_count && !map->marks[count].type) count++;
    match_destroy(m);
    tac_buffer_free(&xml);
    return count;
}

Test(lobby_map, a_map_files_starts_are_secret_unless_its_scenario_says_otherwise)
{
    cr_assert_eq(count_starts_shown(""), 0);
    cr_assert_eq(count_starts_shown("public-starts='true'"), 2);
}

/* With three seats, rounding to cells makes one start's surroundings unlike the others'. */
Test(lobby_map, whoever_starts_where_the_lobby_sends_the_same_bytes)
{
    tac_buffer first = {0};
    tac_ints starts = {0};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        tac_content *wilds = load_wilds(64);
        tac_content_desc desc = tac_bundle_desc(tac_content_bundle(wilds));
        desc.natives = tac_kit();
        desc.params = &(tac_param){TAC_MAP_SEED_PARAM, "5"};
        desc.param_count = 1;
        match *m = match_create(tac_content_load(&desc, NULL), (match_options){3, .seed = seed});
        tac_content_destroy(wilds);
        tac_buffer sent = {0};
        raw_client *s = raw_client_connect(m);
        s->transcript = seed == 1 ? &first : &sent;
        raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .wants_content = true});
        match_run_ms(m, 100);
        cr_assert_eq(s->counts[TAC_MESSAGE_MAP], 1);
        cr_assert(seed == 1 ||
                  (sent.size == first.size && !memcmp(sent.data, first.data, sent.size)));
        int32_t x = terrain(tac_sim_world(tac_room_sim(m->room)), "Terrain.start_x", 0);
        bool is_new = true;
        for (int32_t i = 0; i < starts.count; i++) is_new &= starts.items[i] != x;
        if (is_new) TAC_APPEND(starts, x);
        match_destroy(m);
        tac_buffer_free(&sent);
    }
    cr_assert_eq(starts.count, 3, "seat 1 should have had each start");
    tac_buffer_free(&first);
    free(starts.items);
}

Test(lobby_map, a_large_one_is_shrunk_and_is_sent_only_when_it_changes_and_to_who_wants_it)
{
    match *m = match_create(load_wilds(520), (match_options){.players = 3});
    client *ada = join_to_look(m, "ada");
    raw_client *looks = raw_client_connect(m);
    raw_client *bot = raw_client_connect(m);
    raw_client_send(looks, &(tac_message){TAC_MESSAGE_JOIN, .wants_content = true});
    raw_client_send(bot, &(tac_message){TAC_MESSAGE_JOIN});
    match_run_ms(m, 100);
    cr_assert(
        has_ground_of(tac_seat_lobby_map(ada->seat), tac_sim_world(tac_room_sim(m->room)), 520, 2));
    GRANTED(m, ada, TAC_REQUEST_RENAME, .text = "Ada");
    GRANTED(m, ada, TAC_REQUEST_SETUP, .setup = &(tac_setup){"own"});
    cr_assert(looks->counts[TAC_MESSAGE_MAP] == 1 && !bot->counts[TAC_MESSAGE_MAP]);
    match_destroy(m);
}
