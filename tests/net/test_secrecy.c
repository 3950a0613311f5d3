/* Secrecy as a property. Two matches that differ only in what seat 1 may not know must give it
 * equal views, and equal messages from a real room. So must they a spectator and a monitor. */
#include "match.h"
#include "world/delta.h"
#include <tactus/kit.h>
#include <tactus/view.h>

enum { GAMES = 12, TICKS = 60 };

/* One of a pair of games. Whatever seat 1 may know is drawn from `open`, which the pair shares.
 * The rest is drawn from `secret`. */
typedef struct twin {
    tac_rng open, secret;
    bool fog;
    tac_buffer xml, map, add_on;
} twin;

static int32_t open_draw(twin *t, int32_t low, int32_t high)
{
    return tac_rng_between(&t->open, low, high);
}
static int32_t secret_draw(twin *t, int32_t low, int32_t high)
{
    return tac_rng_between(&t->secret, low, high);
}

/* Random numbers come from the match's seed, which is a secret, so they are drawn only for what
 * seat 1 does not own. A lurker is hidden by fog, and has no public fields. */
static void write_rules(twin *t)
{
    const char *seen = t->fog ? "<component class='Seen'/>" : "";
    tac_buffer_print(
        &t->xml,
        "<game name='twins' seat-type='player'><events>"
        "<event name='whisper' presentation='true'><arg name='word' type='int'/></event>"
        "<event name='shot' presentation='true'/></events><components>"
        "<component name='Card'><field name='face' type='int'/>"
        "<field name='rank' type='int' send='owner'/><field name='plan' type='int' send='none'/>"
        "<field name='pile' type='int' max='3' send='owner'/>"
        "<field name='sign' type='int' send='team'/><field name='signs' type='int' max='2' "
        "send='team'/>"
        "<set field='sign' to='if(owner = 1, tick, random(0, 1000))'/>"
        "<push field='signs' value='Card.sign' when='length(Card.signs) < 2'/>"
        "<set field='face' to='tick / 3'/><set field='plan' to='random(0, 1000)'/>"
        "<set field='rank' to='if(owner = 1, tick, random(0, 1000))'/>"
        "<push field='pile' value='Card.rank' when='length(Card.pile) < 3'/>"
        "<emit event='whisper' to='seat' when='if(owner = 1, tick %% 4 = 0, chance(0.3))'>"
        "<word value='Card.rank'/></emit></component>"
        "<component name='Walk' requires='Position'>"
        "<set field='Position.x' to='(Position.x + 1) %% 24'/>"
        "<become type='ghost' when='tick = 20 and self.type = walker and Position.y > 2'/>"
        "</component>"
        "<component name='Lurk' requires='Position'>"
        "<set field='Position.x' to='random(100.0, 200.0)'/>"
        "<emit event='shot' when='chance(0.02)'/><remove when='chance(0.03)'/></component>"
        "<component name='Snipe' requires='Position'>"
        "<emit event='shot' to='seat(1)' when='tick %% 7 = 0'/><remove when='tick = 49'/>"
        "</component></components><types>"
        "<type name='player'><component class='Team'/>%s</type>"
        "<type name='card'><component class='Card'/></type>"
        "<type name='walker'><component class='Walk'/><component class='Card'/>%s</type>"
        "<type name='ghost' extends='walker'/>"
        "<type name='scout'><component class='Position'/>%s</type>"
        "<type name='sniper'><component class='Snipe'/>%s</type>"
        "<type name='lurker'><component class='Lurk'/>%s</type></types><commands>"
        "<command name='pick'><arg name='it' type='entity' has='Card'/></command>"
        "<command name='scheme'><arg name='n' type='int'/>"
        "<each name='c' in='card' where='c.owner = owner'><set field='c.Card.pile[0]' to='n'/>"
        "</each></command></commands>",
        t->fog ? "<component class='LastSeen'/>" : "", seen,
        t->fog ? "<component class='Vision'/>" : "", seen, seen);
}

static void write_spawn(twin *t, const char *type, int32_t owner, int32_t count, int32_t y,
                        const char *more)
{
    tac_buffer_print(&t->xml,
                     "<spawn type='%s' owner='%d' count='%d' %s><component class='Position'>"
                     "<x value='index'/><y value='%d'/></component></spawn>",
                     type, owner, count, more, y);
}

/* Ids are public, so both games spawn as many entities before the last that seat 1 may see. */
static void write_hidden_army(twin *t, bool has_boss)
{
    static const char *const types[] = {"walker", "ghost", "lurker"};
    for (int32_t i = open_draw(t, 2, 30); i; i--) {
        const char *type = types[secret_draw(t, 0, 2)];
        write_spawn(t, type, 2, 1, secret_draw(t, 100, 200),
                    has_boss && i == 1 ? "name='boss'" : "");
    }
}

static void write_scenario(twin *t)
{
    tac_buffer_print(&t->xml, "<!-- The code is %d. --><scenario name='s'><map file='m.tmx'/>",
                     secret_draw(t, 0, 100000));
    for (int32_t group = open_draw(t, 2, 4); group; group--) {
        if (t->fog) write_hidden_army(t, group == 1);
        int32_t owner = open_draw(t, 0, 2);
        int32_t count = open_draw(t, 1, 20);
        write_spawn(t, "walker", owner, count, open_draw(t, 0, 5), "");
    }
    write_spawn(t, "scout", 1, 1, 0, "");
    write_spawn(t, "sniper", 2, 1, t->fog ? secret_draw(t, 100, 200) : 50, "");
    if (t->fog) write_spawn(t, "lurker", 2, secret_draw(t, 0, 1) * 300, 150, "");
    int32_t rank = secret_draw(t, 0, 100000);
    int32_t tick = secret_draw(t, 1, TICKS);
    tac_buffer_print(&t->xml,
                     "<each name='c' in='Card' where='c.owner = 2'>"
                     "<push field='c.Card.pile' value='%d'/></each>"
                     "<trigger at='%d'><emit event='whisper' to='seat(2)'/></trigger>"
                     "</scenario></game>",
                     rank, tick);
    tac_buffer_print(&t->add_on, "<scenario name='next'><spawn type='card' count='%d'/></scenario>",
                     secret_draw(t, 1, 100000));
}

static void write_map(twin *t)
{
    int32_t x = secret_draw(t, 0, 63);
    int32_t treasure = secret_draw(t, 0, 100000);
    tac_buffer_print(
        &t->map,
        "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>"
        "<objectgroup><object id='1' type='start' x='8' y='8'/>"
        "<object id='2' type='start' x='%d' y='40'/>"
        "<object id='3' type='card' x='1' y='1'><properties><property name='owner' value='1'/>"
        "</properties></object><object id='4' type='card' x='1' y='1'><properties>"
        "<property name='owner' value='2'/><property name='rank' value='%d'/></properties></object>"
        "</objectgroup></map>",
        x, treasure);
}

static tac_content *load_twin(uint64_t game, uint64_t variant)
{
    twin t = {{game}, {1000 * game + variant}, game % 2};
    write_rules(&t);
    write_scenario(&t);
    write_map(&t);
    tac_file files[] = {{"game.xml", tac_buffer_bytes(&t.xml)},
                        {"m.tmx", tac_buffer_bytes(&t.map)},
                        {"+1/mod.xml", tac_buffer_bytes(&t.add_on)}};
    tac_error error;
    tac_content *content =
        tac_bundle_load(&(tac_bundle){.files = {files, TAC_COUNT(files)}}, tac_kit(), &error);
    cr_assert(content, "%s", error.message);
    tac_buffer_free(&t.xml);
    tac_buffer_free(&t.map);
    tac_buffer_free(&t.add_on);
    return content;
}

/* Seat 2's army is out of sight, and comes before seat 1's in every table that they share. */
static tac_content *load_skirmish_twin(uint64_t game, uint64_t variant)
{
    static const char *const types[] = {"spearman", "archer", "cavalry", "worker", "house"};
    twin t = {{game}, {1000 * game + variant}};
    tac_buffer_print(&t.xml, "<scenario name='test'><map file='maps/fords.tmx'/>");
    for (int32_t i = 0; i < 30; i++)
        tac_buffer_print(&t.xml,
                         "<spawn type='%s' owner='2'><component class='Position'>"
                         "<x value='random(70.0, 100.0)'/><y value='random(90.0, 100.0)'/>"
                         "</component></spawn>",
                         types[secret_draw(&t, 0, 4)]);
    for (int32_t i = 0; i < 16; i++)
        tac_buffer_print(&t.xml,
                         "<spawn type='%s' owner='%d'><component class='Position'>"
                         "<x value='%d'/><y value='%d'/></component></spawn>",
                         i / 2 % 2 ? "cavalry" : "spearman", 1 + i % 2, 30 + i / 2,
                         30 + 2 * (i % 2));
    tac_buffer_print(&t.xml, "<set field='seat(2).Stock.gold' to='%d'/></scenario>",
                     secret_draw(&t, 0, 1000));
    tac_content *content = load_with_scenario("skirmish", tac_buffer_text(&t.xml));
    tac_buffer_free(&t.xml);
    return content;
}

/* --- Playing one of the pair. */

enum { VIEWS, PLAYER, SPECTATOR, MONITOR, RIVAL, RECORD_COUNT };

static raw_client *connect_as(match *m, tac_role role, tac_buffer *transcript)
{
    raw_client *s = raw_client_connect(m);
    s->transcript = transcript;
    s->loads = true;
    raw_client_send(s,
                    &(tac_message){TAC_MESSAGE_JOIN, .role = (int32_t)role, .wants_content = true});
    if (role != TAC_ROLE_MONITOR)
        raw_client_send(s,
                        &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    match_run_ms(m, 6 + HANDSHAKE_MS);
    return s;
}

static void give(const match *m, raw_client *s, const char *name, int32_t argument)
{
    tac_command command = {tac_command_kind(m->world, name), .argument_count = 1,
                           .arguments = {argument}};
    if (command.kind < 0) return;
    raw_client_send(s, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = m->world->tick + 1,
                                      .tick = m->world->tick, .command = command});
}

/* Seat 1 also tries what a curious player could: it names one id after another in a command, asks
 * for a repair, and asks for the replay. */
static void play_twin(tac_content *content, uint64_t seed, tac_buffer records[RECORD_COUNT])
{
    match *m = match_create(content, (match_options){2, .recorded = true, .seed = seed});
    raw_client *player = connect_as(m, TAC_ROLE_PLAYER, &records[PLAYER]);
    connect_as(m, TAC_ROLE_SPECTATOR, &records[SPECTATOR]);
    connect_as(m, TAC_ROLE_MONITOR, &records[MONITOR]);
    raw_client *rival = connect_as(m, TAC_ROLE_PLAYER, &records[RIVAL]);
    tac_view *view = tac_view_create(m->world, 1);
    for (int32_t tick = 1; tick <= TICKS; tick++) {
        match_run_to_tick(m, tick);
        tac_snapshot_write(tac_view_update(view, m->world), TAC_FILTER_ALL, &records[VIEWS]);
        give(m, player, "pick", 2 * tick);
        if (seed % 2) give(m, rival, "scheme", tick);
        /* As real clients do, since the lobby shows who has fallen silent. */
        raw_client_send(rival, &(tac_message){TAC_MESSAGE_HEARTBEAT});
        if (seed % 2 && tick % 25 == 0)
            raw_client_send(
                rival, &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_MARK, .x = tick});
        if (tick != TICKS / 2) continue;
        raw_client_send(player, &(tac_message){TAC_MESSAGE_FETCH});
        raw_client_send(player, &(tac_message){TAC_MESSAGE_DESYNC, .tick = tick,
                                               .round = player->latest[TAC_MESSAGE_MATCH].round});
    }
    cr_assert_eq(player->counts[TAC_MESSAGE_KEYFRAME], 2);
    cr_assert_geq(player->counts[TAC_MESSAGE_DELTA], TICKS - 3);
    tac_view_destroy(view);
    match_destroy(m);
}

static void check_twins(tac_content *(*load)(uint64_t game, uint64_t variant), uint64_t game)
{
    static const char *const names[] = {"the view", "the player", "the spectator", "the monitor"};
    tac_buffer records[2][RECORD_COUNT] = {0};
    for (uint64_t variant = 0; variant < 2; variant++)
        play_twin(load(game, variant), 1 + variant, records[variant]);
    for (int32_t r = 0; r < RECORD_COUNT; r++) {
        tac_buffer *a = &records[0][r];
        tac_buffer *b = &records[1][r];
        bool equal = a->size == b->size && !memcmp(a->data, b->data, a->size);
        cr_assert_gt(a->size, 100);
        if (r == RIVAL)
            cr_expect(!equal, "game %d: the matches do not differ", (int)game);
        else
            cr_expect(equal, "game %d: %s can tell the matches apart", (int)game, names[r]);
        tac_buffer_free(a);
        tac_buffer_free(b);
    }
}

Test(secrecy, random_games_without_fog_keep_their_secrets)
{
    for (uint64_t game = 0; game < GAMES; game += 2) check_twins(load_twin, game);
}

Test(secrecy, random_games_with_fog_keep_their_secrets)
{
    for (uint64_t game = 1; game < GAMES; game += 2) check_twins(load_twin, game);
}

Test(secrecy, skirmish_keeps_its_secrets) { check_twins(load_skirmish_twin, 1); }
