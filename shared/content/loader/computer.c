/* Reading <computer>: the levels of a game's own computer player, and the types whose entities
 * exist only in that player's mind. */
#include "content/loader/loader.h"

enum { USUAL_TICKS_BETWEEN_TURNS = 10, MOST_LEVELS = 16 };

static void read_levels(tac_resolver *resolver, const tac_xml *node, tac_computer *computer,
                        bool *imagined)
{
    tac_level *levels = TAC_ARENA_NEW(resolver->arena, tac_level, MOST_LEVELS);
    computer->levels = levels;
    TAC_EACH_CHILD(child, node) {
        tac_text name = tac_xml_get(child, "name");
        if (!tac_has_room(resolver, child->spot, computer->level_count, MOST_LEVELS, "levels"))
            return;
        tac_check_name(resolver, name, "level", TAC_NAME_FREE);
        tac_declare(resolver, TAC_NAMES_LEVEL, name, "level", computer->level_count);
        tac_level *level = &levels[computer->level_count++];
        *level = (tac_level){
            name.text, tac_resolve_type(resolver, tac_xml_get(child, "type")),
            tac_read_int(resolver, child, "every", 1, TAC_MAX_TICK, USUAL_TICKS_BETWEEN_TURNS)};
        imagined[level->type] = level->type;
    }
}

void tac_read_computer(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_COMPUTER];
    tac_computer *computer = &loader->model->rules.computer;
    /* A map may yet add the type "area". */
    bool *imagined = TAC_ARENA_NEW(loader->arena, bool, loader->model->types.count + 1);
    computer->imagined = imagined;
    if (!nodes.count) return;
    /* The last one counts, so that an add-on can replace the game's. */
    const tac_xml *node = nodes.items[nodes.count - 1];
    read_levels(loader->resolver, node, computer, imagined);
    if (!computer->level_count)
        TAC_MISTAKE(loader, node->spot, "<computer> needs at least one <level name type/>");

    tac_text usual = tac_xml_get(node, "default");
    if (usual.text)
        computer->usual =
            tac_max(tac_resolve(loader->resolver, TAC_NAMES_LEVEL, usual, "level"), 0);
    tac_text_map others = {tac_xml_get(node, "imagines")};
    for (tac_text word = {0}; tac_text_next_word(loader->arena, &others, &word);) {
        int32_t type = tac_resolve_type(loader->resolver, word);
        imagined[type] = type;
    }
}
