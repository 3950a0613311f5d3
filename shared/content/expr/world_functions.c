/* The built-in functions that ask about entities and the map. Most are built from plain operations,
 * so that they are compiled like any other rule. */
#include "content/expr/call.h"
#include "logic/terrain.h"

static tac_term number(tac_call *c, int32_t value) { return tac_call_constant(c, TAC_INT, value); }

static tac_term test(tac_call *c, tac_op op, tac_term a, tac_term b)
{
    return tac_call_op(c, op, TAC_BOOL, a, b);
}

static tac_term read(tac_call *c, tac_node node, tac_kind kind, tac_term entity, int32_t field)
{
    tac_expr expr = {node, .kind = kind, .value = field, .operands = {entity.expr},
                     .spot = c->spot};
    return entity.expr ? tac_node_term(c->parser, expr) : TAC_BAD_TERM;
}

static tac_term is_alive(tac_call *c, tac_term entity)
{
    if (!entity.expr || !tac_need_match(c->parser, c->spot)) return TAC_BAD_TERM;
    tac_term type = read(c, TAC_NODE_TYPE, TAC_TYPE, entity, 0);
    return test(c, TAC_OP_NOT_EQUAL, type, tac_call_constant(c, TAC_TYPE, 0));
}

tac_term tac_build_alive(tac_call *c) { return is_alive(c, tac_call_argument(c, 0, TAC_ENTITY)); }

tac_term tac_call_coordinate(tac_call *c, tac_term entity, const char *axis)
{
    int32_t position = entity.expr ? tac_resolve_position(c->parser->resolver, c->spot) : -1;
    if (position < 0) return TAC_BAD_TERM;
    bool own = entity.expr->node == TAC_NODE_SELF && tac_self_has(c->parser, position);
    return tac_field_term(c->parser, own ? NULL : &entity, position, (tac_text){axis, c->spot},
                          c->spot);
}

/* With a point at one end and an entity at the other, puts the entity's coordinates in its place.
 */
static void spread_entity(tac_call *c)
{
    tac_term *arguments = c->arguments;
    const int32_t at = arguments[0].expr && arguments[0].expr->kind == TAC_ENTITY ? 0 : 2;
    const tac_term entity = arguments[at];
    if (!entity.expr || entity.whole_list || entity.expr->kind != TAC_ENTITY) return;
    if (!at) arguments[3] = arguments[2];
    if (!at) arguments[2] = arguments[1];
    arguments[at] = tac_call_coordinate(c, entity, "x");
    arguments[at + 1] = tac_call_coordinate(c, entity, "y");
    c->count = 4;
}

tac_term tac_build_distance(tac_call *c)
{
    if (c->count == 3) spread_entity(c);
    if (c->count == 3) {
        TAC_MISTAKE(c->parser->resolver, c->spot,
                    "distance() takes two entities, or dx and dy, or x0, y0, x1 and y1");
        return TAC_BAD_TERM;
    }
    if (c->count == 2 && c->arguments[0].expr && c->arguments[0].expr->kind == TAC_ENTITY) {
        tac_term ends[2] = {tac_call_argument(c, 0, TAC_ENTITY),
                            tac_call_argument(c, 1, TAC_ENTITY)};
        for (c->count = 0; c->count < 4; c->count++)
            c->arguments[c->count] =
                tac_call_coordinate(c, ends[c->count / 2], c->count % 2 ? "y" : "x");
    }
    for (int32_t i = 0; i < c->count; i++) c->arguments[i] = tac_call_argument(c, i, TAC_FIXED);
    /* Coordinates are places in the world, so they stop at its edge. */
    for (int32_t i = 0; c->count == 4 && i < 4; i++)
        c->arguments[i].expr = tac_expr_narrow(c->parser->resolver->arena, c->arguments[i].expr);
    for (int32_t i = 0; c->count == 4 && i < 2; i++)
        c->arguments[i] =
            tac_call_op(c, TAC_OP_GAP, TAC_FIXED, c->arguments[i], c->arguments[i + 2]);
    return tac_call_op(c, TAC_OP_LENGTH, TAC_FIXED, c->arguments[0], c->arguments[1]);
}

tac_term tac_build_friends(tac_call *c)
{
    const tac_model *model = c->parser->resolver->model;
    int32_t field = model->schema->team_field;
    tac_term seats[2] = {tac_call_argument(c, 0, TAC_INT), tac_call_argument(c, 1, TAC_INT)};
    tac_term same = test(c, TAC_OP_EQUAL, seats[0], seats[1]);
    if (!tac_is_plain_int(model, field) || !model->rules.seat_type) return same;
    tac_term teams[2];
    for (int i = 0; i < 2; i++) {
        tac_term entity = tac_seat_term(c->parser, seats[i], TAC_MATCH_ENTITIES, c->spot);
        teams[i] = read(c, TAC_NODE_FIELD, TAC_INT, entity, field);
    }
    tac_term has_team = test(c, TAC_OP_NOT_EQUAL, teams[0], number(c, 0));
    tac_term same_team = test(c, TAC_OP_EQUAL, teams[0], teams[1]);
    return test(c, TAC_OP_OR, same, test(c, TAC_OP_AND, has_team, same_team));
}

tac_term tac_build_sees(tac_call *c)
{
    const tac_model *model = c->parser->resolver->model;
    const int32_t *fog = model->fog_fields;
    tac_term seat = tac_call_argument(c, 0, TAC_INT);
    tac_term entity = tac_call_argument(c, 1, TAC_ENTITY);
    tac_term alive = is_alive(c, entity);
    if (!tac_is_plain_int(model, fog[0]) || !tac_is_plain_int(model, fog[1])) return alive;

    tac_term bit = tac_call_op(c, TAC_OP_SUBTRACT, TAC_INT, seat, number(c, 1));
    tac_term choice[] = {test(c, TAC_OP_LESS, bit, number(c, 32)),
                         read(c, TAC_NODE_FIELD, TAC_INT, entity, fog[0]),
                         read(c, TAC_NODE_FIELD, TAC_INT, entity, fog[1])};
    tac_term word = tac_op_term(c->parser, TAC_OP_SELECT, TAC_INT, choice, 3, c->spot);
    tac_term shown = test(c, TAC_OP_EQUAL, test(c, TAC_OP_BIT, word, bit), number(c, 0));
    tac_term owned = test(c, TAC_OP_EQUAL, read(c, TAC_NODE_OWNER, TAC_INT, entity, 0), seat);
    return test(c, TAC_OP_AND, alive, test(c, TAC_OP_OR, shown, owned));
}

/* Reads a field of the world, or with an index, an item of its list. */
static tac_term read_world(tac_call *c, const tac_field_decl *field, const tac_expr *index)
{
    const tac_expr *world = tac_call_constant(c, TAC_ENTITY, TAC_WORLD_ID).expr;
    return tac_node_term(c->parser, (tac_expr){index ? TAC_NODE_ITEM : TAC_NODE_FIELD,
                                               .kind = field->field.kind, .value = field->number,
                                               .operands = {world, index}, .spot = c->spot});
}

/* A point is blocked in a blocked cell and off the map. If there is no map, no point is. */
static tac_term is_point_blocked(tac_call *c, tac_term x, tac_term y)
{
    const tac_component_decl *terrain = tac_find_terrain(c->parser->resolver->model);
    if (!terrain || !terrain->types.count || terrain->types.items[0] != TAC_WORLD_TYPE)
        return tac_call_constant(c, TAC_BOOL, false);

    x.expr = tac_expr_narrow(c->parser->resolver->arena, x.expr);
    y.expr = tac_expr_narrow(c->parser->resolver->arena, y.expr);
    tac_term width = read_world(c, &terrain->fields[TAC_TERRAIN_WIDTH], NULL);
    tac_term height = read_world(c, &terrain->fields[TAC_TERRAIN_HEIGHT], NULL);
    tac_term size = read_world(c, &terrain->fields[TAC_TERRAIN_CELL_SIZE], NULL);
    tac_term column = tac_call_op(c, TAC_OP_DIVIDE, TAC_INT, x, size);
    tac_term row = tac_call_op(c, TAC_OP_DIVIDE, TAC_INT, y, size);
    tac_term padded = tac_call_op(c, TAC_OP_ADD, TAC_INT, width, number(c, 31));
    tac_term words = tac_call_op(c, TAC_OP_DIVIDE, TAC_INT, padded, number(c, 32));
    tac_term index =
        tac_call_op(c, TAC_OP_ADD, TAC_INT, tac_call_op(c, TAC_OP_MULTIPLY, TAC_INT, row, words),
                    tac_call_op(c, TAC_OP_DIVIDE, TAC_INT, column, number(c, 32)));
    if (!index.expr) return TAC_BAD_TERM;

    tac_term word = read_world(c, &terrain->fields[TAC_TERRAIN_BLOCKED], index.expr);
    tac_term least = tac_call_op(c, TAC_OP_MIN, TAC_FIXED, x, y);
    tac_term result = test(c, TAC_OP_BIT, word, column);
    result = test(c, TAC_OP_OR, result, test(c, TAC_OP_LESS, least, number(c, 0)));
    result = test(c, TAC_OP_OR, result, test(c, TAC_OP_LESS_OR_EQUAL, width, column));
    return test(c, TAC_OP_OR, result, test(c, TAC_OP_LESS_OR_EQUAL, height, row));
}

tac_term tac_build_blocked(tac_call *c)
{
    if (c->count == 3)
        TAC_MISTAKE(c->parser->resolver, c->spot,
                    "blocked() takes x and y, or x, y, width and height");
    tac_expr node = {TAC_NODE_BLOCKED, .kind = TAC_BOOL, .spot = c->spot};
    bool good = c->count != 3 && tac_need_match(c->parser, c->spot);
    for (int32_t i = 0; i < c->count; i++) {
        c->arguments[i] = tac_call_argument(c, i, TAC_FIXED);
        node.operands[i] = c->arguments[i].expr;
        good &= node.operands[i] != NULL;
    }
    if (good && c->count == 2) return is_point_blocked(c, c->arguments[0], c->arguments[1]);
    return good ? tac_node_term(c->parser, node) : TAC_BAD_TERM;
}

/* Takes an entity, or an x and a y, from the arguments at `*next`. For an entity, it adds the test
 * that the entity is alive to `alive`. Returns the entity, or the constant `none`. */
static tac_term take_place(tac_call *c, int32_t *next, tac_term place[2], tac_term *alive)
{
    tac_term first = *next < c->count ? c->arguments[*next] : TAC_BAD_TERM;
    if (first.expr && first.expr->kind == TAC_ENTITY) {
        place[0] = tac_call_coordinate(c, first, "x");
        place[1] = tac_call_coordinate(c, first, "y");
        *alive = test(c, TAC_OP_AND, *alive, is_alive(c, first));
        ++*next;
        return first;
    }
    for (int axis = 0; axis < 2; axis++, ++*next)
        place[axis] =
            first.expr && *next < c->count ? tac_call_argument(c, *next, TAC_FIXED) : TAC_BAD_TERM;
    return tac_call_constant(c, TAC_ENTITY, 0);
}

/* As with Travel, a walker that is in range already need not be able to move. */
static tac_term is_in_range(tac_call *c, const tac_term from[2], const tac_term to[2],
                            tac_term range)
{
    tac_term dx = tac_call_op(c, TAC_OP_GAP, TAC_FIXED, from[0], to[0]);
    tac_term dy = tac_call_op(c, TAC_OP_GAP, TAC_FIXED, from[1], to[1]);
    tac_term distance = tac_call_op(c, TAC_OP_LENGTH, TAC_FIXED, dx, dy);
    if (distance.expr && distance.expr->is_long)
        distance.expr = tac_short_distance(c->parser->resolver, distance.expr);
    return test(c, TAC_OP_LESS_OR_EQUAL, distance, range);
}

/* `walker` is the constant `none` if only a point is given. The walker's region is a node of its
 * own, so that a search works it out once for all the candidates. */
static tac_term has_way(tac_call *c, tac_term walker, tac_term from[2], tac_term to[2],
                        tac_term range)
{
    tac_resolver *resolver = c->parser->resolver;
    tac_term *parts[] = {&walker, &from[0], &from[1], &to[0], &to[1], &range};
    for (int32_t i = 0; i < TAC_COUNT(parts); i++) {
        if (!parts[i]->expr) return TAC_BAD_TERM;
        parts[i]->expr = tac_expr_narrow(resolver->arena, parts[i]->expr);
    }
    if (!tac_need_match(c->parser, c->spot)) return TAC_BAD_TERM;
    const tac_reach_rule *rule = &resolver->model->rules.reach;
    if (!rule->class) return tac_call_constant(c, TAC_BOOL, true);
    const tac_expr *radius = tac_make_field(resolver, walker.expr, rule->fields[TAC_REACH_RADIUS]);
    tac_expr node = {TAC_NODE_REGION, .kind = TAC_INT,
                     .operands = {from[0].expr, from[1].expr, radius, walker.expr},
                     .spot = c->spot};
    const tac_expr *region = tac_node_term(c->parser, node).expr;
    if (!region) return TAC_BAD_TERM;
    node = (tac_expr){TAC_NODE_REACHES, .kind = TAC_BOOL,
                      .operands = {to[0].expr, to[1].expr, radius, region, range.expr},
                      .spot = c->spot};
    tac_term way = tac_node_term(c->parser, node);
    bool has_range = range.expr->node != TAC_NODE_CONSTANT || range.expr->value > 0;
    return has_range ? test(c, TAC_OP_OR, is_in_range(c, from, to, range), way) : way;
}

tac_term tac_build_reachable(tac_call *c)
{
    for (int32_t i = 0; i < c->count; i++) {
        c->arguments[i] = tac_resolve_term(c->parser, c->arguments[i]);
        if (!c->arguments[i].expr) return TAC_BAD_TERM;
    }
    tac_term places[2][2];
    tac_term alive = tac_call_constant(c, TAC_BOOL, true);
    int32_t next = 0;
    tac_term walker = take_place(c, &next, places[0], &alive);
    take_place(c, &next, places[1], &alive);
    tac_term range = next < c->count ? tac_call_argument(c, next++, TAC_FIXED)
                                     : tac_call_constant(c, TAC_FIXED, 0);
    if (next == c->count)
        return test(c, TAC_OP_AND, alive, has_way(c, walker, places[0], places[1], range));
    TAC_MISTAKE(c->parser->resolver, c->spot,
                "reachable() takes two places, each an entity or an x and a y, and then perhaps a "
                "range, as in reachable(self, target, 2)");
    return TAC_BAD_TERM;
}
