/* The built-in functions that cast a ray: ray_distance() and ray_hit(). */
#include "content/expr/call.h"

/* Returns the number of a built-in's field, and sets `*component` to the number of that built-in.
 * Both are -1 if the game does not use it, or hides it with a component of its own. */
static int32_t find_built_in(tac_resolver *resolver, const char *name, int32_t *component)
{
    int32_t declaration = -1;
    const tac_field_decl *field = tac_find_field(resolver, name, &declaration);
    const tac_component_decl *found =
        field ? &resolver->model->components.items[declaration] : NULL;
    *component = found && found->native ? found->number : -1;
    return *component >= 0 ? field->number : -1;
}

/* Collider also accepts a game's own Position or Area, if its fields are as the built-in's are. */
static int32_t find_length(tac_resolver *resolver, const char *name)
{
    const tac_field_decl *decl = tac_find_field(resolver, name, NULL);
    return decl && decl->field.kind == TAC_FIXED && !decl->field.shared && !decl->field.max
               ? decl->number
               : -1;
}

static void link_rays(tac_resolver *resolver)
{
    static const char *const names[TAC_RAY_FIELDS] = {
        "Terrain.width",  "Terrain.height",  "Terrain.cell_size", "Terrain.blocked",
        "Position.x",     "Position.y",      "Area.width",        "Area.height",
        "Collider.shape", "Collider.radius", "Collider.layers",   "Collider.trigger"};
    tac_rules *rules = &resolver->model->rules;
    if (rules->compilation.rays) return;
    rules->compilation.rays = &rules->rays;
    for (int i = 0; i < TAC_RAY_FIELDS; i++)
        rules->rays.fields[i] = i >= TAC_RAY_X && i <= TAC_RAY_HEIGHT
                                    ? find_length(resolver, names[i])
                                    : find_built_in(resolver, names[i], &rules->rays.collider);
    find_built_in(resolver, "Motion.vx", &rules->rays.motion);
}

static tac_term build_ray(tac_call *c, int32_t result, tac_kind kind)
{
    for (int32_t i = 0; i < c->count; i++) {
        c->arguments[i] = tac_resolve_term(c->parser, c->arguments[i]);
        if (!c->arguments[i].expr) return TAC_BAD_TERM;
    }
    const bool from_entity = c->arguments[0].expr->kind == TAC_ENTITY;
    const int32_t needed = from_entity ? 3 : 4;
    if (c->count < needed || c->count > needed + 1) {
        TAC_MISTAKE(
            c->parser->resolver, c->spot,
            "a ray takes its start, which is an entity or an x and a y, then dx and dy, and "
            "then perhaps a mask of layers, as in %s(self, 10, 0, 1)",
            result == TAC_RAY_HIT ? "ray_hit" : "ray_distance");
        return TAC_BAD_TERM;
    }
    tac_term terms[TAC_OPERANDS];
    for (int axis = 0; axis < 2; axis++) {
        terms[axis] = from_entity ? tac_call_coordinate(c, c->arguments[0], axis ? "y" : "x")
                                  : tac_call_argument(c, axis, TAC_FIXED);
        terms[2 + axis] = tac_call_argument(c, needed - 2 + axis, TAC_FIXED);
    }
    terms[4] = c->count > needed ? tac_call_argument(c, needed, TAC_INT)
                                 : tac_call_constant(c, TAC_INT, -1);
    tac_expr node = {TAC_NODE_RAY, .kind = kind, .value = result, .spot = c->spot};
    for (int i = 0; i < TAC_OPERANDS; i++) {
        if (!terms[i].expr) return TAC_BAD_TERM;
        node.operands[i] = tac_expr_narrow(c->parser->resolver->arena, terms[i].expr);
    }
    if (!tac_need_match(c->parser, c->spot)) return TAC_BAD_TERM;
    link_rays(c->parser->resolver);
    return tac_node_term(c->parser, node);
}

tac_term tac_build_ray_distance(tac_call *c) { return build_ray(c, TAC_RAY_DISTANCE, TAC_FIXED); }
tac_term tac_build_ray_hit(tac_call *c) { return build_ray(c, TAC_RAY_HIT, TAC_ENTITY); }
