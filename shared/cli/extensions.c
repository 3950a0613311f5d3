/* The options --mod and --module, and loading modules. */
#include "cli/extensions.h"

#include "cli/output.h"
#include "platform/module.h"
#include <tactus/kit.h>

static int32_t find_native(const tac_extensions *e, const char *name)
{
    for (int32_t i = 0; i < e->natives.count; i++)
        if (!strcmp(e->natives.items[i]->name, name)) return i;
    return -1;
}

/* A module's component hides a built-in of the same name, so that a new built-in breaks no game. */
static bool take_module(void *context, const char *path, tac_error *error)
{
    tac_extensions *e = context;
    tac_natives own;
    if (!tac_module_load(path, &e->arena, &own, error)) return false;
    TAC_APPEND(e->modules, path);
    tac_natives kit = tac_kit();
    for (int32_t i = e->natives.count; i < kit.count; i++) TAC_APPEND(e->natives, kit.items[i]);
    for (int32_t i = 0; i < own.count; i++) {
        const tac_component_desc *native = own.items[i];
        int32_t place = find_native(e, native->name);
        uint64_t holder = place < 0 ? 0 : e->natives.items[place]->build;
        if (holder && holder != native->build)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "%s and an earlier module both define %s", path,
                            native->name);
        if (place >= 0 && !holder)
            e->natives.items[place] = native;
        else
            TAC_APPEND(e->natives, native);
    }
    return true;
}

void tac_extensions_init(tac_extensions *e)
{
    *e = (tac_extensions){
        .table = {{"--mod", "FOLDER",
                   "Lay an add-on over the game: a folder that holds mod.xml, or an XML file. May "
                   "be repeated.",
                   .repeated = &e->add_ons},
                  {"", .table = e->module_table}},
        .module_table = {{"--module", "FILE",
                          "Load a game's own C components from this shared object, which runs with "
                          "your rights. May be repeated.",
                          .take = take_module, .context = e}},
    };
}

void tac_extensions_free(tac_extensions *extensions)
{
    free(extensions->add_ons.items);
    free(extensions->modules.items);
    free(extensions->natives.items);
    tac_arena_free(&extensions->arena);
}

tac_natives tac_extensions_natives(const tac_extensions *extensions)
{
    if (!extensions || !extensions->natives.count) return tac_kit();
    return (tac_natives){extensions->natives.items, extensions->natives.count};
}

void tac_extensions_warn(const tac_extensions *extensions, const tac_bundle *match)
{
    tac_error notice;
    if (!tac_bundle_modules_match(match, tac_extensions_natives(extensions), &notice))
        tac_warn("%s", notice.message);
}
