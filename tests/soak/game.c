/* The simulator's game. Each seat has a clerk, and its main command, `enter N`, has a result that
 * depends on order, spawns something short-lived, and is refused for each seventh N. Motes change
 * on every tick, and under fog they drift in and out of the clerks' sight. `muster` does nothing,
 * and is there to be large. So is ballast: an unused attribute and some rocks, both full of random
 * numbers. If it has inputs, a clerk walks and shoots, and that is predicted. If it waits, it does
 * so a few ticks after any clerk's book has changed, and the computer gives `nudge`.
 */
#include "content/content.h"
#include "soak.h"
#include <tactus/kit.h>

enum { TEXT_BYTES = 800000, ROCKS = 10000, ROCK_FIELDS = 16, SPARKS = 300 };

static const char rules[] =
    "<events><event name='receipt' presentation='true'/></events><components>"
    "<component name='Book'>"
    "  <field name='sum' type='int'/><field name='secret' type='int' send='owner'/>"
    "  <field name='hidden' type='int' send='none'/>"
    "  <set field='secret' to='Book.sum + owner'/><set field='hidden' to='Book.hidden + 1'/>"
    "</component>"
    "<component name='Life'>"
    "  <field name='age' type='int'/><field name='trail' type='int' max='24'/>"
    "  <set field='age' to='Life.age + 1'/><push field='trail' value='tick'/>"
    "  <remove entity='self' when='Life.age > 20'/>"
    "</component>"
    "<component name='Noise'>"
    "  <field name='value' type='int'/><set field='value' to='random(0, 30000)'/>"
    "</component></components><commands>"
    "<command name='enter' bot-weight='0'><units has='Book' max='1'/>"
    "  <arg name='n' type='int' min='0' max='10000000'/>"
    "  <require test='n % 7 != 0' reason='that is a multiple of 7'/>"
    "  <set field='Book.sum' to='Book.sum * 31 + n'/><spawn type='mayfly'/>"
    "  <emit event='receipt' to='seat'/></command>"
    "<command name='muster' bot-weight='0'><units has='Book' max='16384'/></command></commands>";

static const char clear_types[] =
    "<types><type name='player'/><type name='clerk'><component class='Book'/></type>"
    "<type name='mayfly'><component class='Life'/></type>"
    "<type name='mote'><component class='Noise'/></type></types>";

static const char fogged_types[] =
    "<components><component name='Drift' requires='Position'>"
    "  <set field='Position.x' to='random(-20.0, 20.0)' when='chance(0.05)'/>"
    "</component></components><types>"
    "<type name='player'><component class='Team'/><component class='LastSeen'/></type>"
    "<type name='clerk'><component class='Book'/><component class='Vision'/>"
    "  <component class='Drift'/></type>"
    "<type name='mayfly'><component class='Life'/><component class='Seen'/></type>"
    "<type name='mote'><component class='Noise'/><component class='Drift'/>"
    "  <component class='Seen'><remembered value='true'/></component></type></types>";

static const char inputs[] =
    "<inputs><axis name='move'/><button name='fire'/></inputs>"
    "<events><event name='shot' presentation='true'/></events><components>"
    "<component name='Legs' predict='true'><field name='x' type='fixed'/>"
    "  <set field='x' to='clamp(Legs.x + seat.Input.move, -100, 100)'/>"
    "  <emit event='shot' when='seat.Input.fire_pressed'/></component></components>"
    "<types><type name='clerk' extend='true'><component class='Legs'/></type></types>";

static const char turns[] =
    "<components><component name='Turn'>"
    "  <field name='busy_until' type='int'/><field name='total' type='int'/>"
    "  <let name='now' value='sum(c in Book, c.Book.sum % 1000)'/>"
    "  <set field='busy_until' to='tick + abs(now) % 8' when='now != Turn.total'/>"
    "  <set field='total' to='now'/></component></components>"
    "<world><component class='Turn'/></world><commands><command name='nudge'/></commands>";

/* Every two seconds, a mirror's frame has over a kilobyte. */
static const char bursts[] =
    "<components><component name='Flash'><field name='value' type='int'/>"
    "  <set field='value' to='random(0, 2000000000)' when='tick % 120 = 60'/></component>"
    "</components><types><type name='spark'><component class='Flash'/></type></types>";

static void print_ballast(tac_buffer *xml, uint64_t seed)
{
    tac_rng rng = {seed};
    tac_buffer_print(xml, "<components xmlns:ballast='");
    uint8_t *text = tac_buffer_reserve(xml, TEXT_BYTES);
    for (int32_t i = 0; i < TEXT_BYTES; i++) text[i] = (uint8_t)('?' + tac_rng_next(&rng) % 64);
    xml->size += TEXT_BYTES;
    tac_buffer_print(xml, "'><component name='Weight'>");
    for (int32_t i = 0; i < ROCK_FIELDS; i++)
        tac_buffer_print(xml, "<field name='f%d' type='int'/>", i);
    tac_buffer_print(xml, "</component></components>"
                          "<types><type name='rock'><component class='Weight'/></type></types>");
}

static void print_rocks(tac_buffer *xml)
{
    tac_buffer_print(xml, "<spawn type='rock' count='%d'><component class='Weight'>", ROCKS);
    for (int32_t i = 0; i < ROCK_FIELDS; i++)
        tac_buffer_print(xml, "<f%d value='random(0, 2000000000)'/>", i);
    tac_buffer_print(xml, "</component></spawn>");
}

tac_content *load_game(void *context, const tac_setup *setup, tac_error *error)
{
    const soak *s = context;
    (void)setup;
    if (s->game) return tac_game_open(s->game, s->game_options, NULL, NULL, error);
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<game name='soak' tick-rate='%d' seat-type='player'%s%s>",
                     s->is_action ? ACTION_TICK_RATE : 1000 / TICK_MS,
                     s->predicts_all ? " predicts='all'" : "",
                     s->waits ? " waits='tick >= world.Turn.busy_until'" : "");
    tac_buffer_print(&xml, "%s%s%s", rules, s->fogged ? fogged_types : clear_types,
                     s->has_inputs ? inputs : "");
    if (s->waits) tac_buffer_print(&xml, "%s", turns);
    if (s->is_action) tac_buffer_print(&xml, "%s", bursts);
    if (s->has_ballast) print_ballast(&xml, s->seed);
    tac_buffer_print(&xml,
                     "<scenario name='main'><spawn type='clerk' per-seat='true'/>"
                     "<spawn type='mote' count='%d'/>",
                     s->motes);
    if (s->is_action) tac_buffer_print(&xml, "<spawn type='spark' count='%d'/>", SPARKS);
    if (s->has_ballast) print_rocks(&xml);
    tac_buffer_print(&xml, "</scenario></game>");
    tac_file file = {"game.xml", tac_buffer_bytes(&xml)};
    tac_content *content = tac_bundle_load(&(tac_bundle){.files = {&file, 1}}, tac_kit(), error);
    tac_buffer_free(&xml);
    return content;
}
