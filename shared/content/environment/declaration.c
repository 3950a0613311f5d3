/* Reading an <environment> as a whole, and its rewards. */
#include "content/environment/declaration.h"

enum { DEFAULT_SECONDS = 600 };

tac_environment tac_environment_scope(tac_resolver *resolver, bool of_entity)
{
    const int32_t *seat_type = &resolver->model->rules.seat_type;
    tac_environment env = {resolver, true, .site = "environment"};
    if (!of_entity && *seat_type) {
        env.self_types = seat_type;
        env.self_type_count = 1;
    } else if (!of_entity) {
        env.no_self = "the game has no seat-type; start from world or from a search";
    }
    tac_add_local(&env, (tac_text){"me"}, (tac_shape){TAC_INT});
    tac_add_local(&env, (tac_text){""}, (tac_shape){TAC_ENTITY});
    return env;
}

void tac_refuse_draws(tac_environment *env, const tac_xml *node)
{
    if (env->draws)
        TAC_MISTAKE(env->resolver, node->spot, "an environment cannot draw a random number");
    env->draws = 0;
}

bool tac_is_real_type(const tac_model *model, int32_t type)
{
    const bool *imagined = model->rules.computer.imagined;
    return type != TAC_WORLD_TYPE && !(imagined && imagined[type]);
}

static double read_number(tac_resolver *resolver, const tac_xml *node, const char *name,
                          int32_t fallback)
{
    int32_t value = fallback * TAC_ONE;
    if (tac_xml_get(node, name).text)
        tac_parse_constant(&(tac_environment){.resolver = resolver}, tac_xml_get(node, name),
                           (tac_shape){TAC_FIXED}, &value);
    return (double)value / TAC_ONE;
}

static tac_reward_decl read_reward(tac_resolver *resolver, const tac_xml *node)
{
    tac_reward_decl reward = {.is_change = tac_xml_get(node, "change").text != NULL,
                              .weight = read_number(resolver, node, "weight", 1)};
    if (reward.is_change == (tac_xml_get(node, "value").text != NULL)) {
        TAC_MISTAKE(resolver, node->spot, "<reward> needs either 'value' or 'change'");
        return reward;
    }
    const tac_text text = tac_xml_get(node, reward.is_change ? "change" : "value");
    tac_environment env = tac_environment_scope(resolver, false);
    tac_shape shape;
    reward.value = tac_parse_any(&env, text, &shape);
    tac_refuse_draws(&env, node);
    if (shape.kind > TAC_BOOL)
        TAC_MISTAKE(resolver, text.spot, "a reward is a number, and this is %s",
                    tac_describe_kind(shape.kind));
    if (shape.kind == TAC_FIXED) reward.weight /= TAC_ONE;
    return reward;
}

static void check_sizes(tac_resolver *resolver, const tac_xml *node,
                        const tac_environment_decl *decl)
{
    int64_t floats = 0;
    int64_t mask_bytes = 0;
    for (const tac_observed_decl *part = decl->parts; part < decl->parts + decl->part_count; part++)
        floats += (int64_t)part->height * part->width * part->channel_count;
    for (int32_t g = 0; g < decl->group_count; g++)
        mask_bytes += (int64_t)decl->groups[g].actor_count * decl->groups[g].choice_count;
    if (!decl->part_count)
        TAC_MISTAKE(resolver, node->spot, "<environment> needs <globals>, <planes> or <entities>");
    if (!decl->group_count) TAC_MISTAKE(resolver, node->spot, "<environment> needs <actions>");
    if (floats > TAC_MAX_ENV_OBSERVATION)
        TAC_MISTAKE(resolver, node->spot, "an observation has more than the limit of %d values",
                    TAC_MAX_ENV_OBSERVATION);
    if (mask_bytes > TAC_MAX_ENV_MASK)
        TAC_MISTAKE(resolver, node->spot, "a mask has more than the limit of %d values",
                    TAC_MAX_ENV_MASK);
}

const tac_environment_decl *tac_read_environment(tac_resolver *resolver, const tac_xml *node)
{
    TAC_ASSERT(resolver->model->is_finished && node->element == TAC_XML_ENVIRONMENT);
    tac_environment_decl *decl = TAC_ARENA_NEW(resolver->arena, tac_environment_decl, 1);
    decl->frame_skip = tac_read_int(resolver, node, "frame-skip", 1, TAC_MAX_FRAME_SKIP, 1);
    decl->max_ticks = tac_read_int(resolver, node, "max-ticks", 1, TAC_MAX_TICK,
                                   DEFAULT_SECONDS * resolver->model->schema->tick_rate);
    decl->win = read_number(resolver, node, "win", 1);
    decl->loss = read_number(resolver, node, "loss", -1);
    tac_environment env = tac_environment_scope(resolver, false);
    decl->ends = tac_parse_attribute(&env, node, "ends", TAC_BOOL);
    tac_refuse_draws(&env, node);

    /* The parts come first, since actions name them. */
    TAC_EACH_CHILD(child, node)
        if (child->element != TAC_XML_ACTIONS && child->element != TAC_XML_REWARD &&
            tac_has_room(resolver, child->spot, decl->part_count, TAC_MAX_ENV_PARTS,
                         "parts of an observation"))
            tac_read_observed(resolver, child, decl);
    TAC_EACH_CHILD(child, node) {
        if (child->element == TAC_XML_ACTIONS &&
            tac_has_room(resolver, child->spot, decl->group_count, TAC_MAX_ENV_GROUPS,
                         "groups of actions"))
            tac_read_group(resolver, child, decl);
        if (child->element == TAC_XML_REWARD &&
            tac_has_room(resolver, child->spot, decl->reward_count, TAC_MAX_ENV_REWARDS, "rewards"))
            decl->rewards[decl->reward_count++] = read_reward(resolver, child);
    }
    /* A part or a group that had a mistake may have been cut out. */
    if (!resolver->report->error_count) check_sizes(resolver, node, decl);
    return decl;
}

const tac_xml *tac_check_environments(tac_loader *loader)
{
    const tac_nodes nodes = loader->declarations[TAC_XML_ENVIRONMENT];
    tac_model model = *loader->model;
    tac_resolver resolver = *loader->resolver;
    tac_arena arena = {0};
    resolver.model = &model;
    resolver.arena = &arena;
    /* After a mistake in the game, its commands may be incomplete. */
    for (int32_t i = 0; i < nodes.count && !loader->report->error_count; i++) {
        tac_read_environment(&resolver, nodes.items[i]);
        tac_arena_free(&arena);
    }
    return nodes.count ? nodes.items[nodes.count - 1] : NULL;
}
