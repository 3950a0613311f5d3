/* Writing a sandbox as an add-on: its patches, and its world as a scenario. */
#include <string.h>

#include "base/arrays.h"
#include "base/sort.h"
#include "content/loader/loader.h"
#include "content/xml/markup.h"
#include "tools/sandbox.h"
#include "world/format.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

typedef struct writer {
    const tac_sandbox *sandbox;
    const tac_content *content;
    const tac_world *world;
    tac_buffer xml, map;
    tac_buffer tiles; /* the attribute that names the scenario whose tiles are drawn, if any */
    TAC_ARRAY(struct kept {
        tac_entity entity;
        int32_t field;
    })
    kept;              /* sorted by entity, and then by field */
    tac_ints referred; /* the entities that a kept field refers to, sorted */
} writer;

static int compare_kept(const void *a, const void *b)
{
    const struct kept *first = a;
    const struct kept *second = b;
    return first->entity != second->entity
               ? (first->entity > second->entity) - (first->entity < second->entity)
               : first->field - second->field;
}

/* A scenario cannot set a field that only the engine writes. Of the world's fields, it can set only
 * the plain ones that the game declares. */
static bool can_be_given(const writer *w, tac_entity entity, int32_t number)
{
    const tac_model *model = tac_content_model(w->content);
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
    for (int32_t i = 0; i < w->sandbox->kept.count; i++)
        keep(w, w->sandbox->kept.items[i].entity,
             tac_world_field(w->world, w->sandbox->kept.items[i].field));
    for (int32_t i = 0; i < ids->count; i++)
        for (int axis = 0; axis < 2; axis++)
            keep(w, ids->items[i], tac_content_rules(w->content)->position[axis]);
    if (w->kept.count)
        qsort(w->kept.items, (size_t)w->kept.count, sizeof *w->kept.items, compare_kept);
    if (w->referred.count)
        tac_sort(w->referred.items, w->referred.count, sizeof(int32_t), tac_int_precedes, NULL);
}

static bool is_seat(const writer *w, tac_entity entity)
{
    return entity > 0 && tac_world_seat(w->world, tac_world_owner(w->world, entity)) == entity;
}

static bool is_referred_to(const writer *w, tac_entity entity)
{
    int32_t at = tac_lower_bound(w->referred.items, w->referred.count, sizeof entity, entity);
    return at < w->referred.count && w->referred.items[at] == entity;
}

static void print_name(writer *w, tac_entity entity)
{
    const char *name = tac_world_name_of(w->world, entity);
    if (name)
        tac_buffer_print(&w->xml, "%s", name);
    else
        tac_buffer_print(&w->xml, "entity_%d", entity);
}

static void print_value(writer *w, tac_entity entity, int32_t field)
{
    const tac_field *f = &w->world->schema->fields.items[field];
    int32_t count = f->max ? tac_world_get(w->world, entity, field) : 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t value = f->max ? tac_world_get_item(w->world, entity, field, i)
                               : tac_world_get(w->world, entity, field);
        tac_buffer_print(&w->xml, "%s", i ? ", " : "");
        if (f->kind != TAC_ENTITY || value <= 0 || !tac_world_alive(w->world, value)) {
            tac_value_print(&w->xml, w->world->schema, f->kind, f->labels,
                            f->kind == TAC_ENTITY ? 0 : value, TAC_FORMAT_SHORT);
        } else if (is_seat(w, value)) {
            tac_buffer_print(&w->xml, "seat(%d)", tac_world_owner(w->world, value));
        } else {
            tac_buffer_byte(&w->xml, '@');
            print_name(w, value);
        }
    }
}

/* `*next` is the index of the first kept field that has not been written or passed over. */
static void print_spawn(writer *w, tac_entity entity, int32_t *next)
{
    const tac_schema *schema = w->world->schema;
    tac_buffer *xml = &w->xml;
    tac_buffer_print(xml, "    <spawn type=\"%s\"",
                     schema->types.items[tac_world_type_of(w->world, entity)].name);
    if (tac_world_owner(w->world, entity))
        tac_buffer_print(xml, " owner=\"%d\"", tac_world_owner(w->world, entity));
    if (tac_world_name_of(w->world, entity) || is_referred_to(w, entity)) {
        tac_buffer_print(xml, " name=\"");
        print_name(w, entity);
        tac_buffer_byte(xml, '"');
    }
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
        tac_buffer_print(&w->xml, "    <set field=\"");
        if (k.entity > 0)
            tac_buffer_print(&w->xml, "seat(%d).", tac_world_owner(w->world, k.entity));
        tac_buffer_print(&w->xml, "%s.%s\" to=\"", schema->components.items[field->component].name,
                         field->name);
        print_value(w, k.entity, k.field);
        tac_buffer_print(&w->xml, "\"/>\n");
    }
}

/* The new scenario keeps the parameters and the triggers of the one that was played. */
static void begin_scenario(writer *w, tac_buffer *name)
{
    const tac_bundle *bundle = tac_content_bundle(w->sandbox->game);
    tac_loader *outline = tac_loader_create(
        &(tac_content_desc){tac_bundle_files(bundle), bundle->files.items[0].name}, NULL);
    tac_nodes scenarios = outline->declarations[TAC_XML_SCENARIO];
    const tac_model *model = tac_content_model(w->sandbox->game);
    tac_buffer_print(name, "sandbox");
    for (int32_t n = 2; tac_model_find(model, TAC_NAMES_SCENARIO, tac_buffer_text(name)) >= 0;
         n++) {
        name->size = 0;
        tac_buffer_print(name, "sandbox-%d", n);
    }
    int32_t seats = tac_world_seat_count(w->world);
    tac_buffer_print(&w->xml, "\n  <scenario name=\"%s\" min-seats=\"%d\" max-seats=\"%d\">\n",
                     tac_buffer_text(name), seats, seats);
    for (int32_t i = 0; i < scenarios.count; i++) {
        if (strcmp(tac_xml_get(scenarios.items[i], "name").text, bundle->scenario) != 0) continue;
        TAC_EACH_CHILD(node, scenarios.items[i]) {
            if (node->element == TAC_XML_MAP && tac_xml_get(node, "file").text) {
                const char *lender = tac_xml_get(node, "tiles").text;
                tac_attribute_print("tiles", lender ? lender : bundle->scenario, &w->tiles);
            }
            if (node->element != TAC_XML_PARAM) continue;
            tac_buffer_print(&w->xml, "    <param");
            for (int32_t a = 0; a < node->attribute_count; a++)
                tac_attribute_print(node->attributes[a].name, node->attributes[a].value.text,
                                    &w->xml);
            tac_buffer_print(&w->xml, "/>\n");
        }
    }
    tac_clauses_print(&w->sandbox->clauses.lists.items[0], 4, &w->xml);
    tac_loader_destroy(outline);
}

/* Writes the terrain as a Tiled map, whatever format it came from. An edit may have left its fields
 * in any state, so the size is held to what the list of cells has room for. */
static void print_map(writer *w)
{
    const tac_map_rule *rule = tac_content_rules(w->content)->map;
    if (!rule) return;
    const int32_t first = rule->first_field;
    const int32_t room = w->world->schema->fields.items[first + TAC_TERRAIN_BLOCKED].max;
    int32_t values[TAC_TERRAIN_START_Y];
    for (int32_t f = 0; f < TAC_COUNT(values); f++)
        values[f] = tac_world_get(w->world, TAC_WORLD_ID, first + f);
    const int32_t width = tac_min(tac_max(values[TAC_TERRAIN_WIDTH], 1), TAC_MAX_MAP_SIDE);
    const int32_t height = tac_min(values[TAC_TERRAIN_HEIGHT], room / tac_terrain_words(width));
    uint32_t *blocked = tac_allocate((size_t)room, sizeof *blocked);
    tac_location starts[TAC_MAX_SEATS];
    const int32_t start_count = tac_min(values[TAC_TERRAIN_START_X], TAC_MAX_SEATS);
    for (int32_t i = 0; i < room; i++)
        blocked[i] =
            (uint32_t)tac_world_get_item(w->world, TAC_WORLD_ID, first + TAC_TERRAIN_BLOCKED, i);
    for (int32_t i = 0; i < start_count; i++)
        starts[i] = (tac_location){
            tac_world_get_item(w->world, TAC_WORLD_ID, first + TAC_TERRAIN_START_X, i),
            tac_world_get_item(w->world, TAC_WORLD_ID, first + TAC_TERRAIN_START_Y, i)};
    tac_ground_print(
        &(tac_terrain){width, height, values[TAC_TERRAIN_CELL_SIZE], blocked, starts, start_count},
        &w->map);
    free(blocked);
    tac_buffer_print(&w->xml, "    <map file=\"" TAC_GROUND_FILE "\"%s cell-size=\"",
                     tac_buffer_text(&w->tiles));
    print_value(w, TAC_WORLD_ID, first + TAC_TERRAIN_CELL_SIZE);
    tac_buffer_print(&w->xml, "\"/>\n");
}

static void print_add_on(writer *w, tac_buffer *scenario)
{
    tac_ints ids = {0};
    TAC_RESERVE(ids, w->world->entity_count);
    ids.count = w->world->entity_count;
    tac_world_entities(w->world, ids.items);
    choose_what_to_keep(w, &ids);
    tac_buffer_print(&w->xml, XML_DECLARATION "<game>\n");
    tac_patches_print(&w->sandbox->patches, w->sandbox->game, false, &w->xml);
    begin_scenario(w, scenario);
    print_map(w);
    for (int32_t i = 0, next = 0; i < ids.count; i++)
        if (ids.items[i] > 0 && !is_seat(w, ids.items[i])) print_spawn(w, ids.items[i], &next);
    print_sets(w);
    tac_buffer_print(&w->xml, "  </scenario>\n</game>\n");
    free(ids.items);
}

const char *tac_sandbox_export(tac_sandbox *s, tac_error *error)
{
    s->scenario.size = s->xml.size = s->map.size = 0;
    writer w = {s, s->match->own_content, tac_match_world(s->match), .map = s->map};
    print_add_on(&w, &s->scenario);
    /* Editors need well-formed XML. */
    tac_ints escapes = {0};
    tac_escape_bare_markup(tac_buffer_text(&w.xml), &s->xml, &escapes);
    tac_buffer_text(&s->xml);
    tac_buffer_text(&w.map);
    s->map = w.map;
    tac_buffer_free(&w.xml);
    tac_buffer_free(&w.tiles);
    TAC_FREE(w.kept.items, w.referred.items, escapes.items);

    tac_buffer mistake = {0};
    const char *scenario = tac_buffer_text(&s->scenario);
    tac_content *trial = tac_add_on_load(s->game, s->natives, tac_buffer_bytes(&s->xml),
                                         tac_buffer_bytes(&s->map), scenario, &mistake);
    if (!trial) {
        tac_error_set(error, TAC_ERROR_CONTENT, "the add-on would not load: %s",
                      tac_buffer_text(&mistake));
        s->xml.size = s->map.size = 0;
        scenario = NULL;
    }
    tac_content_destroy(trial);
    tac_buffer_free(&mistake);
    return scenario;
}

const char *tac_sandbox_export_file(const tac_sandbox *s, int32_t index, const char **text)
{
    const tac_buffer *file = index == 0 ? &s->xml : &s->map;
    if (index < 0 || index > 1 || !file->size) return NULL;
    *text = (const char *)file->data;
    return index == 0 ? TAC_ADD_ON_ENTRY : TAC_GROUND_FILE;
}
