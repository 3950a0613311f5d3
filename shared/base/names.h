/* A map from names to numbers. It cannot be iterated, so its order can never affect a result. */
#ifndef TAC_BASE_NAMES_H
#define TAC_BASE_NAMES_H

#include <tactus/base.h>

/* The map is empty when zeroed, and borrows its names. A key is a scope and a name, so one map can
 * hold, for example, the fields of every component. */
typedef struct tac_names {
    struct tac_name_slot *slots;
    uint32_t count, capacity;
} tac_names;

/* Returns false, and changes nothing, if the scope has the name already. */
bool tac_names_add(tac_names *names, int32_t scope, const char *name, int32_t value);
/* Returns the name's value, or -1 if it is missing. */
int32_t tac_names_find(const tac_names *names, int32_t scope, const char *name);
void tac_names_free(tac_names *names);

#endif
