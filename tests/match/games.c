/* Games and replays for the tests of the public API. */
#include "games.h"

#include "cli/match.h"
#include <tactus/script.h>

static const char pond[] =
    "<game name='pond' tick-rate='10' seat-type='player'>"
    "<param name='frogs' type='int' default='2' min='0' max='9' about='How many there are.'/>"
    "<enum name='Mood' values='calm cross'/>"
    "<events>"
    "  <event name='splash' presentation='true'><arg name='size' type='fixed'/></event>"
    "  <event name='ripple'><arg name='mood' type='Mood'/></event>"
    "</events>"
    "<components>"
    "  <component name='Purse'>"
    "    <field name='gold' type='int' default='10' send='owner'/>"
    "    <field name='ledger' type='int' max='3'/>"
    "    <field name='seed' type='int' default='7' send='none'/>"
    "  </component>"
    "  <component name='Frog'>"
    "    <field name='mood' type='Mood'/><field name='size' type='fixed' default='1.5'/>"
    "    <field name='call' type='text' shared='true' default='say \"croak\"'/>"
    "    <field name='luck' type='int'/><set field='luck' to='random(0, 1000)'/>"
    "    <on event='ripple'><set field='Frog.mood' to='mood'/></on>"
    "  </component>"
    "</components>"
    "<types>"
    "  <type name='player'><component class='Purse'/></type>"
    "  <type name='frog'><component class='Position'/><component class='Frog'/></type>"
    "</types>"
    "<commands>"
    "  <command name='pay'><arg name='amount' type='int' min='1' max='100'/>"
    "    <require test='Purse.gold >= amount' reason='not enough gold'/>"
    "    <add field='Purse.gold' value='-amount'/><push field='Purse.ledger' value='amount'/>"
    "  </command>"
    "  <command name='jump'><units has='Frog' max='4'/>"
    "    <arg name='size' type='fixed'/><arg name='mood' type='Mood'/>"
    "    <arg name='onto' type='entity' has='Frog' own='true' optional='true'/>"
    "    <emit event='splash'><size value='size'/></emit>"
    "    <emit event='ripple'><mood value='mood'/></emit>"
    "  </command>"
    "  <command name='hatch'><spawn type='frog' owner='owner'/></command>"
    "  <command name='leave-pond'><units has='Frog'/><remove/></command>"
    "</commands>"
    "<scenario name='day' min-seats='1' max-seats='3'>"
    "  <spawn type='frog' name='kermit' owner='1'/><spawn type='frog' count='$frogs' owner='2'/>"
    "</scenario>"
    "<scenario name='night'><param name='dark' type='Mood' default='cross'/></scenario>"
    "</game>";

tac_content *load_pond(bool sandbox)
{
    tac_bundle *bundle =
        tac_bundle_create(&(tac_file){"game.xml", {(const uint8_t *)pond, sizeof pond - 1}}, 1);
    tac_content_desc desc = tac_bundle_desc(bundle);
    desc.natives = tac_kit();
    desc.params = &(tac_param){"sandbox", "true"};
    desc.param_count = sandbox;
    tac_error error;
    tac_content *content = tac_content_load(&desc, &error);
    cr_assert(content, "%s", error.message);
    tac_bundle_destroy(bundle);
    return content;
}

tac_content *load_game(const char *name, const char *scenario)
{
    tac_error error;
    tac_content *content = tac_game_load(name, (tac_content_desc){.scenario = scenario}, &error);
    cr_assert(content, "%s", error.message);
    return content;
}

tac_match *start_match(const tac_content *content, uint64_t seed, int32_t seats)
{
    tac_error error;
    tac_match *match = tac_match_create(&(tac_sim_desc){content, seed, seats}, &error);
    cr_assert(match, "%s", error.message);
    return match;
}

void step_with(tac_match *match, int32_t seat, const char *text)
{
    tac_commands *commands = tac_commands_create();
    tac_error error;
    cr_assert(tac_commands_parse(commands, tac_match_world(match), seat,
                                 (tac_bytes){(const uint8_t *)text, strlen(text)}, &error),
              "%s", error.message);
    for (int32_t i = 0; i < tac_commands_count(commands); i++)
        tac_match_give(match, tac_commands_at(commands, i));
    tac_commands_destroy(commands);
    step_to(match, tac_world_tick(tac_match_world(match)) + 1);
}

void step_to(tac_match *match, int32_t tick)
{
    tac_error error;
    while (tac_world_tick(tac_match_world(match)) < tick)
        if (!tac_match_step(match, &error)) cr_assert_fail("%s", error.message);
}

int32_t read_field(const tac_world *world, tac_entity entity, const char *field)
{
    cr_assert_geq(tac_world_field(world, field), 0, "%s", field);
    return tac_world_get(world, entity, tac_world_field(world, field));
}

static bool append(void *buffer, tac_bytes bytes, tac_error *error)
{
    (void)error;
    tac_buffer_append(buffer, bytes.data, bytes.size);
    return true;
}

static uint64_t size_of(void *buffer) { return ((tac_buffer *)buffer)->size; }

static bool read_at(void *buffer, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    memcpy(out, ((tac_buffer *)buffer)->data + offset, size);
    return true;
}

tac_sink sink_into(tac_buffer *bytes) { return (tac_sink){bytes, append}; }

tac_replay *open_bytes(tac_buffer *bytes)
{
    tac_error error;
    tac_replay *replay = tac_replay_open((tac_storage){bytes, size_of, read_at}, &error);
    cr_assert(replay, "%s", error.message);
    return replay;
}
