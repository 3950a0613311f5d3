/* Loading an environment, and describing its arrays. */
#include "env/env.h"

#include <stdio.h>

#include "logic/terrain.h"
#include "world/format.h"

/* Returns the root of a file that holds one <environment>, or NULL after reporting why not. */
static const tac_xml *parse_file(tac_resolver *resolver, const tac_file *file)
{
    const tac_source *source = tac_source_decode(resolver->arena, file->name, file->bytes, NULL);
    tac_xml *root = tac_xml_parse(resolver->arena, source, resolver->report);
    if (!root || !tac_grammar_check(root, resolver->arena, resolver->report)) return NULL;
    if (root->element == TAC_XML_ENVIRONMENT) return root;
    TAC_MISTAKE(resolver, root->spot, "this file must start with <environment>, not <%s>",
                root->tag);
    return NULL;
}

static bool read_declaration(tac_env *env, const tac_file *file, tac_error *error)
{
    tac_mistakes report = {0};
    tac_resolver resolver = {&env->model, &env->arena, &report};
    const tac_xml *node =
        file ? parse_file(&resolver, file) : tac_content_environment(env->content);
    if (node) {
        resolver.default_spot = node->spot;
        env->decl = tac_read_environment(&resolver, node);
    }
    const bool is_good = node && !report.error_count;
    tac_mistakes_deliver(&report, &(tac_content_desc){0}, error);
    tac_mistakes_free(&report);
    return is_good;
}

static bool read_default(tac_env *env, tac_error *error)
{
    tac_buffer xml = {0};
    tac_write_default_environment(&env->model, &xml);
    env->layout.default_xml = tac_arena_duplicate(&env->arena, tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    return read_declaration(
        env, &(tac_file){"the default environment", tac_bytes_of_text(env->layout.default_xml)},
        error);
}

static tac_env_part describe_part(tac_env *env, const tac_observed_decl *part)
{
    tac_env_channel *channels = TAC_ARENA_NEW(&env->arena, tac_env_channel, part->channel_count);
    for (int32_t c = 0; c < part->channel_count; c++)
        channels[c] = (tac_env_channel){part->channels[c].name, part->channels[c].low,
                                        part->channels[c].high};
    const tac_env_part_kind kind = part->element == TAC_XML_GLOBALS  ? TAC_ENV_GLOBALS
                                   : part->element == TAC_XML_PLANES ? TAC_ENV_PLANES
                                                                     : TAC_ENV_ENTITIES;
    return (tac_env_part){part->name,   kind,        env->layout.observation_size,
                          part->height, part->width, part->channel_count,
                          channels};
}

static void lay_out(tac_env *env)
{
    const tac_environment_decl *decl = env->decl;
    tac_env_layout *layout = &env->layout;
    tac_env_part *parts = TAC_ARENA_NEW(&env->arena, tac_env_part, decl->part_count);
    tac_env_group *groups = TAC_ARENA_NEW(&env->arena, tac_env_group, decl->group_count);
    *layout = (tac_env_layout){parts,
                               groups,
                               decl->part_count,
                               decl->group_count,
                               .frame_skip = decl->frame_skip,
                               .max_ticks = decl->max_ticks,
                               .default_xml = layout->default_xml};
    for (int32_t p = 0; p < decl->part_count; p++) {
        parts[p] = describe_part(env, &decl->parts[p]);
        layout->observation_size += tac_part_size(&parts[p]);
    }
    for (int32_t g = 0; g < decl->group_count; g++) {
        const tac_group_decl *group = &decl->groups[g];
        groups[g] = (tac_env_group){group->name,         group->part,         group->actor_count,
                                    group->choice_count, layout->action_size, layout->mask_size};
        layout->action_size += group->actor_count;
        layout->mask_size += group->actor_count * group->choice_count;
    }
}

tac_env *tac_env_load(const tac_content *content, const tac_file *file, tac_error *error)
{
    TAC_ASSERT(content);
    if (file && file->bytes.size > TAC_MAX_CONTENT_BYTES) {
        tac_error_set(error, TAC_ERROR_LIMIT, "%s is larger than the limit of %d MiB", file->name,
                      TAC_MAX_CONTENT_BYTES >> 20);
        return NULL;
    }
    tac_env *env = TAC_NEW(tac_env);
    env->content = content;
    env->model = *tac_content_model(content);
    tac_rules *rules = &env->model.rules;
    rules->compilation = (tac_compilation){&env->arena, rules->schema, rules->position,
                                           &rules->reach, rules->compilation.rays};
    env->terrain_field = rules->map ? rules->map->first_field : -1;
    if (!(file || tac_content_environment(content) ? read_declaration(env, file, error)
                                                   : read_default(env, error)) ||
        !tac_env_compile(env, error)) {
        tac_env_destroy(env);
        return NULL;
    }
    lay_out(env);
    return env;
}

void tac_env_destroy(tac_env *env)
{
    if (!env) return;
    tac_compilation_free(&env->model.rules.compilation);
    tac_arena_free(&env->arena);
    free(env);
}

const tac_env_layout *tac_env_describe(const tac_env *env) { return &env->layout; }

static void print_choice(const tac_env *env, const tac_action_decl *action, int32_t choice,
                         tac_buffer *text)
{
    const tac_schema *schema = env->model.schema;
    const tac_signature *signature = &schema->commands.items[action->kind];
    int32_t values[TAC_MAX_ENV_VARIABLES];
    tac_action_values(action, choice - action->first_choice, values);
    tac_buffer_print(text, "%s", signature->name);
    for (int32_t v = 0; v < action->variable_count; v++) {
        const tac_variable_decl *variable = &action->variables[v];
        tac_buffer_print(text, " %s=", variable->name);
        if (variable->table >= 0)
            tac_buffer_print(text, "%s[%d]", env->decl->parts[variable->table].name, values[v]);
        else
            tac_value_print(text, schema, variable->shape.kind, variable->shape.labels, values[v],
                            TAC_FORMAT_SHORT);
    }
    /* Constants tell apart the actions that have the same command. */
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        if (action->arguments[a]->node != TAC_NODE_CONSTANT) continue;
        tac_buffer_print(text, " %s=", argument->name);
        tac_value_print(text, schema, argument->kind, argument->labels, action->arguments[a]->value,
                        TAC_FORMAT_SHORT);
    }
}

size_t tac_env_choice_name(const tac_env *env, int32_t group, int32_t choice, char *out,
                           size_t size)
{
    const bool exists = group >= 0 && group < env->decl->group_count;
    const tac_group_decl *decl = exists ? &env->decl->groups[group] : &(tac_group_decl){0};
    tac_buffer text = {0};
    if (exists && !choice) tac_buffer_print(&text, "nothing");
    for (int32_t a = 0; a < decl->action_count; a++) {
        const tac_action_decl *action = &decl->actions[a];
        if (choice >= action->first_choice && choice - action->first_choice < action->choice_count)
            print_choice(env, action, choice, &text);
    }
    const int length = snprintf(out, size, "%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return (size_t)length;
}
