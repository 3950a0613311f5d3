/* Reading a look's parts into structs. */
#include "scene/look.h"

/* Each reader below names its arguments `look` and `part`, for these. */
#define NUMBER(name) ((float)tac_look_get_number(look->source, part, name))
#define INTEGER(name) ((int32_t)tac_look_get_number(look->source, part, name))
#define TEXT(name) tac_look_get_text(look->source, part, name)
#define FORMULA(name) tac_look_get_formula(look->source, part, name)
#define TYPES(name) tac_look_get_types(look->source, part, name)
#define INK_OF(name) ink_of(tac_look_get_number(look->source, part, name))

static look_ink ink_of(double number)
{
    if (number < 0) return (look_ink){(tac_ink_kind)-number};
    return (look_ink){TAC_INK_FIXED, colour_of_bits((uint32_t)number)};
}

/* Reads the children of `part` that are of one kind into a new array, and counts them. */
#define READ_ALL(array, count, kind, read)                                                         \
    ((array) = read_all(look, part, kind, &(count), sizeof *(array), read))

static void *read_all(game_look *look, int32_t parent, const char *kind, int32_t *count,
                      size_t size, void (*read)(game_look *, int32_t, void *))
{
    while (tac_look_part(look->source, parent, kind, *count)) ++*count;
    char *items = tac_arena_allocate(&look->arena, (size_t)*count, size);
    for (int32_t i = 0; i < *count; i++)
        read(look, tac_look_part(look->source, parent, kind, i), items + (size_t)i * size);
    return items;
}

static void read_shape(game_look *look, int32_t part, void *out)
{
    int32_t condition = INTEGER("condition");
    *(look_shape *)out = (look_shape){(tac_shape_kind)INTEGER("kind"),
                                      NUMBER("x"),
                                      NUMBER("y"),
                                      NUMBER("half-width"),
                                      NUMBER("half-height"),
                                      NUMBER("round"),
                                      tac_look_get_points(look->source, part),
                                      INTEGER("points"),
                                      INK_OF("fill"),
                                      INK_OF("edge"),
                                      condition < 0 ? 0 : 1U << condition};
}

static void read_condition(game_look *look, int32_t part, void *out)
{
    *(const tac_formula **)out = FORMULA("when");
}

static void read_bar(game_look *look, int32_t part, void *out)
{
    *(look_bar *)out = (look_bar){FORMULA("value"), FORMULA("max"), FORMULA("when"), TEXT("label"),
                                  INK_OF("fill")};
}

static void read_link(game_look *look, int32_t part, void *out)
{
    *(look_link *)out = (look_link){FORMULA("to"),   FORMULA("x"),   FORMULA("y"),
                                    FORMULA("when"), INK_OF("fill"), INTEGER("always")};
}

static void read_detail(game_look *look, int32_t part, void *out)
{
    *(look_detail *)out = (look_detail){part, FORMULA("when")};
}

static void read_action(game_look *look, int32_t part, void *out)
{
    *(look_action *)out = (look_action){part,
                                        INTEGER("command"),
                                        INTEGER("icon"),
                                        INTEGER("type"),
                                        INTEGER("target"),
                                        TEXT("label"),
                                        TYPES("for"),
                                        TYPES("on"),
                                        FORMULA("when"),
                                        FORMULA("enabled"),
                                        (tac_placing)INTEGER("ground"),
                                        (char)INTEGER("key"),
                                        INTEGER("menu"),
                                        INTEGER("point")};
}

static void read_drawing(game_look *look, int32_t part, void *out)
{
    look_drawing *d = out;
    *d = (look_drawing){TEXT("label"),    TEXT("about"),    NUMBER("size"),   NUMBER("reach"),
                        INTEGER("layer"), INTEGER("queue"), INTEGER("turns"), INTEGER("selectable"),
                        FORMULA("faces"), FORMULA("faint"), FORMULA("range"), FORMULA("progress")};
    READ_ALL(d->shapes, d->shape_count, "shape", read_shape);
    READ_ALL(d->conditions, d->condition_count, "condition", read_condition);
    READ_ALL(d->bars, d->bar_count, "bar", read_bar);
    READ_ALL(d->links, d->link_count, "link", read_link);
    READ_ALL(d->details, d->detail_count, "detail", read_detail);
    READ_ALL(d->cancel, d->cancel_count, "button", read_action);
}

static void read_figure(game_look *look, int32_t part, void *out)
{
    *(look_figure *)out =
        (look_figure){part,           TEXT("label"),    FORMULA("of"),   INK_OF("fill").colour,
                      INTEGER("top"), INTEGER("table"), INTEGER("world")};
}

static void read_shortcut(game_look *look, int32_t part, void *out)
{
    *(look_shortcut *)out = (look_shortcut){TEXT("label"), TYPES("for"), FORMULA("where"),
                                            (char)INTEGER("key"), INTEGER("all")};
}

static void read_binding(game_look *look, int32_t part, void *out)
{
    *(look_binding *)out = (look_binding){INTEGER("input"), (tac_control)INTEGER("control"),
                                          NUMBER("sign"),   NUMBER("reach"),
                                          TEXT("label"),    TEXT("name")};
}

game_look *look_load(const tac_bundle *bundle, const tac_world *world)
{
    game_look *look = TAC_NEW(game_look);
    int32_t part = TAC_LOOK_ROOT;
    look->source = tac_look_load(bundle, world);
    *look = (game_look){look->source,
                        TEXT("title"),
                        NUMBER("span"),
                        INK_OF("fill").colour,
                        INK_OF("patches").colour,
                        INK_OF("blocked").colour,
                        INTEGER("rocks"),
                        INTEGER("panels")};
    READ_ALL(look->drawings, look->drawing_count, "drawing", read_drawing);
    READ_ALL(look->figures, look->figure_count, "figure", read_figure);
    READ_ALL(look->buttons, look->button_count, "button", read_action);
    READ_ALL(look->clicks, look->click_count, "click", read_action);
    READ_ALL(look->shortcuts, look->shortcut_count, "shortcut", read_shortcut);
    READ_ALL(look->bindings, look->binding_count, "binding", read_binding);
    part = tac_look_part(look->source, TAC_LOOK_ROOT, "camera", 0);
    look->camera = (look_camera){FORMULA("follows"), NUMBER("span"), NUMBER("smoothing")};
    return look;
}

void look_destroy(game_look *look)
{
    tac_look_destroy(look->source);
    tac_arena_free(&look->arena);
    free(look);
}
