/* The options --mod and --module, and loading modules. */
#include "cli/extensions.h"

#include "cli/output.h"
#include <tactus/kit.h>

static bool take_module(void *context, const char *path, tac_error *error)
{
    tac_extensions *e = context;
    if (!e->loaded) e->loaded = tac_modules_create();
    if (!tac_modules_load(e->loaded, path, error)) return false;
    TAC_APPEND(e->modules, path);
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
    tac_modules_destroy(extensions->loaded);
}

tac_natives tac_extensions_natives(const tac_extensions *extensions)
{
    return extensions && extensions->loaded ? tac_modules_natives(extensions->loaded) : tac_kit();
}

void tac_extensions_warn(const tac_extensions *extensions, const tac_bundle *match)
{
    tac_error notice;
    if (!tac_bundle_modules_match(match, tac_extensions_natives(extensions), &notice))
        tac_warn("%s", notice.message);
}
