/* Reading <computer>: the levels of a game's own computer player, and the types that it imagines.
 */
#include <string.h>

#include "base/fixed.h"
#include "content/parser.h"

enum { USUAL_TICKS_BETWEEN_THOUGHTS = 10, MOST_LEVELS = 16 };

static void read_levels(tac_loader *loader, const tac_xml *node, tac_computer *computer,
                        bool *imagined)
{
    tac_level *levels = TAC_ARENA_NEW(loader->arena, tac_level, MOST_LEVELS);
    computer->levels = levels;
    TAC_EACH_CHILD(child, node)
    {
        tac_text name = tac_xml_get(child, "name");
        if (computer->level_count == MOST_LEVELS) {
            TAC_MISTAKE(loader, child->spot, "this is more than the limit of %d levels",
                        MOST_LEVELS);
            return;
        }
        tac_check_name(loader, name, "level", TAC_NAME_FREE);
        tac_declare(loader, TAC_NAMES_LEVEL, name, "level", computer->level_count);
        tac_level *level = &levels[computer->level_count++];
        *level = (tac_level){
            name.text, tac_resolve_type(loader, tac_xml_get(child, "type")),
            tac_read_int(loader, child, "every", 1, TAC_MAX_TICK, USUAL_TICKS_BETWEEN_THOUGHTS)};
        imagined[level->type] = level->type;
    }
}

void tac_read_computer(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_COMPUTER];
    tac_computer *computer = &loader->content->rules.computer;
    bool *imagined = TAC_ARENA_NEW(loader->arena, bool, loader->model->types.count);
    computer->imagined = imagined;
    if (!nodes.count) return;
    const tac_xml *node = nodes.items[nodes.count - 1]; /* so that an add-on can replace it */
    read_levels(loader, node, computer, imagined);
    if (!computer->level_count)
        TAC_MISTAKE(loader, node->spot, "<computer> needs at least one <level name type/>");

    tac_text usual = tac_xml_get(node, "default");
    if (usual.text)
        computer->usual = tac_max(tac_resolve(loader, TAC_NAMES_LEVEL, usual, "level"), 0);
    tac_text_map others = {tac_xml_get(node, "imagines")};
    for (tac_text word = {0}; tac_text_next_word(loader->arena, &others, &word);) {
        int32_t type = tac_resolve_type(loader, word);
        imagined[type] = type;
    }
}

/* Imagined, or what an imagined type extends. */
static bool is_of_the_mind(const tac_content *model, int32_t wanted)
{
    for (int32_t t = 1; t < model->types.count; t++)
        for (int32_t type = t; model->rules.computer.imagined[t] && type;
             type = model->types.items[type].parent)
            if (type == wanted) return true;
    return false;
}

bool tac_read_send(tac_setting *setting, const tac_xml *node, tac_effect *effect)
{
    tac_loader *loader = setting->loader;
    const tac_content *model = loader->model;
    const char *real = setting->component ? NULL : "this";
    for (int32_t i = 0; !real && i < setting->self_type_count; i++)
        if (!is_of_the_mind(model, setting->self_types[i]))
            real = model->types.items[setting->self_types[i]].name;
    if (real) {
        TAC_MISTAKE(loader, node->spot,
                    "only a computer player sends commands, and %s%s%s is part of the match; use "
                    "<issue>, or name the type in <computer>",
                    setting->component ? "'" : "", real, setting->component ? "'" : "");
        return false;
    }
    tac_text name = tac_xml_get(node, "command");
    effect->kind = TAC_EFFECT_SEND;
    effect->field = tac_resolve(loader, TAC_NAMES_COMMAND, name, "command");
    effect->entity = tac_parse_attribute(setting, node, "unit", TAC_ENTITY);
    if (effect->field < 0) return false;
    if (effect->field < TAC_COMMAND_FIRST_DECLARED) {
        TAC_MISTAKE(loader, name.spot, "'%s' is not a command that a player can send", name.text);
        return false;
    }
    const tac_signature *signature = &model->schema->commands.items[effect->field];
    if (!signature->max_units != !tac_xml_get(node, "unit").text)
        TAC_MISTAKE(loader, node->spot, "'%s' is %s", name.text,
                    signature->max_units ? "given to units; say which with unit=\"...\""
                                         : "not given to units");
    effect->arguments = tac_read_argument_values(setting, node, name.text, signature->arguments,
                                                 signature->argument_count);
    effect->argument_count = signature->argument_count;
    return true;
}

int32_t tac_content_find_level(const tac_content *content, const char *name, tac_error *error)
{
    const tac_computer *computer = &content->rules.computer;
    int32_t number = 0;
    if (tac_int_parse(name, strlen(name), &number) && number >= 1 &&
        number <= computer->level_count)
        return number;
    number = tac_model_find(content, TAC_NAMES_LEVEL, name) + 1;
    if (number) return number;
    tac_buffer names = {0};
    for (int32_t i = 0; i < computer->level_count; i++)
        tac_buffer_print(&names, "%s%s (%d)", i ? ", " : "", computer->levels[i].name, i + 1);
    if (computer->level_count)
        tac_error_set(error, TAC_ERROR_USAGE, "there is no level '%s'; there are: %s", name,
                      tac_buffer_text(&names));
    else
        tac_error_set(
            error, TAC_ERROR_USAGE,
            "the game has no <computer>, so its computer seats play at random and have no levels");
    tac_buffer_free(&names);
    return 0;
}
