/* Tiled's JSON files, turned into the elements that its XML files have for the same things, so that
 * one reader serves both. A project has no XML form, and is given one in the same style. */
#include "content/maps/tiled.h"
#include "content/xml/json_tree.h"

/* An element that is being made. */
typedef struct element {
    tac_tiled *tiled;
    tac_xml *node;
    tac_xml **link; /* where its next child goes */
    int32_t attribute_room;
} element;

static element new_element(tac_tiled *tiled, const char *tag, tac_source_span spot,
                           int32_t attribute_room)
{
    tac_xml *node = TAC_ARENA_NEW(tiled->reader->arena, tac_xml, 1);
    *node = (tac_xml){tag, spot, .content = {NULL, spot}};
    node->attributes = TAC_ARENA_NEW(tiled->reader->arena, tac_attribute, attribute_room);
    return (element){tiled, node, &node->first_child, attribute_room};
}

static element add_child(element *parent, const char *tag, tac_source_span spot,
                         int32_t attribute_room)
{
    element child = new_element(parent->tiled, tag, spot, attribute_room);
    *parent->link = child.node;
    parent->link = &child.node->next;
    return child;
}

static void add_attribute(element *e, const char *name, tac_text value)
{
    TAC_ASSERT(e->node->attribute_count < e->attribute_room);
    e->node->attributes[e->node->attribute_count++] = (tac_attribute){name, value.spot, value};
}

static void copy_attribute(element *e, const char *name, const tac_json_node *value)
{
    if (value) add_attribute(e, name, value->value);
}

static int32_t count_children(const tac_json_node *node)
{
    int32_t count = 0;
    TAC_EACH_JSON_CHILD(child, node) count++;
    return count;
}

static bool is_key(const tac_json_node *member, const char *key)
{
    return !strcmp(member->key.text, key);
}

/* Reports a mistake and returns false unless the member is an array of objects. */
static bool holds_objects(tac_tiled *tiled, const tac_json_node *member)
{
    const tac_json_node *wrong = member->kind == TAC_JSON_ARRAY ? member->first_child : member;
    while (wrong && wrong != member && wrong->kind == TAC_JSON_OBJECT) wrong = wrong->next;
    if (wrong)
        TAC_TILED_MISTAKE(tiled, wrong->value.spot, "'%s' must be an array of objects",
                          member->key.text);
    return !wrong;
}

/* --- Properties. */

enum { PROPERTY_ATTRIBUTES = 4 }; /* name, type, propertytype and value */

static void add_members(element *holder, const tac_json_node *object);
static void add_typed_value(element *property, const tac_json_node *object);

/* The members of a class have no stated type, so it is inferred from their values. */
static void add_value(element *property, const tac_json_node *value, const tac_json_node *type)
{
    bool is_list = value->kind == TAC_JSON_ARRAY || value->kind == TAC_JSON_NUMBERS;
    if (is_list || value->kind == TAC_JSON_OBJECT)
        add_attribute(property, "type", (tac_text){is_list ? "list" : "class", value->value.spot});
    else
        copy_attribute(property, "type", type);
    if (value->kind == TAC_JSON_OBJECT) {
        add_members(property, value);
        return;
    }
    if (value->kind != TAC_JSON_ARRAY && value->kind != TAC_JSON_NULL)
        copy_attribute(property, "value", value);
    TAC_EACH_JSON_CHILD(child, value) {
        element item = add_child(property, "item", child->value.spot, PROPERTY_ATTRIBUTES);
        if (tac_json_member(child, "value"))
            add_typed_value(&item, child);
        else
            add_value(&item, child, NULL);
    }
}

static void add_typed_value(element *property, const tac_json_node *object)
{
    const tac_json_node *value = tac_json_member(object, "value");
    const tac_json_node *type = tac_json_member(object, "type");
    const tac_json_node *custom = tac_json_member(object, "propertytype");
    copy_attribute(property, "propertytype",
                   custom ? custom : tac_json_member(object, "propertyType"));
    if (value)
        add_value(property, value, type);
    else
        copy_attribute(property, "type", type);
}

static void add_members(element *holder, const tac_json_node *object)
{
    element properties = add_child(holder, "properties", object->value.spot, 0);
    TAC_EACH_JSON_CHILD(member, object) {
        element property =
            add_child(&properties, "property", member->key.spot, PROPERTY_ATTRIBUTES);
        add_attribute(&property, "name", member->key);
        add_value(&property, member, NULL);
    }
}

/* Before Tiled 1.2, an element's properties were one object, as the members of a class are. */
static void add_properties(element *holder, const tac_json_node *list)
{
    if (list->kind == TAC_JSON_OBJECT) add_members(holder, list);
    if (list->kind == TAC_JSON_OBJECT || !holds_objects(holder->tiled, list)) return;
    element properties = add_child(holder, "properties", list->value.spot, 0);
    TAC_EACH_JSON_CHILD(object, list) {
        element property =
            add_child(&properties, "property", object->value.spot, PROPERTY_ATTRIBUTES);
        copy_attribute(&property, "name", tac_json_member(object, "name"));
        add_typed_value(&property, object);
    }
}

/* --- Everything else. */

static void add_points(element *object, const tac_json_node *member)
{
    if (!holds_objects(object->tiled, member)) return;
    tac_buffer text = {0};
    TAC_EACH_JSON_CHILD(point, member) {
        const tac_json_node *x = tac_json_member(point, "x");
        const tac_json_node *y = tac_json_member(point, "y");
        tac_buffer_print(&text, "%s,%s ", x ? x->value.text : "", y ? y->value.text : "");
    }
    element shape = add_child(object, member->key.text, member->key.spot, 1);
    add_attribute(
        &shape, "points",
        (tac_text){tac_arena_duplicate(object->tiled->reader->arena, tac_buffer_text(&text)),
                   member->value.spot});
    tac_buffer_free(&text);
}

static void add_words(element *parent, const tac_json_node *member)
{
    TAC_EACH_JSON_CHILD(word, member)
        add_child(parent, member->key.text, word->value.spot, 0).node->content = word->value;
}

static void add_flag(element *parent, const tac_json_node *member)
{
    if (strcmp(member->value.text, "false") != 0 && strcmp(member->value.text, "0") != 0)
        add_child(parent, member->key.text, member->key.spot, 0);
}

static void refuse_old_form(element *parent, const tac_json_node *member)
{
    TAC_TILED_MISTAKE(parent->tiled, member->key.spot,
                      "this is the JSON of Tiled before 1.2; open it in a later one and save it");
}

static void add_element(element *parent, const char *tag, const tac_json_node *object);

static void add_one(element *parent, const tac_json_node *member)
{
    if (member->kind == TAC_JSON_OBJECT)
        add_element(parent, member->key.text, member);
    else
        TAC_TILED_MISTAKE(parent->tiled, member->value.spot, "'%s' must be an object",
                          member->key.text);
}

static void add_each(element *parent, const char *tag, const tac_json_node *member)
{
    if (!holds_objects(parent->tiled, member)) return;
    TAC_EACH_JSON_CHILD(object, member) add_element(parent, tag, object);
}

static void add_layers(element *parent, const tac_json_node *member)
{
    if (!holds_objects(parent->tiled, member)) return;
    TAC_EACH_JSON_CHILD(object, member) {
        const tac_json_node *type = tac_json_member(object, "type");
        const char *name = type ? type->value.text : "";
        if (!strcmp(name, "tilelayer"))
            add_element(parent, "layer", object);
        else if (!strcmp(name, "objectgroup") || !strcmp(name, "group") ||
                 !strcmp(name, "imagelayer"))
            add_element(parent, name, object);
        else
            TAC_TILED_MISTAKE(
                parent->tiled, (type ? type : object)->value.spot,
                "a layer's 'type' must be tilelayer, objectgroup, group or imagelayer");
    }
}

/* The keys that stand for child elements. Any other key is an attribute. */
static const struct {
    const char *key;
    void (*add)(element *parent, const tac_json_node *member);
    /* If there is no function, these are the tags of each item in the array, and of an element
     * round them all. */
    const char *tag, *wrapper;
} children[] = {
    {"layers", add_layers},
    {"properties", add_properties},
    {"members", add_properties},
    {"polygon", add_points},
    {"polyline", add_points},
    {"capsule", add_flag},
    {"ellipse", add_flag},
    {"point", add_flag},
    {"text", add_flag},
    {"object", add_one},
    {"objectgroup", add_one},
    {"tileoffset", add_one},
    {"tileset", add_one},
    {"useAs", add_words},
    {"values", add_words},
    {"tileproperties", refuse_old_form},
    {"animation", .tag = "frame", "animation"},
    {"objects", .tag = "object"},
    {"tiles", .tag = "tile"},
    {"tilesets", .tag = "tileset"},
    {"terrains", .tag = "terrain", "terraintypes"},
    {"wangsets", .tag = "wangset", "wangsets"},
    {"colors", .tag = "wangcolor"},
    {"cornercolors", .tag = "wangcornercolor"},
    {"edgecolors", .tag = "wangedgecolor"},
    {"wangtiles", .tag = "wangtile"},
    {"propertyTypes", .tag = "propertytype"},
};

static void add_member(element *e, const tac_json_node *member)
{
    int32_t c = 0;
    while (c < TAC_COUNT(children) && !is_key(member, children[c].key)) c++;
    if (c == TAC_COUNT(children)) {
        tac_text value = member->value;
        if (member->kind == TAC_JSON_BOOL) value.text = *value.text == 't' ? "1" : "0";
        add_attribute(e, member->key.text, value);
    } else if (children[c].add) {
        children[c].add(e, member);
    } else if (children[c].wrapper) {
        element wrapper = add_child(e, children[c].wrapper, member->key.spot, 0);
        add_each(&wrapper, children[c].tag, member);
    } else {
        add_each(e, children[c].tag, member);
    }
}

/* Returns an array of cells as CSV. If it holds anything but numbers, the mistake is reported at
 * that item. */
static tac_text cells_of(const tac_json_node *data)
{
    if (data->kind != TAC_JSON_ARRAY) return data->value;
    TAC_EACH_JSON_CHILD(cell, data)
        if (cell->kind != TAC_JSON_NUMBER) return cell->value;
    return (tac_text){NULL, data->value.spot};
}

static void add_data(element *layer, const tac_json_node *object)
{
    const tac_json_node *cells = tac_json_member(object, "data");
    const tac_json_node *chunks = tac_json_member(object, "chunks");
    const tac_json_node *encoding = tac_json_member(object, "encoding");
    if (!cells && !chunks) return;
    element data = add_child(layer, "data", (cells ? cells : chunks)->key.spot, 2);
    add_attribute(&data, "encoding",
                  encoding && *encoding->value.text ? encoding->value
                                                    : (tac_text){"csv", data.node->spot});
    copy_attribute(&data, "compression", tac_json_member(object, "compression"));
    if (cells) data.node->content = cells_of(cells);
    if (chunks) add_each(&data, "chunk", chunks);
}

static void fill(element *e, const tac_json_node *object)
{
    TAC_EACH_JSON_CHILD(member, object)
        if (member->kind != TAC_JSON_NULL) add_member(e, member);
    const tac_json_node *cells = tac_json_member(object, "data");
    if (tac_tiled_is(e->node, "layer")) add_data(e, object);
    if (tac_tiled_is(e->node, "chunk") && cells) e->node->content = cells_of(cells);
}

static void add_element(element *parent, const char *tag, const tac_json_node *object)
{
    element e = add_child(parent, tag, object->value.spot, count_children(object));
    fill(&e, object);
}

const tac_xml *tac_tiled_parse_json(tac_tiled *tiled, const tac_source *source, const char *tag)
{
    tac_mistakes *report = tiled->reader->report;
    const tac_json_node *root = tac_json_parse(tiled->reader->arena, source, report);
    if (!root) return NULL;
    int32_t mistakes = report->error_count;
    const tac_json_node *type = tac_json_member(root, "type");
    element e =
        new_element(tiled, type ? type->value.text : tag, root->value.spot, count_children(root));
    if (root->kind == TAC_JSON_OBJECT)
        fill(&e, root);
    else
        TAC_TILED_MISTAKE(tiled, root->value.spot, "a %s is a JSON object, and this is an array",
                          tag);
    return report->error_count == mistakes ? e.node : NULL;
}
