/* Reading a game's look, and its rule for defeat. The loader does so to check them, and a client
 * does so from a bundle's files. */
#include <string.h>

#include "base/arrays.h"
#include "content/looks/reader.h"

static void read_camera(tac_look_reader *reader, const tac_xml *node)
{
    const tac_formula *follows = tac_look_formula(reader, node, "follows");
    float span = tac_look_number(reader, node, "span", 0, 32767, reader->look->span);
    float smoothing = tac_look_number(reader, node, "smoothing", 0, 10, 0.1F);
    if (follows && follows->expr->kind != TAC_ENTITY)
        TAC_MISTAKE(
            reader, tac_xml_get(node, "follows").spot,
            "'follows' must give an entity, as 'best(e in hero where e.owner = me, 1)' does");
    else
        reader->look->camera = (tac_look_camera){follows, span, smoothing};
}

static void read_heading(tac_look_reader *reader, const tac_xml *node)
{
    tac_look *look = reader->look;
    look->title = tac_look_text(reader, node, "title", look->title);
    look->about = tac_look_text(reader, node, "about", look->about);
    look->span = tac_look_number(reader, node, "span", 0, 32767, look->span);
    if (tac_xml_get(node, "defeated").text)
        look->defeated = tac_look_formula(reader, node, "defeated");
    TAC_EACH_CHILD(child, node) {
        if (child->element == TAC_XML_CAMERA) read_camera(reader, child);
        if (child->element != TAC_XML_GROUND) continue;
        look->ground = tac_look_colour(reader, child, "fill", look->ground);
        look->patches = tac_look_colour(reader, child, "patches", look->ground);
        look->blocked = tac_look_colour(reader, child, "blocked", look->blocked);
        look->rocky = tac_read_choice(reader->report, child, "style", "walls rocks", look->rocky);
    }
}

/* Returns a test of whether any bool field named `defeated` is true on self, or NULL if the game
 * has no such field. */
static const tac_expr *any_defeated_field(tac_look_reader *reader)
{
    const tac_expr *any = NULL;
    for (int32_t f = 0; f < reader->schema->fields.count; f++) {
        const tac_field *field = &reader->schema->fields.items[f];
        if (field->kind == TAC_BOOL && !strcmp(field->name, "defeated"))
            any = tac_expr_either(reader->arena, any, tac_make_field(reader->resolver, NULL, f));
    }
    return any;
}

/* <game defeated> comes first. Failing that it is the look's `defeated`, which has been read, and
 * failing that a field of that name. In every case a seat whose entity is gone is defeated. */
static void read_defeat(tac_look_reader *reader, tac_text stated)
{
    tac_resolver *resolver = reader->resolver;
    const int32_t *seat_type = &resolver->model->rules.seat_type;
    const tac_formula *of_look = reader->look->defeated;
    const tac_expr *test = of_look ? of_look->expr : any_defeated_field(reader);
    if (stated.text && !*seat_type)
        TAC_MISTAKE(reader, stated.spot,
                    "'defeated' is asked of each seat's entity, so the game needs a seat-type");
    else if (stated.text)
        test = tac_parse(&(tac_environment){resolver, true, NULL, seat_type, 1, .on_view = true},
                         stated, (tac_shape){TAC_BOOL});

    const tac_expr *zero = tac_expr_constant(reader->arena, TAC_INT, 0);
    const tac_expr *self = tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0);
    const tac_expr *type = tac_make_leaf(resolver, TAC_NODE_TYPE, TAC_TYPE, 0);
    const tac_expr *is_gone =
        tac_expr_both(reader->arena, tac_make_test(resolver, TAC_OP_LESS, zero, self),
                      tac_make_test(resolver, TAC_OP_EQUAL, type, zero));
    tac_expr either = {TAC_NODE_REAL, .kind = TAC_BOOL, .value = TAC_REAL_OR,
                       .operands = {is_gone, test}};
    reader->look->defeated = tac_look_wrap(reader, tac_expr_make(reader->arena, NULL, either));
    reader->look->is_defeat_public =
        tac_look_is_public(reader->schema, *seat_type, reader->look->defeated);
}

tac_look *tac_look_build(tac_loader *loader, const tac_schema *schema, bool keeps_tiles)
{
    TAC_ASSERT(schema->names.count);
    tac_look *look = TAC_NEW(tac_look);
    *look = (tac_look){schema,
                       .about = "",
                       .marker_sound = -1,
                       .ground = {74, 84, 82, 255},
                       .patches = {66, 76, 76, 255},
                       .blocked = {140, 142, 146, 255}};
    /* Only a loader that has run every pass has read the maps, and so knows every @name. */
    tac_resolver resolver = {tac_look_model_create(loader, schema), &look->arena, loader->report,
                             loader->resolver->default_spot,
                             .lacks_entity_names = !loader->model->is_finished};
    tac_look_reader reader = {look,          schema,          loader->declarations[TAC_XML_LOOK],
                              &look->arena,  loader->report,  &resolver,
                              {.event = -1}, .loader = loader};
    look->title = tac_look_words(&reader, schema->game);
    for (int32_t i = 0; i < reader.nodes.count; i++) read_heading(&reader, reader.nodes.items[i]);
    bool has_game = loader->root && loader->root->element == TAC_XML_GAME;
    read_defeat(&reader, has_game ? tac_xml_get(loader->root, "defeated") : (tac_text){0});
    tac_look_read_sheets(&reader);
    tac_look_read_drawings(&reader);
    tac_look_read_bindings(&reader);
    tac_look_read_widgets(&reader);
    tac_look_read_interface(&reader);
    tac_look_read_reactions(&reader);
    tac_look_read_music(&reader);
    tac_look_read_tiles(&reader, keeps_tiles);
    tac_look_warn_of_clashes(&reader);
    tac_names_free(&reader.indexes);
    tac_model_destroy(resolver.model);
    return look;
}

tac_look *tac_look_read(const tac_content_desc *game, const tac_schema *schema)
{
    TAC_ASSERT(game && schema);
    tac_loader *loader = tac_loader_create(game->entry ? game : &(tac_content_desc){0}, NULL);
    tac_loader_read_params(loader);
    tac_look *look = tac_look_build(loader, schema, true);
    look->loader = loader;
    return look;
}

tac_look *tac_look_load(const tac_bundle *bundle, const tac_world *world)
{
    tac_content_desc game = tac_bundle_desc(bundle);
    game.checks_media = true;
    return tac_look_read(&game, world->schema);
}

bool tac_look_is_defeated(const tac_look *look, const tac_world *world, int32_t seat)
{
    TAC_ASSERT(world->schema->fields.count == look->schema->fields.count);
    tac_formula_scope scope = {world, tac_world_seat(world, seat), .viewer = seat};
    /* Most games have no test, and then read_defeat's formula only asks if the entity is gone. */
    if (!look->defeated->expr->operands[1])
        return scope.self > 0 && !tac_world_type_of(world, scope.self);
    return seat > 0 && tac_formula_holds(look->defeated, &scope);
}

void tac_look_destroy(tac_look *look)
{
    if (!look) return;
    TAC_FREE(look->figures.items, look->buttons.items, look->clicks.items, look->shortcuts.items,
             look->bindings.items, look->reactions.items, look->effects.items, look->pictures.items,
             look->clips.items, look->sheets.items, look->particles.items, look->sounds.items,
             look->music.items, look->gifts.items, look->story.items, look->widgets.items,
             look->texts.items);
    if (look->loader) tac_loader_destroy(look->loader);
    tac_arena_free(&look->arena);
    free(look);
}
