/* Tiled's custom properties: plain values, lists, enums, and classes with their defaults. */
#include "base/fixed.h"
#include "base/text.h"
#include "content/maps/tiled.h"

typedef TAC_ARRAY(tac_map_property) property_list;

typedef struct gatherer {
    tac_tiled *tiled;
    property_list list;
    int32_t depth;
    bool stopped; /* a limit has been reached */
} gatherer;

/* The property whose members are being gathered. It is all zero when an element's own properties
 * are. */
typedef struct owner {
    const char *name, *outer;
    bool is_default;
} owner;

static const char *keep(tac_tiled *tiled, tac_buffer *text)
{
    const char *kept = tac_arena_duplicate(tiled->reader->arena, tac_buffer_text(text));
    tac_buffer_free(text);
    return kept;
}

/* JSON gives no type with a member of a class, so that is taken from the class's own member. */
static tac_text stated(const tac_xml *node, const tac_xml *declared, const char *attribute)
{
    tac_text text = tac_xml_get(node, attribute);
    return text.text || !declared ? text : tac_xml_get(declared, attribute);
}

static bool is(tac_text type, const char *name) { return type.text && !strcmp(type.text, name); }

/* If the value is a number that stands for values of the enum, returns their labels. Otherwise
 * returns NULL. */
static const char *labels_of(tac_tiled *tiled, const tac_custom_type *type, const char *value)
{
    int32_t number = 0;
    if (!type || type->is_class || !tac_int_parse(value, strlen(value), &number) || number < 0)
        return NULL;
    if (!type->is_flags)
        return number < type->member_count ? type->members[number]->content.text : NULL;
    tac_buffer text = {0};
    for (int32_t bit = 0; bit < tac_min(type->member_count, 31); bit++)
        if (number >> bit & 1)
            tac_buffer_print(&text, "%s%.*s", text.size ? ", " : "", TAC_MAX_NAME_BYTES + 1,
                             type->members[bit]->content.text);
    return keep(tiled, &text);
}

static tac_map_property read_plain(tac_tiled *tiled, const tac_xml *node, const tac_xml *declared)
{
    tac_text type = stated(node, declared, "type");
    tac_text value = tac_xml_get(node, "value");
    if (!value.text) value = node->content.text ? node->content : (tac_text){"", node->spot};
    tac_map_property property = {.value = value, .is_object = is(type, "object")};
    if (tac_tiled_reads_as(tiled, TAC_RULES_1_0)) return property;

    if (!*value.text && is(type, "bool")) value.text = "false";
    if (!*value.text && (is(type, "int") || is(type, "float") || is(type, "object")))
        value.text = "0";
    property.value.text = tac_map_expand_exponent(tiled->reader->arena, value.text);
    if (is(type, "int"))
        property.labels =
            labels_of(tiled, tac_tiled_custom_type(tiled, stated(node, declared, "propertytype")),
                      value.text);
    return property;
}

static void read_items(tac_tiled *tiled, const tac_xml *list, tac_map_property *property)
{
    property_list items = {0};
    tac_buffer text = {0};
    TAC_EACH_CHILD(node, list) {
        if (!tac_tiled_is(node, "item")) continue;
        tac_map_property item = read_plain(tiled, node, NULL);
        tac_text type = tac_xml_get(node, "type");
        item.is_nested = is(type, "list") || is(type, "class");
        tac_buffer_print(&text, "%s%s", items.count ? ", " : "", item.value.text);
        TAC_APPEND(items, item);
    }
    property->is_list = true;
    if (!items.count) return;
    property->value =
        (tac_text){keep(tiled, &text), {property->name.spot.source, property->name.spot.offset}};
    property->items = TAC_ARENA_KEEP(tiled->reader->arena, items);
    property->item_count = items.count;
    free(items.items);
}

static void gather_members(gatherer *g, const tac_xml *holder, const tac_custom_type *class,
                           owner from);

static void gather_class(gatherer *g, const tac_xml *node, tac_text class_name, owner self)
{
    if (g->depth == TAC_MAX_NESTING) {
        TAC_TILED_MISTAKE(g->tiled, node->spot,
                          "classes are nested deeper than the limit of %d; does one hold itself?",
                          TAC_MAX_NESTING);
        g->stopped = true;
        return;
    }
    const tac_custom_type *class = tac_tiled_custom_type(g->tiled, class_name);
    const tac_xml *members = tac_tiled_child(node, "properties");
    if (!class && class_name.text && (!members || !members->first_child))
        TAC_TILED_WARNING(g->tiled, class_name.spot,
                          "this sets nothing, since no .tiled-project file was found that gives "
                          "the class '%s' its defaults",
                          class_name.text);
    g->depth++;
    gather_members(g, node, class && class->is_class ? class : NULL, self);
    g->depth--;
}

/* Each use of a class repeats its defaults, so they count against the limit each time. */
static void charge_default(gatherer *g, const tac_map_property *property, tac_source_span spot)
{
    int64_t weight = (int64_t)TAC_MAP_PROPERTY_WEIGHT * (1 + property->item_count) +
                     (int64_t)(strlen(property->name.text) + strlen(property->value.text));
    g->stopped |= !tac_map_charge_objects(g->tiled->reader, weight, spot);
}

static void gather_property(gatherer *g, const tac_xml *node, const tac_xml *declared, owner from)
{
    tac_tiled *tiled = g->tiled;
    tac_map_property property = read_plain(tiled, node, declared);
    property.name = tac_xml_get(node, "name");
    property.outer = from.outer;
    property.is_default = from.is_default;
    if (!property.name.text) {
        tac_tiled_lacks(tiled, node, "name");
        g->stopped |= from.is_default;
        return;
    }
    bool is_note = *property.name.text == '#';
    if (from.name) {
        tac_buffer name = {0};
        tac_buffer_print(&name, "%.*s.%s", 2 * TAC_MAX_NAME_BYTES, from.name, property.name.text);
        property.name.text = keep(tiled, &name);
    }
    tac_text type = stated(node, declared, "type");
    if (is(type, "list") && !tac_tiled_reads_as(tiled, TAC_RULES_1_0))
        read_items(tiled, node, &property);
    if (from.is_default) charge_default(g, &property, node->spot);
    /* A class's text member is empty by default, and such a default sets no field. */
    bool is_blank = from.is_default && !property.is_list && !*property.value.text;
    if (is_note) return;
    if (is(type, "class"))
        gather_class(g, node, stated(node, declared, "propertytype"),
                     (owner){property.name.text, from.outer ? from.outer : property.name.text,
                             from.is_default});
    else if (!is_blank)
        TAC_APPEND(g->list, property);
}

/* Gathers the class's defaults that the holder does not replace, and then the holder's own members.
 * Either may be NULL. */
static void gather_members(gatherer *g, const tac_xml *holder, const tac_custom_type *class,
                           owner from)
{
    const tac_xml *properties = holder ? tac_tiled_child(holder, "properties") : NULL;
    const tac_xml *first = properties ? properties->first_child : NULL;
    tac_names given = {0};
    for (const tac_xml *node = first; class && node; node = node->next)
        if (tac_xml_get(node, "name").text)
            tac_names_add(&given, 0, tac_xml_get(node, "name").text, 0);
    for (int32_t i = 0; class && i < class->member_count && !g->stopped; i++) {
        const char *name = tac_xml_get(class->members[i], "name").text;
        if (!name || tac_names_find(&given, 0, name) < 0)
            gather_property(g, class->members[i], NULL, (owner){from.name, from.outer, true});
    }
    tac_names_free(&given);

    for (const tac_xml *node = first; node && !g->stopped; node = node->next) {
        if (!tac_tiled_is(node, "property")) continue;
        const char *name = tac_xml_get(node, "name").text;
        int32_t place =
            class && name ? tac_names_find(&g->tiled->reader->names, class->scope, name) : -1;
        gather_property(g, node, place < 0 ? NULL : class->members[place], from);
    }
}

static tac_properties gather(tac_tiled *tiled, const tac_xml *holder, const tac_custom_type *class)
{
    gatherer g = {tiled};
    gather_members(&g, holder, class, (owner){0});
    tac_properties properties = {g.list.count ? TAC_ARENA_KEEP(tiled->reader->arena, g.list) : NULL,
                                 g.list.count};
    free(g.list.items);
    return properties;
}

tac_properties tac_tiled_properties(tac_tiled *tiled, const tac_xml *node)
{
    return gather(tiled, node, NULL);
}

tac_properties tac_tiled_class_defaults(tac_tiled *tiled, tac_text name, const char *use)
{
    tac_custom_type *class = tac_tiled_custom_type(tiled, name);
    if (!class || !class->is_class || !tac_class_is_for(class, use)) return (tac_properties){0};
    if (!class->is_expanded) class->defaults = gather(tiled, NULL, class);
    class->is_expanded = true;
    /* The caller goes through the defaults for each element of this class, so they count against
     * the limit each time. */
    if (!tac_map_charge_objects(tiled->reader, class->defaults.count, name.spot))
        return (tac_properties){0};
    return class->defaults;
}
