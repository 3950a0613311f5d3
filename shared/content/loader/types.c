/* Working out which components each type has, from `extends`, `remove` and `requires`, and their
 * aliases. */
#include <string.h>

#include "base/sort.h"
#include "content/loader/loader.h"

static bool name_precedes(const void *a, const void *b)
{
    return strcmp(tac_xml_get(*(const tac_xml *const *)a, "name").text,
                  tac_xml_get(*(const tac_xml *const *)b, "name").text) < 0;
}

static void extend_type(tac_resolver *resolver, const tac_xml *node)
{
    int32_t type = tac_resolve_type(resolver, tac_xml_get(node, "name"));
    if (tac_xml_get(node, "extends").text)
        TAC_MISTAKE(resolver, tac_xml_get(node, "extends").spot,
                    "a type keeps the parent that it was declared with");
    if (type) TAC_APPEND(resolver->model->types.items[type].nodes, node);
}

/* Types are numbered by name, so the order in which they are written cannot change a hash. */
void tac_declare_types(tac_loader *loader)
{
    tac_model *model = loader->model;
    tac_type_decl world = {.name = "world"};
    for (int32_t i = 0; i < loader->declarations[TAC_XML_WORLD].count; i++)
        TAC_APPEND(world.nodes, loader->declarations[TAC_XML_WORLD].items[i]);
    tac_declare(loader->resolver, TAC_NAMES_TYPE, (tac_text){world.name}, "type", TAC_WORLD_TYPE);
    TAC_APPEND(model->types, world);

    tac_nodes all = loader->declarations[TAC_XML_TYPE];
    tac_nodes nodes = {0};
    for (int32_t i = 0; i < all.count; i++)
        if (!tac_is_extension(all.items[i])) TAC_APPEND(nodes, all.items[i]);
    nodes = tac_limit_nodes(loader->resolver, nodes, TAC_MAX_TYPES, "types");
    tac_sort(nodes.items, nodes.count, sizeof *nodes.items, name_precedes, NULL);
    for (int32_t i = 0; i < nodes.count; i++) {
        tac_text name = tac_xml_get(nodes.items[i], "name");
        tac_type_decl type = {.name = name.text};
        tac_check_name(loader->resolver, name, "type", TAC_NAME_FREE);
        tac_declare(loader->resolver, TAC_NAMES_TYPE, name, "type", model->types.count);
        TAC_APPEND(type.nodes, nodes.items[i]);
        TAC_APPEND(model->types, type);
    }
    free(nodes.items);
    for (int32_t i = 0; i < all.count; i++)
        if (tac_is_extension(all.items[i])) extend_type(loader->resolver, all.items[i]);
}

static void add_part(const tac_model *model, tac_type_decl *type, int32_t component)
{
    if (tac_model_part(type, component)) return;
    int32_t place = tac_model_part_place(type, component);
    TAC_APPEND(type->parts, (tac_part_decl){0});
    tac_part_decl *part = &type->parts.items[place];
    memmove(part + 1, part, (size_t)(type->parts.count - 1 - place) * sizeof *part);
    *part = (tac_part_decl){.component = component};
    const tac_ints *required = &model->components.items[component].required;
    for (int32_t i = 0; i < required->count; i++) add_part(model, type, required->items[i]);
    const tac_ints *named = &model->components.items[component].switched;
    for (int32_t i = 0; i < named->count; i++) add_part(model, type, named->items[i]);
}

static void remove_part(tac_resolver *resolver, tac_type_decl *type, int32_t component,
                        tac_source_span spot)
{
    tac_part_decl *part = tac_model_part(type, component);
    if (!part) {
        if (!type->broken)
            TAC_MISTAKE(resolver, spot, "'%s' inherits no %s to remove", type->name,
                        resolver->model->components.items[component].name);
        return;
    }
    memmove(part, part + 1,
            (size_t)(type->parts.items + --type->parts.count - part) * sizeof *part);
    int32_t kept = 0;
    for (int32_t i = 0; i < type->aliases.count; i++)
        if (type->aliases.items[i].component != component)
            type->aliases.items[kept++] = type->aliases.items[i];
    type->aliases.count = kept;
}

static void check_removal(tac_resolver *resolver, tac_type_decl *type, int32_t removed,
                          tac_source_span spot)
{
    const tac_component_decl *components = resolver->model->components.items;
    for (int32_t p = 0; p < type->parts.count; p++) {
        const tac_component_decl *other = &components[type->parts.items[p].component];
        for (int32_t i = 0; i < other->required.count; i++) {
            if (other->required.items[i] != removed) continue;
            TAC_MISTAKE(resolver, spot,
                        "%s cannot be removed, because %s requires it; remove that too",
                        components[removed].name, other->name);
            type->broken = true;
            return;
        }
    }
}

static void add_alias(tac_resolver *resolver, tac_type_decl *type, tac_text name, int32_t component)
{
    tac_model *model = resolver->model;
    tac_check_name(resolver, name, "component's alias", TAC_NAME_LEADING);
    int32_t named = tac_model_find(model, TAC_NAMES_COMPONENT, name.text);
    int32_t taken = tac_find_alias(type, name.text);
    if (taken < 0 && named >= 0 && tac_model_part(type, named)) taken = named;
    if (taken >= 0 && taken != component)
        TAC_MISTAKE(resolver, name.spot, "in '%s', the name '%s' stands for %s already", type->name,
                    name.text, model->components.items[taken].name);
    if (taken >= 0) return;
    TAC_APPEND(type->aliases, (tac_alias){name.text, component});
    tac_add_game_alias(resolver, name, component);
}

typedef struct mention {
    int32_t component;
    tac_source_span spot;
    bool removes;
} mention;

typedef TAC_ARRAY(mention) mention_list;

static void read_part(tac_resolver *resolver, tac_type_decl *type, const tac_xml *node,
                      mention_list *mentions)
{
    tac_text name = tac_xml_get(node, "class");
    mention m = {tac_find_class(resolver->model, type, name.text), name.spot,
                 tac_read_bool(resolver->report, node, "remove", false)};
    if (m.component <= TAC_DECL_NAMED) {
        if (tac_resolve(resolver, TAC_NAMES_COMPONENT, name, "component") >= 0)
            TAC_MISTAKE(resolver, name.spot, "%s is the engine's own, and the world has it already",
                        name.text);
        type->broken = true;
        return;
    }
    for (int32_t i = 0; i < mentions->count; i++) {
        if (mentions->items[i].component != m.component ||
            mentions->items[i].spot.source != m.spot.source)
            continue;
        TAC_MISTAKE(resolver, name.spot, "'%s' lists %s twice; the first is on line %d", type->name,
                    name.text, tac_source_span_line(mentions->items[i].spot));
        return;
    }
    TAC_APPEND(*mentions, m);
    if (m.removes && (node->first_child || tac_xml_get(node, "as").text))
        TAC_MISTAKE(resolver, name.spot,
                    "a component that is removed takes no values, rule or alias");
    if (m.removes)
        remove_part(resolver, type, m.component, name.spot);
    else
        add_part(resolver->model, type, m.component);
    if (!m.removes && tac_xml_get(node, "as").text)
        add_alias(resolver, type, tac_xml_get(node, "as"), m.component);
}

static void compose(tac_resolver *resolver, tac_type_decl *type)
{
    if (type->parent) {
        const tac_type_decl *parent = &resolver->model->types.items[type->parent];
        for (int32_t i = 0; i < parent->parts.count; i++)
            TAC_APPEND(type->parts, parent->parts.items[i]);
        for (int32_t i = 0; i < parent->aliases.count; i++)
            TAC_APPEND(type->aliases, parent->aliases.items[i]);
        type->broken |= parent->broken;
    }
    mention_list mentions = {0};
    for (int32_t n = 0; n < type->nodes.count; n++)
        TAC_EACH_CHILD(node, type->nodes.items[n]) read_part(resolver, type, node, &mentions);
    for (int32_t i = 0; i < mentions.count; i++)
        if (mentions.items[i].removes)
            check_removal(resolver, type, mentions.items[i].component, mentions.items[i].spot);
    free(mentions.items);
}

/* Reports a chain of parents that loops or is too long, and cuts it. */
static void check_ancestry(tac_resolver *resolver, int32_t number)
{
    tac_type_decl *types = resolver->model->types.items;
    tac_source_span spot = tac_xml_get(types[number].nodes.items[0], "extends").spot;
    tac_buffer chain = {0};
    int32_t ancestor = types[number].parent;
    int32_t depth = 0;
    for (; ancestor && ancestor != number && depth < TAC_MAX_NESTING; depth++)
        ancestor = types[ancestor].parent;
    if (ancestor == number) {
        for (int32_t t = types[number].parent; t != number; t = types[t].parent)
            tac_buffer_print(&chain, "%s -> ", types[t].name);
        TAC_MISTAKE(resolver, spot, "'extends' forms a cycle: %s -> %s%s", types[number].name,
                    tac_buffer_text(&chain), types[number].name);
    } else if (ancestor) {
        int32_t later = types[ancestor].parent;
        for (depth = 0; later && later != ancestor && depth < TAC_MAX_NESTING; depth++)
            later = types[later].parent;
        /* The chain leads into a cycle, which is cut when one of its own types is checked. */
        if (later == ancestor)
            ancestor = 0;
        else
            TAC_MISTAKE(resolver, spot, "'extends' is nested deeper than the limit of %d",
                        TAC_MAX_NESTING);
    }
    if (ancestor) types[number].parent = 0;
    types[number].broken |= ancestor != 0;
    tac_buffer_free(&chain);
}

static void list_parents_first(tac_loader *loader, int32_t number, bool *listed)
{
    if (listed[number]) return;
    listed[number] = true;
    list_parents_first(loader, loader->model->types.items[number].parent, listed);
    TAC_APPEND(loader->type_order, number);
}

void tac_compose_types(tac_loader *loader)
{
    tac_model *model = loader->model;
    tac_type_decl *types = model->types.items;
    for (int32_t t = 1; t < model->types.count; t++) {
        tac_text parent = tac_xml_get(types[t].nodes.items[0], "extends");
        if (parent.text) types[t].parent = tac_resolve_type(loader->resolver, parent);
        types[t].broken = parent.text && !types[t].parent;
    }
    bool *listed = tac_allocate((size_t)model->types.count, sizeof(bool));
    for (int32_t t = 1; t < model->types.count; t++) check_ancestry(loader->resolver, t);
    for (int32_t t = 0; t < model->types.count; t++) list_parents_first(loader, t, listed);
    free(listed);

    tac_text seat_type = tac_xml_get(loader->root, "seat-type");
    if (seat_type.text) model->rules.seat_type = tac_resolve_type(loader->resolver, seat_type);
    model->has_bad_seat_type = seat_type.text && !model->rules.seat_type;

    add_part(model, &types[TAC_WORLD_TYPE], TAC_DECL_MATCH);
    if (model->components.items[TAC_DECL_NAMED].field_count)
        add_part(model, &types[TAC_WORLD_TYPE], TAC_DECL_NAMED);
    for (int32_t c = 0; c < model->components.count; c++)
        if (model->components.items[c].on_world) add_part(model, &types[TAC_WORLD_TYPE], c);
    int64_t size = 0;
    for (int32_t i = 0; i < loader->type_order.count && !loader->failed; i++) {
        tac_type_decl *type = &types[loader->type_order.items[i]];
        compose(loader->resolver, type);
        if (loader->input_component >= 0 && model->rules.seat_type &&
            type == &types[model->rules.seat_type])
            add_part(model, type, loader->input_component);
        size += type->aliases.count;
        for (int32_t p = 0; p < type->parts.count; p++)
            size += 1 + model->components.items[type->parts.items[p].component].field_count;
        loader->failed = size > TAC_MAX_TYPE_FIELDS;
        if (loader->failed)
            tac_error_set(loader->error, TAC_ERROR_LIMIT,
                          "the types' components and fields come to more than the limit of %d",
                          TAC_MAX_TYPE_FIELDS);
    }
    for (int32_t t = 0; t < model->types.count; t++)
        for (int32_t p = 0; p < types[t].parts.count; p++)
            TAC_APPEND(model->components.items[types[t].parts.items[p].component].types, t);
}
