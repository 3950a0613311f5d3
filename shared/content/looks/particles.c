/* Reading how the particles of a stream or a burst look and move. */
#include "content/looks/reader.h"

enum { LONGEST_LIFE_SECONDS = 10, HIGHEST_RATE = 1000, FURTHEST = 32767 };

static void read_motion(tac_look_reader *reader, const tac_xml *node, tac_particles *p)
{
    p->x = tac_look_number(reader, node, "x", -TAC_DRAWING_REACH, TAC_DRAWING_REACH, 0);
    p->y = tac_look_number(reader, node, "y", -TAC_DRAWING_REACH, TAC_DRAWING_REACH, 0);
    p->radius = tac_look_number(reader, node, "radius", 0, FURTHEST, 0);
    p->life = tac_look_number(reader, node, "life", 0.01F, LONGEST_LIFE_SECONDS, 0.5F);
    p->speed = tac_look_number(reader, node, "speed", 0, FURTHEST, 2);
    p->spread = tac_look_number(reader, node, "spread", 0, 360, 360);
    p->direction = tac_look_number(reader, node, "direction", -360, 360, 0);
    p->drag = tac_look_number(reader, node, "drag", 0, 100, 0);
    p->gravity = tac_look_number(reader, node, "gravity", -FURTHEST, FURTHEST, 0);
}

int32_t tac_look_read_particles(tac_look_reader *reader, const tac_xml *node)
{
    tac_look *look = reader->look;
    if (!tac_look_has_room(reader, node, look->particles.count, TAC_MAX_LOOK_ITEMS)) return -1;
    tac_particles p = {.sheet = tac_look_sheet(reader, node)};
    if (node->element == TAC_XML_STREAM) {
        p.rate = tac_look_number(reader, node, "rate", 0, HIGHEST_RATE, 10);
        p.when = tac_look_condition(reader, node, "when");
    }
    read_motion(reader, node, &p);
    p.size = tac_look_number(reader, node, "size", 0, FURTHEST, 0.2F);
    p.end_size = tac_look_number(reader, node, "end-size", 0, FURTHEST, p.size);
    p.fill = tac_look_ink(reader, node, "fill", (tac_ink){.colour = {255, 255, 255, 255}});
    p.end_fill = tac_look_ink(reader, node, "end-fill", p.fill);
    p.fades = !tac_xml_get(node, "end-fill").text;
    if (p.sheet >= 0) p.frames = tac_look_frames(reader, node, p.sheet);
    if (!tac_xml_get(node, "sheet").text)
        tac_refuse_attributes(reader->report, node, "frames", "goes with 'sheet'");
    TAC_APPEND(look->particles, p);
    return look->particles.count - 1;
}
