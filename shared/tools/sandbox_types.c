/* A sandbox's types: listing their components, and patching those. */
#include <string.h>

#include "content/expr/model.h"
#include "tools/sandbox.h"

enum { FIRST_COMPONENT = TAC_DECL_NAMED + 1 };

static const tac_model *model_of(const tac_sandbox *s)
{
    return tac_content_model(s->match->own_content);
}

const char *tac_sandbox_component(const tac_sandbox *s, int32_t component)
{
    const tac_model *model = model_of(s);
    return component >= 0 && component < model->components.count - FIRST_COMPONENT
               ? model->components.items[FIRST_COMPONENT + component].name
               : NULL;
}

/* NULL if the type lacks the component. */
static const tac_part_decl *part_of(const tac_sandbox *s, int32_t type, int32_t component)
{
    const tac_model *model = model_of(s);
    TAC_ASSERT(type >= 0 && type < model->types.count && tac_sandbox_component(s, component));
    return tac_model_part(&model->types.items[type], FIRST_COMPONENT + component);
}

tac_component_use tac_sandbox_use(const tac_sandbox *s, int32_t type, int32_t component)
{
    if (part_of(s, type, component)) return TAC_USE_PRESENT;
    const tac_component_decl *decl = &model_of(s)->components.items[FIRST_COMPONENT + component];
    if (decl->on_world || part_of(s, TAC_WORLD_TYPE, component)) return TAC_USE_WORLD;
    return decl->native ? TAC_USE_NATIVE : TAC_USE_DECLARED;
}

const char *tac_sandbox_rule(const tac_sandbox *s, int32_t type, int32_t component)
{
    const tac_part_decl *part = part_of(s, type, component);
    const char *text = part && part->activation ? part->activation->content.text : NULL;
    return text ? text : "";
}

/* A NULL name matches any. */
static bool is_patch_of(const tac_patch *patch, const char *type, const char *component)
{
    return (!type || !strcmp(patch->type, type)) &&
           (!component || !strcmp(patch->component, component));
}

bool tac_sandbox_is_patched(const tac_sandbox *s, int32_t type, int32_t component)
{
    for (int32_t i = 0; i < s->patches.types.count; i++)
        if (is_patch_of(&s->patches.types.items[i],
                        tac_world_type_name(tac_match_world(s->match), type),
                        tac_sandbox_component(s, component)))
            return true;
    return false;
}

bool tac_sandbox_patch(tac_sandbox *s, int32_t type, int32_t component, bool present,
                       const char *rule)
{
    const char *type_name = tac_world_type_name(tac_match_world(s->match), type);
    const char *name = tac_sandbox_component(s, component);
    TAC_ASSERT(type_name && name);
    tac_patches patches = tac_patches_copy(&s->patches);
    patches.types.count = 0;
    for (int32_t i = 0; i < s->patches.types.count; i++)
        if (!is_patch_of(&s->patches.types.items[i], type_name, name))
            TAC_APPEND(patches.types, s->patches.types.items[i]);

    /* To go back to what the game's files say, it is enough to drop the earlier patch. */
    const tac_world *game = tac_content_empty_world(s->game);
    bool in_game =
        tac_type_has(game, tac_world_type(game, type_name), tac_world_component(game, name));
    if (patches.types.count == s->patches.types.count || rule || present != in_game)
        TAC_APPEND(patches.types, (tac_patch){tac_arena_duplicate(&s->arena, type_name),
                                              tac_arena_duplicate(&s->arena, name), !present,
                                              rule ? tac_arena_duplicate(&s->arena, rule) : NULL});
    return tac_sandbox_apply(s, patches);
}

bool tac_sandbox_drop_patches(tac_sandbox *s)
{
    tac_patches patches = tac_patches_copy(&s->patches);
    patches.types.count = 0;
    return tac_sandbox_apply(s, patches);
}
