/* Turning a map's objects into a scenario's spawns: their types, names and owners, and their
 * properties as the values of fields. */
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "content/loader/scenario_map.h"
#include "logic/revision.h"

static bool spawns(const tac_map_object *object)
{
    return object->type.text && !tac_map_is_start(object);
}

static tac_text property_of(const tac_map_object *object, const char *name)
{
    for (int32_t i = 0; i < object->property_count; i++)
        if (!strcmp(object->properties[i].name.text, name)) return object->properties[i].value;
    return (tac_text){0};
}

/* Returns the property `name`, unless it is a class's default. Every object of the class would
 * share that, so it cannot name one entity. */
static tac_text name_property_of(const tac_map_object *object)
{
    for (int32_t i = 0; i < object->property_count; i++)
        if (!strcmp(object->properties[i].name.text, "name") && !object->properties[i].is_default)
            return object->properties[i].value;
    return (tac_text){0};
}

/* Returns the index of the object that a property refers to, or -1. In `ids`, an id is stored as
 * the scope of an empty name. */
static int32_t referred(const tac_scenario_map *map, const tac_map_property *property)
{
    int32_t id = 0;
    if (!tac_int_parse(property->value.text, strlen(property->value.text), &id)) return -1;
    return tac_names_find(&map->ids, id, "");
}

enum { TAKEN, WARNED, WRITTEN };

/* Notes the names that are written on the map's objects and in the scenario. */
static void note_written_names(const tac_scenario_map *map, tac_names *seen)
{
    for (int32_t i = 0; i < map->map->object_count; i++) {
        const tac_map_object *object = &map->map->objects[i];
        tac_text name = name_property_of(object);
        if (!name.text && !object->has_template_name) name = object->name;
        if (name.text && spawns(object)) tac_names_add(seen, WRITTEN, name.text, i);
    }
    TAC_EACH_CHILD(node, map->scenario)
        if (node->element == TAC_XML_PLACEMENT && tac_xml_get(node, "name").text)
            tac_names_add(seen, WRITTEN, tac_xml_get(node, "name").text, 0);
}

/* Decides the name of each object's entity. Tiled keeps an object's name when the object is copied,
 * so that name is used only if an expression could spell it and no other object has it. A property
 * `name` is always used, and is a mistake if it is bad. A name that comes from a template gives way
 * to the same name written anywhere else. */
static void take_labels(tac_resolver *resolver, tac_scenario_map *map)
{
    tac_names seen = {0};
    note_written_names(map, &seen);
    for (int32_t i = 0; i < map->map->object_count; i++) {
        const tac_map_object *object = &map->map->objects[i];
        if (!spawns(object)) continue;
        if (object->id) tac_names_add(&map->ids, object->id, "", i);
        tac_text label = object->name;
        map->names[i] = name_property_of(object);
        if (map->names[i].text || !label.text || !tac_name_valid(label.text, false)) continue;
        if (object->has_template_name && tac_names_find(&seen, WRITTEN, label.text) >= 0) continue;
        if (tac_names_add(&seen, TAKEN, label.text, i)) {
            map->names[i] = label;
        } else if (tac_names_add(&seen, WARNED, label.text, i)) {
            tac_text *first = &map->names[tac_names_find(&seen, TAKEN, label.text)];
            tac_mistakes_warning(resolver->report, label.spot,
                                 "an object on line %d is named '%s' too, so @%s names neither",
                                 tac_source_span_line(first->spot), label.text, label.text);
            *first = (tac_text){0};
        }
    }
    tac_names_free(&seen);
}

void tac_declare_area(tac_resolver *resolver, tac_source_span spot)
{
    tac_text name = {"area", spot};
    if (tac_model_find(resolver->model, TAC_NAMES_TYPE, name.text) >= 0) return;
    tac_xml *nodes = TAC_ARENA_NEW(resolver->arena, tac_xml, 2);
    tac_attribute class = {"class", name.spot, {"Area", name.spot}};
    nodes[0] = (tac_xml){"type", name.spot, TAC_XML_TYPE, .first_child = &nodes[1]};
    nodes[1] = (tac_xml){"component", name.spot, TAC_XML_PART,
                         tac_arena_copy(resolver->arena, &class, 1, sizeof class), 1};
    tac_type_decl type = {.name = name.text};
    TAC_APPEND(type.nodes, nodes);
    tac_declare(resolver, TAC_NAMES_TYPE, name, "type", resolver->model->types.count);
    TAC_APPEND(resolver->model->types, type);
}

/* Gives a name to each object that a property refers to, since the reference becomes an @name. */
static void name_referred(tac_resolver *resolver, tac_scenario_map *map,
                          const tac_map_property *property)
{
    for (int32_t i = 0; i < property->item_count; i++)
        name_referred(resolver, map, &property->items[i]);
    int32_t other = property->is_object ? referred(map, property) : -1;
    if (other < 0 || map->names[other].text) return;
    char name[32];
    snprintf(name, sizeof name, "object_%d", map->map->objects[other].id);
    map->names[other] =
        (tac_text){tac_arena_duplicate(resolver->arena, name), map->map->objects[other].spot};
}

void tac_prepare_objects(tac_resolver *resolver, tac_scenario_map *map)
{
    map->names = TAC_ARENA_NEW(resolver->arena, tac_text, map->map->object_count);
    take_labels(resolver, map);
    for (int32_t i = 0; i < map->map->object_count; i++) {
        const tac_map_object *object = &map->map->objects[i];
        if (!spawns(object)) continue;
        if (!strcmp(object->type.text, "area")) tac_declare_area(resolver, object->type.spot);
        for (int32_t p = 0; p < object->property_count; p++)
            name_referred(resolver, map, &object->properties[p]);
    }
}

/* --- Values. */

typedef struct spawning {
    tac_environment *env;
    const tac_scenario_map *map;
    const tac_map_object *object;
    const tac_type_decl *type;
} spawning;

#define SPAWN_WARNING(s, ...) tac_mistakes_warning((s)->env->resolver->report, __VA_ARGS__)
#define NOTE_HINT "; a property that is only a note starts with '#'"

/* The field that a property sets. All zero means that it sets none. */
typedef struct target {
    const char *component, *name;
    const tac_field_decl *field;
} target;

/* Finds a field by its name alone. Only one of the type's components may have a field of that
 * name. */
static target find_bare(const spawning *s, tac_text name)
{
    tac_resolver *resolver = s->env->resolver;
    target found = {0};
    for (int32_t p = 0; p < s->type->parts.count; p++) {
        int32_t number = s->type->parts.items[p].component;
        const tac_component_decl *component = &resolver->model->components.items[number];
        int32_t place = tac_model_find(resolver->model, number, name.text);
        if (place < 0) continue;
        if (found.field) {
            TAC_MISTAKE(resolver, name.spot, "'%s' has both %s.%s and %s.%s; say which is meant",
                        s->type->name, found.component, name.text, component->name, name.text);
            return (target){0};
        }
        found = (target){component->name, name.text, &component->fields[place]};
    }
    if (found.field || s->type->broken) return found;
    tac_suggestion near = {.word = name.text};
    tac_suggestion_consider(&near, "owner");
    for (int32_t p = 0; p < s->type->parts.count; p++)
        tac_suggest_from(resolver, s->type->parts.items[p].component, &near);
    SPAWN_WARNING(s, name.spot, "'%s' has no field '%s'%s", s->type->name, name.text,
                  tac_suggestion_or(&near, NOTE_HINT));
    return found;
}

/* Finds "Component.field", where the component may go by its alias. */
static target find_qualified(const spawning *s, tac_text name, const char *dot)
{
    tac_resolver *resolver = s->env->resolver;
    const tac_model *model = resolver->model;
    const char *class = tac_arena_text(resolver->arena, name.text, (size_t)(dot - name.text));
    int32_t number = tac_find_alias(s->type, class);
    if (number < 0) number = tac_model_find(model, TAC_NAMES_COMPONENT, class);
    if (number < 0 || !tac_model_part(s->type, number)) {
        tac_suggestion near = {.word = class};
        for (int32_t p = 0; p < s->type->parts.count; p++)
            tac_suggestion_consider(
                &near, model->components.items[s->type->parts.items[p].component].name);
        if (!s->type->broken)
            SPAWN_WARNING(s, name.spot, "'%s' has no %s component%s", s->type->name, class,
                          tac_suggestion_or(&near, NOTE_HINT));
        return (target){0};
    }
    const tac_component_decl *component = &model->components.items[number];
    int32_t fact = tac_model_find(model, tac_decider_names(number, TAC_INNER_FACTS), dot + 1);
    int32_t place = tac_model_find(model, number, dot + 1);
    if (fact >= 0 || place >= 0)
        return (target){class, dot + 1,
                        fact >= 0 ? &component->facts[fact] : &component->fields[place]};
    tac_suggestion near = {.word = dot + 1};
    tac_suggest_from(resolver, number, &near);
    tac_suggest_from(resolver, tac_decider_names(number, TAC_INNER_FACTS), &near);
    SPAWN_WARNING(s, name.spot, "%s has no field '%s'%s", component->name, dot + 1,
                  tac_suggestion_or(&near, NOTE_HINT));
    return (target){0};
}

static target find_target(const spawning *s, const tac_map_property *property)
{
    tac_text name = property->name;
    if (!strcmp(name.text, "owner") || !strcmp(name.text, "name")) return (target){0};
    const char *dot = strchr(name.text, '.');
    target found = dot ? find_qualified(s, name, dot) : find_bare(s, name);
    if (!found.field || !property->is_default ||
        (!found.field->field.shared && !found.field->read_only))
        return found;
    SPAWN_WARNING(s, name.spot, "this default is not used, since one '%s' cannot have its own %s",
                  s->type->name, name.text);
    return (target){0};
}

/* Appends the expression for a plain value. Returns false after a mistake. */
static bool print_value(const spawning *s, const tac_map_property *property, const tac_field *field,
                        tac_buffer *out)
{
    tac_resolver *resolver = s->env->resolver;
    tac_text value = property->value;
    int32_t other = property->is_object ? referred(s->map, property) : -1;
    if (property->is_nested) {
        TAC_MISTAKE(resolver, value.spot, "an item of %s cannot be a list or a class", field->name);
        return false;
    }
    if (property->labels && field->kind == TAC_ENUM) {
        tac_buffer_print(out, "%.*s", TAC_MAX_PARAM_BYTES, property->labels);
    } else if (!property->is_object) {
        tac_buffer_print(out, "%s", value.text);
    } else if (!strcmp(value.text, "0")) {
        tac_buffer_print(out, "none");
    } else if (other >= 0) {
        tac_buffer_print(out, "@%.*s", TAC_MAX_NAME_BYTES, s->map->names[other].text);
    } else {
        TAC_MISTAKE(resolver, value.spot, "no object with the id %.20s spawns an entity",
                    value.text);
        return false;
    }
    return true;
}

/* Returns the expression for a property's value, which is absent after a mistake. */
static tac_text value_of(const spawning *s, const tac_map_property *property,
                         const tac_field *field)
{
    tac_resolver *resolver = s->env->resolver;
    if (property->is_list && !field->max) {
        TAC_MISTAKE(resolver, property->name.spot, "this is a list, but %s holds one value",
                    field->name);
        return (tac_text){0};
    }
    tac_buffer text = {0};
    bool sound = property->item_count || print_value(s, property, field, &text);
    for (int32_t i = 0; sound && i < property->item_count; i++) {
        if (i) tac_buffer_print(&text, ", ");
        sound = print_value(s, &property->items[i], field, &text);
    }
    tac_text value = {sound ? tac_arena_duplicate(resolver->arena, tac_buffer_text(&text)) : NULL,
                      property->value.spot};
    tac_buffer_free(&text);
    return value;
}

/* The elements that a <spawn> would have in order to set what a property sets. A property is turned
 * into these, so that the reader of spawns can read it. */
typedef struct synthetic_part {
    target target;
    tac_xml part, value;
    tac_attribute class;
} synthetic_part;

static bool make_synthetic_part(const spawning *s, const tac_map_property *property,
                                synthetic_part *out)
{
    tac_source_span spot = property->name.spot;
    out->class = (tac_attribute){"class", spot, {out->target.component, spot}};
    out->value = (tac_xml){out->target.name, spot, TAC_XML_VALUE,
                           .content = value_of(s, property, &out->target.field->field)};
    out->part = (tac_xml){"component", spot, TAC_XML_SPAWN_PART,
                          &out->class, 1,    .first_child = &out->value};
    return out->value.content.text;
}

/* An object's `hp` overrules its template's `Health.hp`, although their names differ. */
static bool is_overruled(const spawning *s, const synthetic_part *parts, int32_t place)
{
    const tac_map_property *properties = s->object->properties;
    if (s->env->resolver->model->rules.revision == TAC_RULES_1_0) return false;
    for (int32_t p = 0; p < place; p++)
        if (parts[p].target.field == parts[place].target.field &&
            properties[p].precedence > properties[place].precedence)
            return true;
    return false;
}

static const tac_effect *read_properties(const spawning *s, int32_t type)
{
    if (!s->object->property_count) return NULL;
    synthetic_part *parts = tac_allocate((size_t)s->object->property_count, sizeof *parts);
    tac_xml spawn = {"spawn", s->object->spot, TAC_XML_PLACEMENT};
    tac_xml **link = &spawn.first_child;
    for (int32_t p = 0; p < s->object->property_count; p++) {
        const tac_map_property *property = &s->object->properties[p];
        parts[p].target = find_target(s, property);
        if (!parts[p].target.field || is_overruled(s, parts, p) ||
            !make_synthetic_part(s, property, &parts[p]))
            continue;
        *link = &parts[p].part;
        link = &parts[p].part.next;
    }
    s->env->self_types = &type;
    s->env->self_type_count = 1;
    const tac_effect *values = tac_read_spawn_values(s->env, &spawn, type);
    s->env->self_types = NULL;
    s->env->self_type_count = 0;
    free(parts);
    return values;
}

int32_t tac_fixed_field_of(const tac_model *model, int32_t type, int32_t component,
                           const char *name)
{
    const tac_field_decl *decl = tac_model_field(model, component, name);
    bool fits = decl && tac_model_part(&model->types.items[type], component) &&
                decl->field.kind == TAC_FIXED && !decl->field.shared && !decl->field.max;
    return fits ? decl->number : -1;
}

/* Puts a write in front of the others, so that a property may override it. */
static bool write_first(const spawning *s, tac_placement *placement, int32_t component,
                        const char *name, int64_t cells)
{
    int32_t field = tac_fixed_field_of(s->env->resolver->model, placement->type, component, name);
    if (field < 0) return false;
    tac_fixed value = tac_map_to_world(cells, s->map->rule.terrain.cell_size);
    tac_effect write = {TAC_EFFECT_WRITE, .field = field,
                        .value = tac_expr_constant(s->env->resolver->arena, TAC_FIXED, value),
                        .next = placement->values, .spot = s->object->spot};
    placement->values = tac_arena_copy(s->env->resolver->arena, &write, 1, sizeof write);
    return true;
}

static void write_place(const spawning *s, tac_placement *placement)
{
    tac_resolver *resolver = s->env->resolver;
    const tac_map_object *object = s->object;
    int32_t position = resolver->model->position_component;
    int32_t area = tac_model_find(resolver->model, TAC_NAMES_COMPONENT, "Area");
    write_first(s, placement, position, "y", object->centre.y);
    if (write_first(s, placement, position, "x", object->centre.x) &&
        !tac_map_holds(s->map->map, object->centre))
        TAC_MISTAKE(resolver, object->spot, "this object is outside the map");
    if (!object->size.x && !object->size.y) return;
    write_first(s, placement, area, "height", object->size.y);
    if (write_first(s, placement, area, "width", object->size.x) && !object->is_box)
        tac_mistakes_warning(resolver->report, object->spot,
                             "an Area is an upright rectangle, so it is the one round this shape");
}

static void read_owner(const spawning *s, tac_placement *placement)
{
    tac_text text = property_of(s->object, "owner");
    tac_environment constants = {.resolver = s->env->resolver, .param_space = s->env->param_space};
    int32_t seat = 0;
    if (!text.text || !tac_parse_constant(&constants, text, (tac_shape){TAC_INT}, &seat)) return;
    if (seat < 0 || seat > TAC_MAX_SEATS)
        TAC_MISTAKE(s->env->resolver, text.spot,
                    "owner is %d, but must be a seat from 1 to %d, or 0", seat, TAC_MAX_SEATS);
    placement->owner = tac_make_int(s->env->resolver, seat);
    placement->least_seats = seat;
}

static int32_t resolve_type(tac_resolver *resolver, tac_text name)
{
    if (tac_model_find(resolver->model, TAC_NAMES_TYPE, name.text) >= 0)
        return tac_resolve_type(resolver, name);
    tac_suggestion near = {.word = name.text};
    tac_suggestion_consider(&near, "start");
    tac_suggestion_consider(&near, "area");
    tac_suggest_from(resolver, TAC_NAMES_TYPE, &near);
    TAC_MISTAKE(resolver, name.spot, "the game has no type '%s' for this object to spawn%s",
                name.text, tac_suggestion_phrase(&near));
    return 0;
}

bool tac_place_object(tac_environment *env, const tac_scenario_map *map, int32_t place,
                      tac_placement *placement)
{
    const tac_map_object *object = &map->map->objects[place];
    int32_t type = spawns(object) ? resolve_type(env->resolver, object->type) : 0;
    if (!type) return false;
    spawning s = {env, map, object, &env->resolver->model->types.items[type]};
    *placement =
        (tac_placement){.type = type, .values = read_properties(&s, type), .spot = object->spot};
    write_place(&s, placement);
    read_owner(&s, placement);
    return true;
}
