/* Reading <draw>, and making a default drawing for a type that has none. */
#include <math.h>
#include <string.h>

#include "base/fixed.h"
#include "content/looks/reader.h"

enum { FURTHEST = TAC_DRAWING_REACH };

static const tac_ink outline = {.colour = {20, 22, 26, 230}};

typedef struct drawing_lists {
    TAC_ARRAY(tac_look_shape) shapes;
    TAC_ARRAY(const tac_formula *) conditions;
    const char *condition_texts[TAC_MAX_DRAWING_CONDITIONS];
    TAC_ARRAY(tac_look_bar) bars;
    TAC_ARRAY(tac_look_link) links;
    TAC_ARRAY(tac_look_detail) details;
    tac_animations animations;
    TAC_ARRAY(tac_look_caption) captions;
} drawing_lists;

/* Returns the bit for a shape's `when`, or 0 if it has none. Shapes with the same condition share a
 * bit. */
static uint32_t read_condition_bit(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    const char *text = tac_xml_get(node, "when").text;
    if (!text) return 0;
    for (int32_t i = 0; i < s->conditions.count; i++)
        if (!strcmp(s->condition_texts[i], text)) return 1U << i;
    if (!tac_look_has_room(reader, node, s->conditions.count, TAC_MAX_DRAWING_CONDITIONS)) return 0;
    s->condition_texts[s->conditions.count] = text;
    TAC_APPEND(s->conditions, tac_look_condition(reader, node, "when"));
    return 1U << (s->conditions.count - 1);
}

static bool read_points(tac_look_reader *reader, const tac_xml *node, tac_look_shape *shape)
{
    float points[2 * TAC_MAX_SHAPE_POINTS];
    int32_t count = 0;
    int32_t least = shape->kind == TAC_SHAPE_LINE ? 2 : 3;
    tac_text_map map = {tac_xml_get(node, "points")};
    bool sound = true;
    for (tac_text word = {0}; sound && tac_text_next_word(reader->arena, &map, &word);) {
        tac_fixed value = 0;
        sound = count < TAC_COUNT(points) &&
                tac_fixed_parse(word.text, strlen(word.text), &value) &&
                value >= -FURTHEST * TAC_ONE && value <= FURTHEST * TAC_ONE;
        if (sound) points[count++] = (float)value / TAC_ONE;
    }
    sound = sound && count % 2 == 0 && count >= 2 * least;
    if (!sound)
        TAC_MISTAKE(reader, map.text.spot,
                    "'points' must be %d to %d pairs such as 0.5,-1, each within %d of the middle",
                    least, TAC_MAX_SHAPE_POINTS, FURTHEST);
    shape->points = tac_arena_copy(reader->arena, points, (size_t)count, sizeof *points);
    shape->point_count = count / 2;
    return sound;
}

static tac_look_shape placed_shape(tac_look_reader *reader, const tac_xml *node)
{
    return (tac_look_shape){.x = tac_look_number(reader, node, "x", -FURTHEST, FURTHEST, 0),
                            .y = tac_look_number(reader, node, "y", -FURTHEST, FURTHEST, 0)};
}

static void read_sprite(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_shape shape = placed_shape(reader, node);
    shape.needs = read_condition_bit(reader, s, node);
    if (tac_look_read_sprite(reader, node, &shape, &s->animations) &&
        tac_look_has_room(reader, node, s->shapes.count, TAC_MAX_DRAWING_SHAPES))
        TAC_APPEND(s->shapes, shape);
}

static void read_caption(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_shape place = placed_shape(reader, node);
    tac_look_caption caption = {tac_look_phrase(reader, node, "text"), place.x, place.y};
    caption.size = tac_look_number(reader, node, "size", 0, FURTHEST, 1);
    caption.fill = tac_look_ink(reader, node, "fill", (tac_ink){.colour = {255, 255, 255, 255}});
    caption.edge = tac_look_ink(reader, node, "edge", (tac_ink){0});
    caption.when = tac_look_condition(reader, node, "when");
    if (tac_look_has_room(reader, node, s->captions.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(s->captions, caption);
}

static void read_shape(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_shape shape = placed_shape(reader, node);
    shape.fill = tac_look_ink(reader, node, "fill", (tac_ink){TAC_INK_OWNER});
    shape.edge = tac_look_ink(reader, node, "edge", outline);
    shape.needs = read_condition_bit(reader, s, node);
    shape.half_width = tac_look_number(reader, node, "width", 0, FURTHEST, 0.16F) / 2;
    shape.half_height = tac_look_number(reader, node, "height", 0, FURTHEST, 0) / 2;
    shape.round = fminf(tac_look_number(reader, node, "round", 0, FURTHEST, 0),
                        fminf(shape.half_width, shape.half_height));
    if (node->element == TAC_XML_CIRCLE)
        shape.half_width = shape.half_height = shape.round =
            tac_look_number(reader, node, "r", 0, FURTHEST, 1);
    if (node->element == TAC_XML_POLYGON) shape.kind = TAC_SHAPE_POLYGON;
    if (node->element == TAC_XML_LINE) shape.kind = TAC_SHAPE_LINE;
    if (shape.kind != TAC_SHAPE_BOX && !read_points(reader, node, &shape)) return;
    if (tac_look_has_room(reader, node, s->shapes.count, TAC_MAX_DRAWING_SHAPES))
        TAC_APPEND(s->shapes, shape);
}

static void read_bar(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_bar bar = {.label = tac_look_text(reader, node, "label", NULL)};
    bar.value = tac_look_formula(reader, node, "value");
    bar.max = tac_look_formula(reader, node, "max");
    bar.when = tac_look_condition(reader, node, "when");
    bar.fill = tac_look_ink(reader, node, "fill", (tac_ink){0});
    if (bar.value && bar.max && tac_look_has_room(reader, node, s->bars.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(s->bars, bar);
}

static void read_link(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_link link = {.always = tac_read_bool(reader->report, node, "always", false)};
    link.to = tac_look_formula(reader, node, "to");
    link.x = tac_look_formula(reader, node, "x");
    link.y = tac_look_formula(reader, node, "y");
    link.when = tac_look_condition(reader, node, "when");
    link.fill = tac_look_ink(reader, node, "fill", (tac_ink){.colour = {255, 255, 255, 110}});
    if (!tac_xml_get(node, "to").text ==
        !(tac_xml_get(node, "x").text && tac_xml_get(node, "y").text))
        TAC_MISTAKE(reader, node->spot, "<link> needs either 'to', or 'x' and 'y'");
    else if (tac_look_has_room(reader, node, s->links.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(s->links, link);
}

static void read_detail(tac_look_reader *reader, drawing_lists *s, const tac_xml *node)
{
    tac_look_detail detail = {tac_look_phrase(reader, node, "text")};
    detail.when = tac_look_condition(reader, node, "when");
    if (tac_look_has_room(reader, node, s->details.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(s->details, detail);
}

/* Returns the index of the command's argument of this name, or -1. */
static int32_t read_position(tac_look_reader *reader, int32_t command, tac_text name)
{
    const tac_signature *signature = &reader->schema->commands.items[command];
    tac_suggestion near = {.word = name.text};
    for (int32_t a = 0; a < signature->argument_count; a++) {
        if (signature->arguments[a].kind != TAC_INT) continue;
        if (!strcmp(signature->arguments[a].name, name.text)) return a;
        tac_suggestion_consider(&near, signature->arguments[a].name);
    }
    TAC_MISTAKE(reader, name.spot, "'%s' has no int argument '%s'%s", signature->name, name.text,
                tac_suggestion_phrase(&near));
    return -1;
}

static tac_look_queue read_queue(tac_look_reader *reader, const tac_xml *node)
{
    const tac_formula *list = tac_look_formula(reader, node, "list");
    tac_text command = tac_xml_get(node, "command");
    tac_look_queue queue = {-1, tac_look_formula(reader, node, "progress"), -1, -1};
    tac_text position = tac_xml_get(node, "position");
    if (command.text) queue.command = tac_look_command(reader, command);
    if (position.text && !command.text)
        TAC_MISTAKE(reader, position.spot, "'position' names an argument, so it needs 'command'");
    if (position.text && queue.command >= 0)
        queue.position = read_position(reader, queue.command, position);
    const tac_field *field =
        list && (list->expr->node == TAC_NODE_FIELD || list->expr->node == TAC_NODE_ITEM)
            ? &reader->schema->fields.items[list->expr->value]
            : NULL;
    if (field && field->max && field->kind == TAC_TYPE)
        queue.list = list->expr->value;
    else if (list)
        TAC_MISTAKE(reader, tac_xml_get(node, "list").spot, "this must be a list of types");
    return queue;
}

static float reach_of(const tac_look_shape *shapes, int32_t count)
{
    float reach = 1;
    for (const tac_look_shape *s = shapes; s && s < shapes + count; s++) {
        if (s->kind == TAC_SHAPE_BOX || s->kind == TAC_SHAPE_SPRITE)
            reach = fmaxf(reach, fmaxf(fabsf(s->x) + s->half_width, fabsf(s->y) + s->half_height));
        for (int32_t i = 0; i < 2 * s->point_count; i++)
            reach = fmaxf(reach, fabsf(s->points[i]) + s->half_width);
    }
    return reach;
}

/* If the element has any shapes or sprites, they replace all the inherited ones. The same goes for
 * bars, links, details, texts and particles. */
static void read_content(tac_look_reader *reader, const tac_xml *node, tac_drawing *d)
{
    drawing_lists s = {0};
    int32_t first_stream = reader->look->particles.count;
    TAC_EACH_CHILD(child, node) {
        switch (child->element) {
        case TAC_XML_BAR: read_bar(reader, &s, child); break;
        case TAC_XML_LINK: read_link(reader, &s, child); break;
        case TAC_XML_DETAIL: read_detail(reader, &s, child); break;
        case TAC_XML_QUEUE: d->queue = read_queue(reader, child); break;
        case TAC_XML_SPRITE: read_sprite(reader, &s, child); break;
        case TAC_XML_CAPTION: read_caption(reader, &s, child); break;
        case TAC_XML_STREAM: tac_look_read_particles(reader, child); break;
        default: read_shape(reader, &s, child);
        }
    }
    if (reader->look->particles.count > first_stream) {
        d->first_stream = first_stream;
        d->stream_count = reader->look->particles.count - first_stream;
    }
#define TAKE(list, length)                                                                         \
    if (s.list.count) {                                                                            \
        d->list = TAC_ARENA_KEEP(reader->arena, s.list);                                           \
        d->length = s.list.count;                                                                  \
    }                                                                                              \
    free(s.list.items)
    if (s.shapes.count) d->condition_count = d->animation_count = 0;
    if (!s.shapes.count) s.conditions.count = s.animations.count = 0;
    TAKE(shapes, shape_count);
    TAKE(conditions, condition_count);
    TAKE(bars, bar_count);
    TAKE(links, link_count);
    TAKE(details, detail_count);
    TAKE(animations, animation_count);
    TAKE(captions, caption_count);
    d->reach = reach_of(d->shapes, d->shape_count);
}

static void read_drawing(tac_look_reader *reader, const tac_xml *node, tac_drawing *d)
{
    d->label = tac_look_text(reader, node, "label", d->label);
    d->about = tac_look_text(reader, node, "about", d->about);
    d->size = tac_look_number(reader, node, "size", 0, 16384, d->size);
    d->layer = (int32_t)tac_look_number(reader, node, "layer", -9, 9, (float)d->layer);
    d->turns = tac_read_bool(reader->report, node, "turns", d->turns);
    d->selectable = tac_read_bool(reader->report, node, "selectable", d->selectable);
    d->sorts_by_y = tac_read_bool(reader->report, node, "y-sort", d->sorts_by_y);
    if (tac_xml_get(node, "faces").text) d->faces = tac_look_formula(reader, node, "faces");
    if (tac_xml_get(node, "faint").text) d->faint = tac_look_formula(reader, node, "faint");
    if (tac_xml_get(node, "range").text) d->range = tac_look_formula(reader, node, "range");
    read_content(reader, node, d);
}

const tac_drawing *tac_look_read_picture(tac_look_reader *reader, const tac_xml *node)
{
    tac_drawing picture = {"", "", .size = 1, .queue.list = -1};
    read_content(reader, node, &picture);
    return tac_arena_copy(reader->arena, &picture, 1, sizeof picture);
}

static int32_t field_of_type(const tac_schema *schema, int32_t type, const char *component,
                             const char *field)
{
    int32_t c = tac_schema_component(schema, component);
    return c >= 0 && tac_type_part(&schema->types.items[type], c)
               ? tac_schema_field(schema, c, field)
               : -1;
}

/* Default drawings tell types apart by their number of corners and the colour of their middle. */
static void add_default_shapes(tac_look_reader *reader, int32_t type, tac_drawing *d)
{
    static const tac_colour tints[] = {
        {240, 228, 66, 255}, {245, 245, 240, 255}, {204, 121, 167, 255}, {86, 180, 233, 255},
        {230, 159, 0, 255},  {0, 158, 115, 255},   {60, 64, 72, 255}};
    int32_t corners = 3 + type % 4;
    float *points = TAC_ARENA_NEW(reader->arena, float, 2 * corners);
    for (int32_t i = 0; i < 2 * corners; i += 2) {
        points[i] = 1.15F * cosf(3.14159265F * (float)i / (float)corners);
        points[i + 1] = 1.15F * sinf(3.14159265F * (float)i / (float)corners);
    }
    tac_look_shape shapes[] = {
        {TAC_SHAPE_POLYGON, .points = points, .point_count = corners, {TAC_INK_OWNER}, outline},
        {TAC_SHAPE_BOX, 0, 0, 0.36F, 0.36F, 0.36F, .fill.colour = tints[type % TAC_COUNT(tints)]}};
    if (d->size == 0)
        shapes[0] = (tac_look_shape){TAC_SHAPE_BOX, 0, 0, 1, 1, 0.1F, .fill = {TAC_INK_OWNER_DARK},
                                     outline};
    d->shapes = tac_arena_copy(reader->arena, shapes, 2, sizeof *shapes);
    d->shape_count = 2;
    d->reach = reach_of(d->shapes, d->shape_count);
}

/* Any field called hp or health gets a bar, which is full at the type's starting value. */
static void add_default_bar(tac_look_reader *reader, int32_t type, tac_drawing *d)
{
    const tac_type *t = &reader->schema->types.items[type];
    for (int32_t c = 0; c < t->column_count && !d->bar_count; c++) {
        int32_t number = t->columns[c].field;
        const tac_field *field = number < 0 ? NULL : &reader->schema->fields.items[number];
        if (!field || field->max || field->kind != TAC_INT) continue;
        int32_t full = tac_type_constant(reader->schema, type, number);
        if (full <= 0 || (strcmp(field->name, "hp") != 0 && strcmp(field->name, "health") != 0))
            continue;
        tac_look_bar bar = {tac_look_own_field(reader, number),
                            tac_look_constant(reader, TAC_INT, full)};
        d->bars = tac_arena_copy(reader->arena, &bar, 1, sizeof bar);
        d->bar_count = 1;
    }
}

/* Fills in what no <draw> has given. A negative size means that none was given. */
static void add_defaults(tac_look_reader *reader, int32_t type, tac_drawing *d, bool declared)
{
    const tac_schema *schema = reader->schema;
    int32_t radius = field_of_type(schema, type, "Travel", "radius");
    int32_t range = field_of_type(schema, type, "Sensor", "range");
    if (d->size < 0 && field_of_type(schema, type, "Area", "width") >= 0) d->size = 0;
    if (d->size < 0)
        d->size = fmaxf(radius >= 0  ? (float)tac_type_constant(schema, type, radius) / TAC_ONE
                        : range >= 0 ? (float)tac_type_constant(schema, type, range) / TAC_ONE / 20
                                     : 0.4F,
                        0.01F);
    if (declared) return;
    d->turns = field_of_type(schema, type, "Motion", "vx") >= 0;
    d->layer = d->turns ? 1 : d->size == 0 ? -1 : 0;
    add_default_shapes(reader, type, d);
    add_default_bar(reader, type, d);
}

static void inherit(tac_look_reader *reader, const tac_xml *const *nodes, bool *done,
                    bool *declared, int32_t type, int depth)
{
    tac_drawing *drawings = reader->look->drawings;
    int32_t parent =
        depth > TAC_MAX_NESTING ? 0 : reader->resolver->model->types.items[type].parent;
    if (done[type]) return;
    done[type] = true;
    if (parent) inherit(reader, nodes, done, declared, parent, depth + 1);
    drawings[type] =
        declared[parent]
            ? drawings[parent]
            : (tac_drawing){.size = -1, .reach = 1, .selectable = true, .queue.list = -1};
    drawings[type].label = tac_look_words(reader, reader->schema->types.items[type].name);
    drawings[type].about = "";
    declared[type] = declared[parent] || nodes[type];
    if (nodes[type]) read_drawing(reader, nodes[type], &drawings[type]);
}

void tac_look_read_drawings(tac_look_reader *reader)
{
    int32_t count = reader->schema->types.count;
    const tac_xml **nodes = TAC_ARENA_NEW(reader->arena, const tac_xml *, count);
    bool *done = TAC_ARENA_NEW(reader->arena, bool, count);
    bool *declared = TAC_ARENA_NEW(reader->arena, bool, count);
    reader->look->drawings = TAC_ARENA_NEW(reader->arena, tac_drawing, count);
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element != TAC_XML_DRAW) continue;
            int32_t type = tac_resolve_type(reader->resolver, tac_xml_get(node, "type"));
            if (type > 0 && nodes[type] && nodes[type]->spot.source == node->spot.source)
                TAC_MISTAKE(reader, node->spot, "this type is drawn on line %d already",
                            tac_source_span_line(nodes[type]->spot));
            if (type > 0) nodes[type] = node;
        }
    }
    /* A type may inherit a drawing, so `it` is the type of self and not a constant. */
    reader->names.it = tac_make_leaf(reader->resolver, TAC_NODE_TYPE, TAC_TYPE, 0);
    reader->in_drawing = true;
    for (int32_t t = 0; t < count; t++) inherit(reader, nodes, done, declared, t, 0);
    reader->in_drawing = false;
    reader->names.it = NULL;
    for (int32_t t = 0; t < count; t++)
        add_defaults(reader, t, &reader->look->drawings[t], declared[t]);
}
