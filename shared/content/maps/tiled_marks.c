/* The properties that mark the ground: `blocked` and `bridge`. */
#include "base/text.h"
#include "content/maps/tiled.h"

int tac_tiled_mark_named(const char *name)
{
    return tac_text_equal_ignoring_case(name, "blocked")  ? TAC_MARK_BLOCKED
           : tac_text_equal_ignoring_case(name, "bridge") ? TAC_MARK_BRIDGE
                                                          : 0;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && !tac_text_equal_ignoring_case(word, *words)) words++;
    return *words;
}

/* Warns of a property that looks like a misspelling of "blocked". Otherwise the author would get
 * walls that block nothing, and no clue why. */
static void hint_at_spelling(tac_tiled *tiled, tac_text name)
{
    static const char *const elsewhere[] = {"collides", "collision", "collidable",
                                            "solid",    "walkable",  "passable",
                                            "obstacle", "blocking",  NULL};
    tac_suggestion near = {.word = name.text};
    tac_suggestion_consider(&near, "blocked");
    if (tiled->hinted || (!near.best && !is_among(name.text, elsewhere))) return;
    tiled->hinted = true;
    tac_mistakes_warning(
        tiled->reader->report, name.spot,
        "the property '%s' has no effect; ground is blocked by one named 'blocked'", name.text);
}

/* Returns 1 or 0, or -1 if the value is neither true nor false. */
static int truth_of(const tac_map_property *property)
{
    static const char *const yes[] = {"true", "1", "yes", NULL};
    static const char *const no[] = {"false", "0", "no", NULL};
    return is_among(property->value.text, yes) ? 1 : is_among(property->value.text, no) ? 0 : -1;
}

/* Returns a property's name without the names of the properties that it is a member of. */
static tac_text own_name(const tac_map_property *property)
{
    tac_text name = property->name;
    if (property->outer) name.text = strrchr(name.text, '.') + 1;
    return name;
}

bool tac_tiled_states_marks(tac_properties properties)
{
    for (int32_t i = 0; i < properties.count; i++)
        if (tac_tiled_mark_named(own_name(&properties.items[i]).text) &&
            truth_of(&properties.items[i]) >= 0)
            return true;
    return false;
}

/* Among the members of classes, true wins over false. A property that is not a member wins over
 * both. */
int tac_tiled_marks(tac_tiled *tiled, tac_properties properties)
{
    int direct = 0;
    int members = 0;
    for (int32_t i = 0; i < properties.count; i++) {
        const tac_map_property *property = &properties.items[i];
        if (property->outer && tac_tiled_reads_as(tiled, TAC_RULES_1_0)) continue;
        int mark = tac_tiled_mark_named(own_name(property).text);
        if (!mark)
            hint_at_spelling(tiled, own_name(property));
        else if (truth_of(property) < 0)
            TAC_TILED_MISTAKE(tiled, property->value.spot,
                              "%s is '%.40s', but must be true or false", property->name.text,
                              property->value.text);
        else
            *(property->outer ? &members : &direct) |=
                mark << TAC_MARKS_STATED | (truth_of(property) ? mark : 0);
    }
    /* In release 1.0, a mark that was stated as false overruled nothing. */
    if (tac_tiled_reads_as(tiled, TAC_RULES_1_0)) return direct & TAC_MARKS_ALL;
    return tac_marks_over(members, direct);
}

int tac_tiled_marks_of(tac_tiled *tiled, const tac_xml *node, const char *use)
{
    int inherited =
        tac_tiled_marks(tiled, tac_tiled_class_defaults(tiled, tac_xml_get(node, "class"), use));
    return tac_marks_over(inherited, tac_tiled_marks(tiled, tac_tiled_properties(tiled, node)));
}
