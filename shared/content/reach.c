/* What a game's logic shares with the navigator: reachable(), and where a new unit came from. */
#include "nav/reach.h"

#include "content/syntax.h"

static int32_t find_field(tac_loader *loader, const char *name, tac_reach_field which,
                          int32_t *component)
{
    const tac_field_decl *field = tac_find_field(loader, name, component);
    if (!field || field->number < 0 || (field->field.max > 0) != (which == TAC_REACH_BLOCKED))
        return -1;
    /* A game's own component may hide Travel, and then nothing steers its entities. */
    bool is_native = loader->model->components.items[*component].native != NULL;
    return is_native || which < TAC_REACH_MAP_FIELDS ? field->number : -1;
}

void tac_link_reach(tac_loader *loader)
{
    static const char *const names[TAC_REACH_FIELDS] = {
        "Terrain.width", "Terrain.height", "Terrain.cell_size", "Terrain.blocked",
        "Position.x",    "Position.y",     "Area.width",        "Area.height",
        "Travel.radius", "Travel.stage",   "Travel.marks",      "Travel.post_x",
        "Travel.post_y", "Travel.place_x", "Travel.place_y"};
    tac_reach_rule *rule = &loader->content->rules.reach;
    int32_t component = -1;
    for (int i = 0; i < TAC_REACH_FIELDS; i++)
        rule->fields[i] = find_field(loader, names[i], (tac_reach_field)i, &component);
    const tac_field_decl *opaque = tac_find_field(loader, "Obstacle.opaque", &component);
    rule->obstacle =
        opaque && opaque->number >= 0 ? loader->model->components.items[component].number : -1;
    rule->class = rule->fields[TAC_REACH_BLOCKED] >= 0 ? &tac_nav_reach : NULL;
}

static tac_term test(tac_parser *parser, tac_op op, tac_term a, tac_term b, tac_spot spot)
{
    return tac_op_term(parser, op, TAC_BOOL, (tac_term[]){a, b}, 2, spot);
}

/* As with Travel, a walker that is in range already need not be able to move. */
static tac_term is_in_range(tac_parser *parser, const tac_reach_question *q, tac_spot spot)
{
    tac_term gaps[2];
    for (int axis = 0; axis < 2; axis++)
        gaps[axis] = tac_op_term(parser, TAC_OP_GAP, TAC_FIXED,
                                 (tac_term[]){q->from[axis], q->to[axis]}, 2, spot);
    tac_term distance = tac_op_term(parser, TAC_OP_LENGTH, TAC_FIXED, gaps, 2, spot);
    if (distance.expr && distance.expr->is_long)
        distance.expr = tac_short_distance(parser->loader, distance.expr);
    return test(parser, TAC_OP_LESS_OR_EQUAL, distance, q->range, spot);
}

/* The walker's region is a node of its own, so that a search works it out once for all the
 * candidates. */
static tac_term has_way(tac_parser *parser, const tac_reach_question *q, tac_spot spot)
{
    const tac_reach_rule *rule = &parser->loader->model->rules.reach;
    if (!rule->class) return tac_constant_term(parser, TAC_BOOL, true, spot);
    const tac_expr *radius =
        tac_make_field(parser->loader, q->walker.expr, rule->fields[TAC_REACH_RADIUS]);
    tac_term region = tac_node_term(
        parser, (tac_expr){TAC_NODE_REGION, .kind = TAC_INT,
                           .operands = {q->from[0].expr, q->from[1].expr, radius, q->walker.expr},
                           .spot = spot});
    if (!region.expr) return TAC_BAD_TERM;
    tac_term way = tac_node_term(
        parser,
        (tac_expr){TAC_NODE_REACHES, .kind = TAC_BOOL,
                   .operands = {q->to[0].expr, q->to[1].expr, radius, region.expr, q->range.expr},
                   .spot = spot});
    bool has_range = q->range.expr->node != TAC_NODE_CONSTANT || q->range.expr->value > 0;
    return has_range ? test(parser, TAC_OP_OR, is_in_range(parser, q, spot), way, spot) : way;
}

tac_term tac_reachable_term(tac_parser *parser, const tac_reach_question *question, tac_spot spot)
{
    tac_reach_question q = *question;
    tac_term *parts[] = {&q.walker, &q.from[0], &q.from[1], &q.to[0], &q.to[1], &q.range};
    for (int32_t i = 0; i < TAC_COUNT(parts); i++) {
        if (!parts[i]->expr) return TAC_BAD_TERM;
        parts[i]->expr = tac_expr_narrow(parser->loader->arena, parts[i]->expr);
    }
    return tac_need_match(parser, spot) ? has_way(parser, &q, spot) : TAC_BAD_TERM;
}

const tac_effect *tac_add_origin(tac_setting *setting, int32_t type, const tac_effect *values,
                                 tac_spot spot)
{
    tac_loader *loader = setting->loader;
    const tac_rules *rules = &loader->model->rules;
    int32_t travel = -1;
    tac_find_field(loader, "Travel.post_x", &travel);
    if (rules->revision == TAC_RULES_1_0 || !rules->reach.class || setting->no_self ||
        !setting->self_type_count || rules->position[0] < 0 ||
        rules->reach.fields[TAC_REACH_POST_X] < 0 || rules->reach.fields[TAC_REACH_POST_Y] < 0 ||
        (type > 0 && !tac_model_part(&loader->model->types.items[type], travel)))
        return values;
    const tac_expr *self = tac_make_leaf(loader, TAC_NODE_SELF, TAC_ENTITY, 0);
    tac_chain chain = {0};
    for (int axis = 0; axis < 2; axis++)
        tac_chain_add(loader, &chain,
                      tac_make_set(setting, rules->reach.fields[TAC_REACH_POST_X + axis],
                                   tac_make_field(loader, self, rules->position[axis]), spot));
    chain.last->next = values;
    return chain.first;
}
