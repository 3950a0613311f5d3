/* A sandbox's changes as an add-on: its patches as types, and its world as a scenario. */
#include <string.h>

#include "content/loader/loader.h"
#include "logic/terrain.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "play/values.h"
#include "source/sandbox.h"
#include "world/dump.h"

#define HEADING_LINE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define MAP_FILE "ground.tmx"

static void print_escaped(tac_buffer *xml, const char *text)
{
    for (; *text; text++) {
        const char *escape = *text == '<'   ? "&lt;"
                             : *text == '&' ? "&amp;"
                             : *text == '"' ? "&quot;"
                             : *text == '>' ? "&gt;"
                                            : NULL;
        tac_buffer_append(xml, escape ? escape : text, escape ? strlen(escape) : 1);
    }
}

void add_on_print_patches(const patches *all, tac_buffer *xml)
{
    tac_buffer_print(xml, "  <types>\n");
    for (int32_t i = 0; i < all->count; i++) {
        const patch *p = &all->items[i];
        tac_buffer_print(xml,
                         "    <type name=\"%s\" extend=\"true\">\n      <component class=\"%s\"%s",
                         p->type, p->component,
                         p->removes ? " remove=\"true\"/>"
                         : p->rule  ? ">\n        <activation>"
                                    : "/>");
        if (!p->removes && p->rule) {
            print_escaped(xml, *p->rule ? p->rule : "true");
            tac_buffer_print(xml, "</activation>\n      </component>");
        }
        tac_buffer_print(xml, "\n    </type>\n");
    }
    tac_buffer_print(xml, "  </types>\n");
}

void note_mistake(void *buffer, const tac_diagnostic *d)
{
    tac_buffer *text = buffer;
    const char *within = NULL;
    if (d->is_warning || text->size) return;
    if (!tac_add_on_of(d->file, &within))
        tac_buffer_print(text, "%s:%d:%d: ", d->file, d->line, d->column);
    tac_buffer_print(text, "%s\n%s", d->message, d->excerpt);
}

tac_content *add_on_load(const sandbox *s, const tac_content *base, tac_buffer *xml,
                         tac_buffer *map, const char *scenario, tac_buffer *mistake)
{
    const tac_bundle *own = tac_content_bundle(base);
    int32_t number = tac_bundle_files(own).add_on_count + 1;
    words names[] = {words_of("+%d/" TAC_ADD_ON_ENTRY, number), words_of("+%d/" MAP_FILE, number)};
    tac_bundle all = {0};
    for (int32_t i = 0; i < own->files.count; i++) TAC_APPEND(all.files, own->files.items[i]);
    TAC_APPEND(all.files, (tac_file){names[0].text, tac_buffer_bytes(xml)});
    if (map) TAC_APPEND(all.files, (tac_file){names[1].text, tac_buffer_bytes(map)});
    tac_error error;
    tac_content *content = tac_content_load(
        &(tac_content_desc){tac_bundle_files(&all), all.files.items[0].name,
                            tac_extensions_natives(&s->options.extensions),
                            scenario         ? scenario
                            : *own->scenario ? own->scenario
                                             : NULL,
                            own->params.items, own->params.count, note_mistake, mistake},
        &error);
    if (!content && !mistake->size) tac_buffer_print(mistake, "%s", error.message);
    free(all.files.items);
    return content;
}

/* --- The world as a scenario. */

typedef struct writer {
    const sandbox *sandbox;
    const tac_world *world;
    tac_buffer xml, map;
    TAC_ARRAY(struct kept {
        tac_entity entity;
        int32_t field;
    })
    kept;              /* in order */
    tac_ints referred; /* the entities that a kept field names, in order */
} writer;

static int compare_kept(const void *a, const void *b)
{
    const struct kept *first = a;
    const struct kept *second = b;
    return first->entity != second->entity
               ? (first->entity > second->entity) - (first->entity < second->entity)
               : first->field - second->field;
}

/* The engine's own cannot be given values, and the world has such parts as Terrain made for it. */
static bool can_be_given(const writer *w, tac_entity entity, int32_t number)
{
    const tac_model *model = tac_content_model(w->sandbox->content);
    const tac_field *field = &w->world->schema->fields.items[number];
    const tac_component *component = &w->world->schema->components.items[field->component];
    int32_t declared = tac_model_find(model, TAC_NAMES_COMPONENT, component->name);
    if (declared < 0 || !tac_world_has(w->world, entity, field->component)) return false;
    const tac_component_decl *decl = &model->components.items[declared];
    return !decl->fields[number - component->first_field].read_only &&
           (entity > 0 || (decl->node && !field->max));
}

static void keep(writer *w, tac_entity entity, int32_t field)
{
    if (field < 0 || !can_be_given(w, entity, field)) return;
    const tac_field *f = &w->world->schema->fields.items[field];
    int32_t value = tac_world_get(w->world, entity, field);
    TAC_APPEND(w->kept, (struct kept){entity, field});
    for (int32_t i = 0; f->kind == TAC_ENTITY && i < (f->max ? value : 1); i++)
        TAC_APPEND(w->referred, f->max ? tac_world_get_item(w->world, entity, field, i) : value);
}

static void choose_what_to_keep(writer *w, const tac_ints *ids)
{
    for (int32_t i = 0; i < w->sandbox->settings.count; i++)
        keep(w, w->sandbox->settings.items[i].entity,
             tac_world_field(w->world, w->sandbox->settings.items[i].field));
    for (int32_t i = 0; i < ids->count; i++)
        for (int axis = 0; axis < 2; axis++)
            keep(w, ids->items[i], tac_content_rules(w->sandbox->content)->position[axis]);
    if (w->kept.count)
        qsort(w->kept.items, (size_t)w->kept.count, sizeof *w->kept.items, compare_kept);
    ids_put_in_order(&w->referred);
}

static bool is_seat(const writer *w, tac_entity entity)
{
    return entity > 0 && tac_world_seat(w->world, tac_world_owner(w->world, entity)) == entity;
}

static words name_of(const writer *w, tac_entity entity)
{
    const char *name = tac_world_name_of(w->world, entity);
    return name ? words_of("%s", name) : words_of("entity_%d", entity);
}

static void print_value(writer *w, tac_entity entity, int32_t field)
{
    const tac_field *f = &w->world->schema->fields.items[field];
    int32_t count = f->max ? tac_world_get(w->world, entity, field) : 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t value = f->max ? tac_world_get_item(w->world, entity, field, i)
                               : tac_world_get(w->world, entity, field);
        tac_buffer_print(&w->xml, "%s", i ? ", " : "");
        if (f->kind != TAC_ENTITY || value <= 0 || !tac_world_locate(w->world, value))
            tac_buffer_print(&w->xml, "%s",
                             value_words(w->world, field, f->kind == TAC_ENTITY ? 0 : value).text);
        else if (is_seat(w, value))
            tac_buffer_print(&w->xml, "seat(%d)", tac_world_owner(w->world, value));
        else
            tac_buffer_print(&w->xml, "@%s", name_of(w, value).text);
    }
}

/* `*next` is the first of those kept that may be its. */
static void print_spawn(writer *w, tac_entity entity, int32_t *next)
{
    const tac_schema *schema = w->world->schema;
    tac_buffer *xml = &w->xml;
    tac_buffer_print(xml, "    <spawn type=\"%s\"",
                     schema->types.items[tac_world_type_of(w->world, entity)].name);
    if (tac_world_owner(w->world, entity))
        tac_buffer_print(xml, " owner=\"%d\"", tac_world_owner(w->world, entity));
    if (tac_world_name_of(w->world, entity) || ids_have(&w->referred, entity))
        tac_buffer_print(xml, " name=\"%s\"", name_of(w, entity).text);
    tac_buffer_print(xml, ">\n");
    int32_t open = -1;
    for (int32_t last = -1; *next < w->kept.count && w->kept.items[*next].entity <= entity;
         ++*next) {
        struct kept k = w->kept.items[*next];
        const tac_field *field = &schema->fields.items[k.field];
        if (k.entity != entity || k.field == last) continue;
        if (field->component != open)
            tac_buffer_print(xml, "%s      <component class=\"%s\">",
                             open < 0 ? "" : "</component>\n",
                             schema->components.items[field->component].name);
        open = field->component;
        last = k.field;
        tac_buffer_print(xml, "<%s value=\"", field->name);
        print_value(w, entity, k.field);
        tac_buffer_print(xml, "\"/>");
    }
    tac_buffer_print(xml, "%s    </spawn>\n", open < 0 ? "" : "</component>\n");
}

/* The world and the seats are not spawned, so their values are set afterwards. */
static void print_sets(writer *w)
{
    const tac_schema *schema = w->world->schema;
    for (int32_t i = 0; i < w->kept.count; i++) {
        struct kept k = w->kept.items[i];
        const tac_field *field = &schema->fields.items[k.field];
        if ((k.entity > 0 && !is_seat(w, k.entity)) || field->max ||
            (i && !compare_kept(&k, &w->kept.items[i - 1])))
            continue;
        tac_buffer_print(
            &w->xml, "    <set field=\"%s%s.%s\" to=\"",
            k.entity > 0 ? words_of("seat(%d).", tac_world_owner(w->world, k.entity)).text : "",
            schema->components.items[field->component].name, field->name);
        print_value(w, k.entity, k.field);
        tac_buffer_print(&w->xml, "\"/>\n");
    }
}

static void print_node(tac_buffer *xml, const tac_xml *node, int depth)
{
    tac_buffer_print(xml, "%*s<%s", 2 * depth, "", node->tag);
    for (int32_t i = 0; i < node->attribute_count; i++) {
        tac_buffer_print(xml, " %s=\"", node->attributes[i].name);
        print_escaped(xml, node->attributes[i].value.text);
        tac_buffer_print(xml, "\"");
    }
    tac_buffer_print(xml, "%s", node->first_child ? ">\n" : node->content.text ? ">" : "/>\n");
    if (node->content.text) print_escaped(xml, node->content.text);
    TAC_EACH_CHILD(child, node) print_node(xml, child, depth + 1);
    if (node->first_child || node->content.text)
        tac_buffer_print(xml, "%*s</%s>\n", node->first_child ? 2 * depth : 0, "", node->tag);
}

/* It keeps the parameters and the triggers of the one that was played. Returns its name. */
static words begin_scenario(writer *w)
{
    const tac_bundle *bundle = tac_content_bundle(w->sandbox->base);
    tac_loader *outline = tac_loader_create(
        &(tac_content_desc){tac_bundle_files(bundle), bundle->files.items[0].name}, NULL);
    tac_nodes scenarios = outline->declarations[TAC_XML_SCENARIO];
    words name = words_of("sandbox");
    for (int32_t number = 2;
         tac_model_find(tac_content_model(w->sandbox->base), TAC_NAMES_SCENARIO, name.text) >= 0;
         number++)
        name = words_of("sandbox-%d", number);
    int32_t seats = tac_world_seat_count(tac_sim_world(w->sandbox->local.sim));
    tac_buffer_print(&w->xml, "\n  <scenario name=\"%s\" min-seats=\"%d\" max-seats=\"%d\">\n",
                     name.text, seats, seats);
    for (int32_t i = 0; i < scenarios.count; i++) {
        if (strcmp(tac_xml_get(scenarios.items[i], "name").text, bundle->scenario) != 0) continue;
        TAC_EACH_CHILD(node, scenarios.items[i]) {
            if (node->element == TAC_XML_PARAM || node->element == TAC_XML_TRIGGER)
                print_node(&w->xml, node, 2);
        }
    }
    tac_loader_destroy(outline);
    return name;
}

/* As a Tiled map, whatever it was made from. */
static void print_map(writer *w)
{
    enum { TILE = 16 };
    const tac_map_rule *rule = tac_content_rules(w->sandbox->content)->map;
    if (!rule) return;
    int32_t values[TAC_TERRAIN_START_Y];
    for (int32_t f = 0; f < TAC_COUNT(values); f++)
        values[f] = tac_world_get(w->world, TAC_WORLD_ID, rule->first_field + f);
    int32_t width = values[TAC_TERRAIN_WIDTH];
    int32_t height = values[TAC_TERRAIN_HEIGHT];
    tac_buffer_print(&w->xml, "    <map file=\"" MAP_FILE "\" cell-size=\"%s\"/>\n",
                     value_words(w->world, rule->first_field + TAC_TERRAIN_CELL_SIZE,
                                 values[TAC_TERRAIN_CELL_SIZE])
                         .text);
    tac_buffer_print(
        &w->map,
        HEADING_LINE
        "<map version=\"1.10\" orientation=\"orthogonal\" width=\"%d\" height=\"%d\" "
        "tilewidth=\"16\" tileheight=\"16\">\n"
        " <tileset firstgid=\"1\" name=\"ground\" tilewidth=\"16\" tileheight=\"16\" "
        "tilecount=\"1\" columns=\"0\">\n"
        "  <tile id=\"0\"><properties><property name=\"blocked\" type=\"bool\" "
        "value=\"true\"/></properties></tile>\n </tileset>\n"
        " <layer id=\"1\" name=\"walls\" width=\"%d\" height=\"%d\">\n  <data encoding=\"csv\">",
        width, height, width, height);
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            uint32_t word = (uint32_t)tac_world_get_item(w->world, TAC_WORLD_ID,
                                                         rule->first_field + TAC_TERRAIN_BLOCKED,
                                                         y * tac_terrain_words(width) + x / 32);
            tac_buffer_print(&w->map, "%s%s%u", x || y ? "," : "", x ? "" : "\n",
                             word >> x % 32 & 1);
        }
    }
    tac_buffer_print(&w->map, "\n  </data>\n </layer>\n <objectgroup id=\"2\" name=\"starts\">\n");
    for (int32_t i = 0; i < values[TAC_TERRAIN_START_X]; i++) {
        double scale = (double)TILE / tac_max(values[TAC_TERRAIN_CELL_SIZE], 1);
        tac_buffer_print(
            &w->map, "  <object id=\"%d\" type=\"start\" x=\"%.3f\" y=\"%.3f\"><point/></object>\n",
            i + 1,
            scale * tac_world_get_item(w->world, TAC_WORLD_ID,
                                       rule->first_field + TAC_TERRAIN_START_X, i),
            scale * tac_world_get_item(w->world, TAC_WORLD_ID,
                                       rule->first_field + TAC_TERRAIN_START_Y, i));
    }
    tac_buffer_print(&w->map, " </objectgroup>\n</map>\n");
}

static words print_add_on(writer *w)
{
    tac_ints ids = {0};
    tac_world_list_entities(w->world, &ids);
    choose_what_to_keep(w, &ids);
    tac_buffer_print(&w->xml, HEADING_LINE "<game>\n");
    if (w->sandbox->patches.count) add_on_print_patches(&w->sandbox->patches, &w->xml);
    words name = begin_scenario(w);
    print_map(w);
    for (int32_t i = 0, next = 0; i < ids.count; i++)
        if (ids.items[i] > 0 && !is_seat(w, ids.items[i])) print_spawn(w, ids.items[i], &next);
    print_sets(w);
    tac_buffer_print(&w->xml, "  </scenario>\n</game>\n");
    free(ids.items);
    return name;
}

bool add_on_save(sandbox *s, const char *folder, words *scenario, tac_error *error)
{
    writer w = {s, tac_sim_world(s->local.sim)};
    tac_buffer mistake = {0};
    tac_buffer paths[2] = {0};
    tac_buffer_print(&paths[0], "%s/" TAC_ADD_ON_ENTRY, folder);
    tac_buffer_print(&paths[1], "%s/" MAP_FILE, folder);
    *scenario = print_add_on(&w);
    tac_content *trial = add_on_load(s, s->base, &w.xml, &w.map, scenario->text, &mistake);
    bool again = s->saved && !strcmp(s->saved, folder);
    bool saved = (trial || TAC_FAIL(error, TAC_ERROR_CONTENT, "the add-on would not load: %s",
                                    tac_buffer_text(&mistake))) &&
                 (again || tac_path_kind_of(tac_buffer_text(&paths[0])) == TAC_PATH_MISSING ||
                  TAC_FAIL(error, TAC_ERROR_USAGE,
                           "%s holds an add-on already; choose another folder", folder)) &&
                 tac_folder_make(folder, error) &&
                 (!w.map.size || tac_file_write(tac_buffer_text(&paths[1]),
                                                tac_buffer_bytes(&w.map), again, error)) &&
                 tac_file_write(tac_buffer_text(&paths[0]), tac_buffer_bytes(&w.xml), again, error);
    if (saved) s->saved = tac_arena_duplicate(&s->arena, folder);
    tac_content_destroy(trial);
    tac_buffer *buffers[] = {&w.xml, &w.map, &mistake, &paths[0], &paths[1]};
    for (int32_t i = 0; i < TAC_COUNT(buffers); i++) tac_buffer_free(buffers[i]);
    free(w.kept.items);
    free(w.referred.items);
    return saved;
}
