/* Spells the names of a vector's halves, and finds them among arguments. */
#include "logic/vector_names.h"

#include <string.h>

bool tac_spell_halves(const char *name, tac_spelling spelling, tac_half_names *halves)
{
    size_t stem = strlen(name);
    if (!stem) return false;
    if (spelling == TAC_SPELLING_BOTH) {
        if (stem < 2 || strcmp(name + stem - 2, "xy") != 0) return false;
        stem -= 2;
    }
    const size_t last = stem + (spelling == TAC_SPELLING_DECLARED);
    if (last >= TAC_MAX_NAME_BYTES) return false;
    for (int axis = 0; axis < 2; axis++) {
        char *half = halves->names[axis];
        for (size_t i = 0; i < last; i++) half[i] = (char)(i < stem ? name[i] : '_');
        half[last] = axis ? 'y' : 'x';
        half[last + 1] = '\0';
    }
    return true;
}

static int32_t find_argument(const tac_argument *arguments, int32_t count, const char *name)
{
    for (int32_t a = 0; a < count; a++)
        if (!strcmp(arguments[a].name, name)) return a;
    return -1;
}

bool tac_find_vector_argument(const tac_argument *arguments, int32_t count, const char *name,
                              int32_t halves[2])
{
    if (find_argument(arguments, count, name) >= 0) return false;
    for (tac_spelling spelling = 0; spelling < TAC_SPELLING_COUNT; spelling++) {
        tac_half_names spelt;
        bool found = tac_spell_halves(name, spelling, &spelt);
        for (int axis = 0; found && axis < 2; axis++) {
            halves[axis] = find_argument(arguments, count, spelt.names[axis]);
            found = halves[axis] >= 0 && arguments[halves[axis]].kind == TAC_FIXED;
        }
        if (found) return true;
    }
    return false;
}
