/* A map from names to numbers. It cannot be walked, so its order can never reach a result. */
#ifndef TAC_BASE_NAMES_H
#define TAC_BASE_NAMES_H

#include <tactus/base.h>

/* Zero is empty. The names are borrowed. A scope lets one map hold, say, every component's fields.
 */
typedef struct tac_names {
    struct tac_name_slot *slots;
    uint32_t count, capacity;
} tac_names;

/* False, with nothing changed, if the name is there already. */
bool tac_names_add(tac_names *names, int32_t scope, const char *name, int32_t value);
/* -1 if it is missing. */
int32_t tac_names_find(const tac_names *names, int32_t scope, const char *name);
void tac_names_free(tac_names *names);

#endif
