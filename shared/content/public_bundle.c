/* Making the copy of a game's files that mirrors are sent when the game has secrets.
 *
 * The XML is written out again from its trees, which drops its comments. Of each scenario, only
 * what is listed here is kept, so a new kind of element is withheld by default. Map files are
 * dropped, and the chosen scenario's ground is written anew: as a Tiled map of what is drawn, or if
 * it shows no tiles, as a Moving AI map. The only pictures and sounds are those of the look and of
 * those tiles. <withheld> elements give the few facts that the schema depends on, so that the copy
 * loads with the same schema. */
#include <string.h>

#include "content/content.h"
#include "content/loader/scenario_map.h"
#include "content/looks/look.h"

#define GROUND_SUFFIX ".ground.map"  /* after the name of the file that holds the scenario */
#define TILES_PREFIX "tiles.ground." /* of the pictures that are beside that file */

typedef struct writer {
    const tac_content *content;
    const tac_loader *loader; /* which has read the XML, and nothing else */
    tac_buffer out;
    int32_t scenario; /* how many have been written */
    const char *ground_file;
    tac_names added;  /* the pictures and sounds that are in the copy */
    tac_names called; /* the procedures that something outside the scenarios can call */
} writer;

static void write_text(writer *w, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"\t\n\r", *text))
            tac_buffer_print(&w->out, "&#%d;", *text);
        else
            tac_buffer_byte(&w->out, (uint8_t)*text);
}

static void write_attribute(writer *w, const char *name, const char *value)
{
    if (!value) return;
    tac_buffer_print(&w->out, " %s=\"", name);
    write_text(w, value);
    tac_buffer_byte(&w->out, '"');
}

static void keep_attribute(writer *w, const tac_xml *node, const char *name)
{
    write_attribute(w, name, tac_xml_get(node, name).text);
}

static void open_element(writer *w, const tac_xml *node)
{
    tac_buffer_print(&w->out, "\n<%s", node->tag);
    for (int32_t i = 0; i < node->attribute_count; i++)
        write_attribute(w, node->attributes[i].name, node->attributes[i].value.text);
}

/* --- Scenarios. */

/* A trigger keeps only what its fields depend on. */
static void write_trigger(writer *w, const tac_xml *node)
{
    bool watches_area = tac_xml_get(node, "enters").text;
    tac_buffer_print(&w->out, "\n<trigger %s", watches_area ? "enters=\"none\"" : "when=\"false\"");
    if (watches_area) write_attribute(w, "who", "Area");
    keep_attribute(w, node, "max");
    bool has_steps = false;
    TAC_EACH_CHILD(child, node) has_steps |= child->element == TAC_XML_STEP;
    tac_buffer_print(&w->out, "%s", has_steps ? "><step/></trigger>" : "/>");
}

static void write_map(writer *w, const tac_xml *scenario, const tac_xml *node, tac_arena *arena)
{
    if (!tac_xml_get(node, "file").text) {
        open_element(w, node);
    } else {
        tac_buffer name = {0};
        tac_buffer_print(&name, "%s" GROUND_SUFFIX, scenario->spot.source->name);
        w->ground_file = tac_arena_duplicate(arena, tac_buffer_text(&name));
        tac_buffer_free(&name);
        const char *slash = strrchr(w->ground_file, '/');
        tac_buffer_print(&w->out, "\n<map");
        write_attribute(w, "file", slash ? slash + 1 : w->ground_file);
        keep_attribute(w, node, "cell-size");
    }
    tac_buffer_print(&w->out, "/>");
}

static void write_ground(writer *w, const tac_terrain *terrain)
{
    tac_buffer_print(&w->out, "type octile\nheight %d\nwidth %d\nmap\n", terrain->height,
                     terrain->width);
    for (int32_t y = 0; y < terrain->height; y++) {
        const uint32_t *row = terrain->blocked + tac_offset(y, tac_terrain_words(terrain->width));
        for (int32_t x = 0; x < terrain->width; x++)
            tac_buffer_byte(&w->out, row[x / 32] >> x % 32 & 1 ? '@' : '.');
        tac_buffer_byte(&w->out, '\n');
    }
}

/* Whether a rule may need the type of a named entity in order to resolve an alias, as in
 * `@boss.Mind.mood` where types give `Mind` different meanings. */
static bool needs_type(const writer *w, const char *name, int32_t number)
{
    const tac_model *model = tac_content_model(w->content);
    const tac_type_decl *type = &model->types.items[number];
    bool needed = false;
    for (int32_t a = 0; a < type->aliases.count && !needed; a++) {
        const char *alias = type->aliases.items[a].name;
        int32_t place = tac_model_find(model, TAC_NAMES_ALIAS, alias);
        if (place >= 0 && model->aliases.items[place].component >= 0) continue;
        tac_buffer use = {0};
        tac_buffer_print(&use, "@%s.%s", name, alias);
        for (int32_t d = 0; d < w->loader->documents.count && !needed; d++)
            needed =
                strstr(w->loader->documents.items[d]->spot.source->text, tac_buffer_text(&use));
        tac_buffer_free(&use);
    }
    return needed;
}

static void write_names(writer *w)
{
    const tac_model *model = tac_content_model(w->content);
    for (int32_t i = 0; i < model->declared.count; i++) {
        if (model->declared.items[i].space != tac_scenario_entities(w->scenario)) continue;
        const char *name = model->declared.items[i].name.text;
        int32_t type = model->named_types.items[tac_model_find(model, TAC_NAMES_ENTITY, name)];
        tac_buffer_print(&w->out, "\n<withheld");
        write_attribute(w, "name", name);
        if (needs_type(w, name, type)) write_attribute(w, "type", model->types.items[type].name);
        tac_buffer_print(&w->out, "/>");
    }
}

static void write_facts(writer *w)
{
    const tac_model *model = tac_content_model(w->content);
    const tac_map_rule *map = model->rules.map;
    bool has_area = tac_model_find(model, TAC_NAMES_TYPE, "area") >= 0;
    tac_buffer_print(&w->out, "\n<withheld starts=\"%d\" area=\"%s\" becomes=\"%s\"/>",
                     map && !map->recipe ? map->terrain.start_count : 0,
                     has_area ? "true" : "false", model->changes_types ? "true" : "false");
}

static void write_element(writer *w, const tac_xml *node, tac_arena *arena);

static void write_scenario(writer *w, const tac_xml *scenario, tac_arena *arena)
{
    bool is_chosen =
        !strcmp(tac_xml_get(scenario, "name").text, tac_content_bundle(w->content)->scenario);
    TAC_EACH_CHILD(node, scenario) {
        if (node->element == TAC_XML_PARAM) write_element(w, node, arena);
        if (node->element == TAC_XML_TRIGGER) write_trigger(w, node);
        if (node->element == TAC_XML_MAP && is_chosen) write_map(w, scenario, node, arena);
    }
    if (is_chosen) write_facts(w);
    write_names(w);
}

/* --- Files. */

static void find_calls(writer *w, const tac_xml *node, bool is_called)
{
    if (node->element == TAC_XML_SCENARIO || (node->element == TAC_XML_PROCEDURE && !is_called))
        return;
    const char *name = node->element == TAC_XML_CALL ? tac_xml_get(node, "procedure").text : NULL;
    if (name && tac_names_add(&w->called, 0, name, 0)) {
        const tac_nodes procedures = w->loader->declarations[TAC_XML_PROCEDURE];
        const int32_t at = tac_model_find(tac_content_model(w->content), TAC_NAMES_PROCEDURE, name);
        if (at >= 0) find_calls(w, procedures.items[at], true);
    }
    TAC_EACH_CHILD(child, node) find_calls(w, child, false);
}

static void write_element(writer *w, const tac_xml *node, tac_arena *arena)
{
    /* The loader has moved an extension's elements into the scenario that it extends. */
    if (node->element == TAC_XML_SCENARIO && tac_is_extension(node)) {
        tac_buffer_print(&w->out, "\n<scenario extend=\"true\"");
        keep_attribute(w, node, "name");
        tac_buffer_print(&w->out, "/>");
        return;
    }
    open_element(w, node);
    tac_buffer_byte(&w->out, '>');
    if (node->content.text) write_text(w, node->content.text);
    if (node->element == TAC_XML_SCENARIO) {
        const tac_model *model = tac_content_model(w->content);
        w->scenario = tac_model_find(model, TAC_NAMES_SCENARIO, tac_xml_get(node, "name").text);
        write_scenario(w, node, arena);
    } else if (node->element != TAC_XML_PROCEDURE ||
               tac_names_find(&w->called, 0, tac_xml_get(node, "name").text) >= 0) {
        TAC_EACH_CHILD(child, node) write_element(w, child, arena);
    }
    tac_buffer_print(&w->out, "</%s>", node->tag);
}

/* Moves what has been written into the bundle, as a file. */
static void add_file(writer *w, const char *name, tac_bundle *bundle)
{
    tac_bytes bytes = {tac_arena_copy(&bundle->arena, w->out.data, w->out.size, 1), w->out.size};
    TAC_APPEND(bundle->files, (tac_file){tac_arena_duplicate(&bundle->arena, name), bytes});
    w->out.size = 0;
}

static void add_media(writer *w, const char *name, const tac_media *media, tac_bundle *bundle)
{
    if (media->fault || bundle->files.count == TAC_MAX_CONTENT_FILES ||
        tac_names_find(&w->added, 0, name) >= 0)
        return;
    tac_buffer_append(&w->out, media->bytes.data, media->bytes.size);
    add_file(w, name, bundle);
    tac_names_add(&w->added, 0, bundle->files.items[bundle->files.count - 1].name, 0);
}

/* A tile's picture goes under a new name, which tells nothing of it. */
static void add_tile_pictures(writer *w, const tac_look *look, tac_bundle *bundle)
{
    const char *slash = strrchr(w->ground_file, '/');
    tac_buffer name = {0};
    for (const tac_tile *t = look->tiles->tiles; t < look->tiles->tiles + look->tiles->tile_count;
         t++) {
        for (const tac_tile_frame *f = t->frames; f < t->frames + t->frame_count; f++) {
            if (f->picture < 0) continue;
            name.size = 0;
            tac_buffer_print(&name, "%.*s" TILES_PREFIX "%d.png",
                             slash ? (int)(slash + 1 - w->ground_file) : 0, w->ground_file,
                             f->picture);
            add_media(w, tac_buffer_text(&name), &look->pictures.items[f->picture], bundle);
        }
    }
    tac_buffer_free(&name);
}

static void add_look_media(writer *w, const tac_look *look, tac_bundle *bundle)
{
    for (int32_t i = 0; i < look->sheets.count; i++) {
        const int32_t pictures[] = {look->sheets.items[i].picture, look->sheets.items[i].mask};
        for (int32_t n = 0; n < TAC_COUNT(pictures) && pictures[n] >= 0; n++) {
            const tac_media *picture = &look->pictures.items[pictures[n]];
            add_media(w, picture->name, picture, bundle);
        }
    }
    for (int32_t i = 0; i < look->clips.count; i++)
        add_media(w, look->clips.items[i].name, &look->clips.items[i], bundle);
}

/* Returns NULL for a game with no pictures or sounds, to spare reading its map again. */
static tac_look *read_look(const tac_content *content)
{
    const tac_bundle *whole = tac_content_bundle(content);
    tac_content_desc desc = tac_bundle_desc(whole);
    for (int32_t i = 0; i < whole->files.count; i++)
        if (tac_media_format_of(whole->files.items[i].bytes))
            return tac_look_read(&desc, tac_content_schema(content));
    return NULL;
}

void tac_content_make_public(const tac_content *content, tac_bundle *bundle)
{
    TAC_ASSERT(!bundle->files.count);
    const tac_bundle *whole = tac_content_bundle(content);
    tac_content_desc desc = tac_bundle_desc(whole);
    tac_loader *loader = tac_loader_create(&desc, NULL);
    writer w = {content, loader};
    for (int32_t i = 0; i < loader->documents.count; i++)
        find_calls(&w, loader->documents.items[i], false);
    for (int32_t i = 0; i < loader->documents.count; i++) {
        write_element(&w, loader->documents.items[i], &bundle->arena);
        add_file(&w, loader->documents.items[i]->spot.source->name, bundle);
    }
    tac_look *look = read_look(content);
    if (w.ground_file && look && look->tiles) {
        tac_tiles_write(look->tiles, TILES_PREFIX, &w.out);
        add_file(&w, w.ground_file, bundle);
        add_tile_pictures(&w, look, bundle);
    } else if (w.ground_file) {
        write_ground(&w, &tac_content_rules(content)->map->terrain);
        add_file(&w, w.ground_file, bundle);
    }
    if (look) add_look_media(&w, look, bundle);
    tac_look_destroy(look);
    tac_names_free(&w.added);
    tac_names_free(&w.called);
    bundle->scenario = whole->scenario;
    bundle->rules_revision = whole->rules_revision;
    for (int32_t i = 0; i < whole->params.count; i++)
        if (strcmp(whole->params.items[i].name, TAC_MAP_SEED_PARAM) != 0)
            TAC_APPEND(bundle->params, whole->params.items[i]);
    TAC_EXTEND(bundle->revisions, whole->revisions.items, whole->revisions.count);
    tac_buffer_free(&w.out);
    tac_loader_destroy(loader);
}
