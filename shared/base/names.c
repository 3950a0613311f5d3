/* The map from names to numbers: an open-addressed hash table that is at most half full. */
#include "base/names.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

typedef struct tac_name_slot {
    const char *name;
    int32_t scope, value;
} slot;

static slot *slot_for(const tac_names *names, int32_t scope, const char *name)
{
    for (uint32_t i = (uint32_t)tac_hash_text(name, (uint32_t)scope);; i++) {
        slot *found = &names->slots[i & (names->capacity - 1)];
        if (!found->name || (found->scope == scope && !strcmp(found->name, name))) return found;
    }
}

static void grow(tac_names *names)
{
    tac_names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 16;
    names->slots = tac_allocate(names->capacity, sizeof(slot));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *slot_for(names, old.slots[i].scope, old.slots[i].name) = old.slots[i];
    free(old.slots);
}

bool tac_names_add(tac_names *names, int32_t scope, const char *name, int32_t value)
{
    if (names->count >= names->capacity / 2) grow(names);
    slot *found = slot_for(names, scope, name);
    if (found->name) return false;
    *found = (slot){name, scope, value};
    names->count++;
    return true;
}

int32_t tac_names_find(const tac_names *names, int32_t scope, const char *name)
{
    if (!names->count) return -1;
    const slot *found = slot_for(names, scope, name);
    return found->name ? found->value : -1;
}

void tac_names_free(tac_names *names)
{
    free(names->slots);
    *names = (tac_names){0};
}
