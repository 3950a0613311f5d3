/* Starting games with colliders. */
#include "harness.h"

#include <string.h>

#include "content/content.h"
#include <tactus/kit.h>

static const char game_format[] =
    "<game seat-type='player'><components>"
    "<component name='Log'><field name='count' type='int'/><field name='order' type='int'/>"
    "<field name='with' type='entity'/><field name='px' type='fixed'/>"
    "<field name='py' type='fixed'/><field name='nx' type='fixed'/><field name='ny' type='fixed'/>"
    "<field name='closing' type='fixed'/><on event='contact'><add field='count' value='1'/>"
    "<set field='order' to='Log.order * 100 + id(other)'/><set field='with' to='other'/>"
    "<set field='px' to='x'/><set field='py' to='y'/><set field='nx' to='normal_x'/>"
    "<set field='ny' to='normal_y'/><set field='closing' to='speed'/></on></component>"
    "<component name='Push' requires='Motion'><field name='x' type='fixed'/>"
    "<field name='y' type='fixed'/><field name='sets' type='bool'/>"
    "<set field='Motion.vx' to='Push.x + if(Push.sets, 0, Motion.vx)'/>"
    "<set field='Motion.vy' to='Push.y + if(Push.sets, 0, Motion.vy)'/></component></components>"
    "<types><type name='player'><component class='Team'/></type>" TYPE(
        wall, PART(Area, "") PART(
                  Collider, BOX)) "%s</types>"
                                  "<scenario name='s'>%s%s<set field='seat(1).Team.number' to='1'/>"
                                  "<set field='seat(2).Team.number' to='1'/></scenario></game>";

tac_sim *start_scene(const char *rows, const char *types, const char *scenario)
{
    tac_buffer game = {0};
    tac_buffer map = {0};
    tac_buffer_print(&game, game_format, types, rows ? "<map file='map.map'/>" : "", scenario);
    size_t width = rows ? strcspn(rows, "\n") : 0;
    if (rows)
        tac_buffer_print(&map, "type octile\nheight %zu\nwidth %zu\nmap\n%s",
                         strlen(rows) / (width + 1), width, rows);
    tac_file files[] = {{"game.xml", tac_buffer_bytes(&game)}, {"map.map", tac_buffer_bytes(&map)}};
    tac_bundle bundle = {.files = {files, rows ? 2 : 1}};
    tac_error error;
    tac_content *content = tac_content_load(
        &(tac_content_desc){.files = tac_bundle_files(&bundle), .natives = tac_kit()}, &error);
    cr_assert(content, "%s", error.message);
    tac_buffer_free(&game);
    tac_buffer_free(&map);
    return start_sim(content, 1, 3);
}

double real_of(const tac_sim *sim, tac_entity entity, const char *field)
{
    return (double)value_of(sim, entity, field) / TAC_ONE;
}

void put_value(tac_sim *sim, tac_entity entity, const char *field, int32_t value)
{
    int32_t number = tac_world_field(tac_sim_world(sim), field);
    cr_assert_geq(number, 0, "there is no field %s", field);
    tac_world_set(tac_sim_tamper(sim), entity, number, value);
}
