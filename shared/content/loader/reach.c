/* Connecting a game to the navigator: the fields that it reads, and where a new unit came from. */
#include "nav/reach.h"

#include "content/loader/effects.h"

static int32_t find_field(tac_resolver *resolver, const char *name, tac_reach_field which,
                          int32_t *component)
{
    const tac_field_decl *field = tac_find_field(resolver, name, component);
    if (!field || field->number < 0 || (field->field.max > 0) != (which == TAC_REACH_BLOCKED))
        return -1;
    /* A game's own component may hide Travel, and then nothing steers its entities. */
    bool is_native = resolver->model->components.items[*component].native != NULL;
    return is_native || which < TAC_REACH_MAP_FIELDS ? field->number : -1;
}

void tac_link_reach(tac_loader *loader)
{
    static const char *const names[TAC_REACH_FIELDS] = {
        "Terrain.width",          "Terrain.height",          "Terrain.cell_size", "Terrain.blocked",
        (TAC_POSITION_NAME ".x"), (TAC_POSITION_NAME ".y"),  "Area.width",        "Area.height",
        "Gate.admits_team",       (TAC_TEAM_NAME ".number"), "Travel.radius",     "Travel.stage",
        "Travel.marks",           "Travel.post_x",           "Travel.post_y",     "Travel.place_x",
        "Travel.place_y"};
    tac_reach_rule *rule = &loader->model->rules.reach;
    int32_t component = -1;
    for (int i = 0; i < TAC_REACH_FIELDS; i++)
        rule->fields[i] = find_field(loader->resolver, names[i], (tac_reach_field)i, &component);
    if (rule->fields[TAC_REACH_ADMITS_TEAM] < 0) rule->fields[TAC_REACH_TEAM] = -1;
    const tac_field_decl *opaque = tac_find_field(loader->resolver, "Obstacle.opaque", &component);
    rule->obstacle =
        opaque && opaque->number >= 0 ? loader->model->components.items[component].number : -1;
    rule->class = rule->fields[TAC_REACH_BLOCKED] >= 0 ? &tac_nav_reach : NULL;
}

const tac_effect *tac_add_origin(tac_environment *env, int32_t type, const tac_effect *values,
                                 tac_source_span spot)
{
    tac_resolver *resolver = env->resolver;
    const tac_rules *rules = &resolver->model->rules;
    int32_t travel = -1;
    tac_find_field(resolver, "Travel.post_x", &travel);
    if (rules->revision == TAC_RULES_1_0 || !rules->reach.class || env->no_self ||
        !env->self_type_count || rules->position[0] < 0 ||
        rules->reach.fields[TAC_REACH_POST_X] < 0 || rules->reach.fields[TAC_REACH_POST_Y] < 0 ||
        (type > 0 && !tac_model_part(&resolver->model->types.items[type], travel)))
        return values;
    const tac_expr *self = tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0);
    tac_chain chain = {0};
    for (int axis = 0; axis < 2; axis++)
        tac_chain_add(resolver, &chain,
                      tac_make_set(env, rules->reach.fields[TAC_REACH_POST_X + axis],
                                   tac_make_field(resolver, self, rules->position[axis]), spot));
    chain.last->next = values;
    return chain.first;
}
