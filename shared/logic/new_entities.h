/* The entities that a command has spawned on this tick, or has given another type.
 *
 * They enter the world at once, so that later commands see them. But a component that is new to an
 * entity first runs on the next tick, as it does after any other spawn. So on this tick, the
 * component is switched off for that entity while its stage runs. */
#ifndef TAC_LOGIC_NEW_ENTITIES_H
#define TAC_LOGIC_NEW_ENTITIES_H

#include "world/world.h"

typedef struct tac_new_entity {
    tac_entity id;
    int32_t old_type; /* 0 if the entity was spawned */
} tac_new_entity;

typedef TAC_ARRAY(tac_new_entity) tac_new_entities;

/* Switches the component off in one type's new entities. Call it after the component's rule. */
void tac_new_entities_disable(const tac_new_entities *list, tac_world *world, int32_t component,
                              int32_t type);
/* Gives the component's switch its starting value again, in the new entities of every type. */
void tac_new_entities_restore(const tac_new_entities *list, tac_world *world, int32_t component);

#endif
