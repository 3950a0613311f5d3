/* The model that a look's formulas resolve against. It is made from the schema and the game's XML,
 * and needs no native component. So a look means the same when the game is checked as it does on a
 * mirror that cannot load the game. A component's declaration here is its number in the schema. */
#include <string.h>

#include "content/looks/reader.h"
#include <tactus/planner.h>

static void add_components(tac_resolver *resolver, const tac_schema *schema)
{
    for (int32_t c = 0; c < schema->components.count; c++) {
        const tac_component *from = &schema->components.items[c];
        tac_component_decl *component = tac_add_component(resolver, (tac_text){from->name});
        component->number = c;
        for (int32_t f = 0; f < from->field_count; f++) {
            tac_field field = schema->fields.items[from->first_field + f];
            tac_add_field(resolver, component, (tac_text){field.name}, (tac_field_decl){field});
            component->fields[f].number = from->first_field + f;
        }
        for (int32_t t = 0; t < from->type_count; t++) TAC_APPEND(component->types, from->types[t]);
    }
}

static void add_types(tac_resolver *resolver, const tac_schema *schema)
{
    for (int32_t t = 0; t < schema->types.count; t++) {
        const tac_type *from = &schema->types.items[t];
        tac_type_decl type = {from->name};
        for (int32_t p = 0; p < from->part_count; p++)
            TAC_APPEND(type.parts,
                       (tac_part_decl){from->parts[p].component, from->parts[p].constants});
        tac_declare(resolver, TAC_NAMES_TYPE, (tac_text){type.name}, "type", t);
        TAC_APPEND(resolver->model->types, type);
    }
}

/* Adds what the schema does not hold of a <type> or the <world>: its parent and its aliases. */
static void read_type(tac_resolver *resolver, const tac_xml *node, int32_t type)
{
    const tac_schema *schema = resolver->model->schema;
    const char *parent = tac_xml_get(node, "extends").text;
    if (parent && type > 0)
        resolver->model->types.items[type].parent = tac_max(tac_schema_type(schema, parent), 0);
    TAC_EACH_CHILD(part, node) {
        tac_text alias = tac_xml_get(part, "as");
        int32_t component = tac_schema_component(schema, tac_xml_get(part, "class").text);
        if (alias.text && component >= 0) tac_add_game_alias(resolver, alias, component);
    }
}

/* The schema holds a planner's facts only as the bits of its fields "facts-0", "facts-1" and so on.
 * A fact that has the name of a field is left out, so that the name means the field. */
static void add_facts(tac_resolver *resolver, const tac_xml *node)
{
    tac_model *model = resolver->model;
    int32_t goap = tac_schema_component(model->schema, tac_xml_get(node, "name").text);
    if (goap < 0 || model->components.items[goap].facts) return;
    tac_field_decl *facts = TAC_ARENA_NEW(&model->arena, tac_field_decl, TAC_MAX_FACTS);
    model->components.items[goap].facts = facts;
    int32_t f = 0;
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_FACT || f == TAC_MAX_FACTS) continue;
        tac_text name = tac_xml_get(child, "name");
        const char *word = tac_format_name(resolver, "facts-%d", f / 32);
        facts[f] = (tac_field_decl){{name.text, TAC_BOOL, .send = TAC_SEND_NONE},
                                    tac_schema_field(model->schema, goap, word),
                                    .bit = tac_int_wrap(1U << f % 32)};
        if (!tac_model_field(model, goap, name.text))
            tac_declare(resolver, tac_decider_names(goap, TAC_INNER_FACTS), name, "fact", f);
        f++;
    }
}

static void copy_names(tac_resolver *resolver, const tac_model *game)
{
    for (int32_t i = 0; i < game->declared.count; i++) {
        tac_declared name = game->declared.items[i];
        if (name.space == TAC_NAMES_PARAM || name.space == TAC_NAMES_FUNCTION ||
            name.space == TAC_NAMES_ENTITY || name.space == TAC_NAMES_ENUM)
            tac_declare(resolver, name.space, name.name, "name", name.value);
    }
    for (int32_t i = 0; i < game->params.count; i++)
        TAC_APPEND(resolver->model->params, game->params.items[i]);
    for (int32_t i = 0; i < game->enums.count; i++)
        TAC_APPEND(resolver->model->enums, game->enums.items[i]);
    resolver->model->functions = game->functions;
}

tac_model *tac_look_model_create(const tac_loader *loader, const tac_schema *schema)
{
    TAC_ASSERT(schema->types.count > 0);
    const tac_model *game = loader->model;
    tac_model *model = tac_model_create(schema, game->rules.revision);
    /* What is declared twice has been reported already, or else nobody is told. */
    tac_mistakes ignored = {0};
    tac_resolver resolver = {model, &model->arena, &ignored};
    add_components(&resolver, schema);
    add_types(&resolver, schema);
    for (int32_t t = 0; t < game->types.count; t++)
        for (int32_t n = 0; n < game->types.items[t].nodes.count; n++)
            read_type(&resolver, game->types.items[t].nodes.items[n],
                      tac_schema_type(schema, game->types.items[t].name));
    for (int32_t i = 0; i < loader->declarations[TAC_XML_GOAP].count; i++)
        add_facts(&resolver, loader->declarations[TAC_XML_GOAP].items[i]);
    for (int32_t t = 1; t < schema->texts.count; t++)
        tac_declare(&resolver, TAC_NAMES_TEXT, (tac_text){schema->texts.items[t]}, "text", t);
    copy_names(&resolver, game);
    tac_mistakes_free(&ignored);

    const char *seat_type = loader->root ? tac_xml_get(loader->root, "seat-type").text : NULL;
    model->rules.seat_type = seat_type ? tac_max(tac_schema_type(schema, seat_type), 0) : 0;
    memcpy(model->rules.position, schema->position, sizeof schema->position);
    model->names_component = schema->names_component;
    for (int i = 0; schema->has_fog && i < 2; i++) model->fog_fields[i] = schema->fog_field + i;
    model->changes_types = model->is_finished = true;
    return model;
}
