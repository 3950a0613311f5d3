/* The values that other entities read while a component runs. Such a read sees the world as it was
 * when the component began. So a field that the component both writes on itself and reads on other
 * entities is first copied, or frozen. Every other field is read from the live world. */
#ifndef TAC_LOGIC_FROZEN_H
#define TAC_LOGIC_FROZEN_H

#include "world/world.h"

/* What one component or handler needs to have frozen. tac_rules_analyse works it out. */
typedef struct tac_freeze {
    const int32_t *fields;
    int32_t field_count;
    int32_t switch_of; /* the component whose `enabled` bit is frozen too, or -1 */
    bool asks_reach;   /* it calls reachable(), whose cache must be filled before threads start */
    bool casts_rays;   /* and likewise for rays */
} tac_freeze;

typedef struct tac_frozen {
    const tac_world *live;
    tac_world *copy;          /* only its frozen columns hold anything */
    const tac_freeze *freeze; /* what is frozen now, or NULL */
    bool *has_field;          /* by field: whether `freeze` names it */
    int32_t switch_of;        /* as in `freeze`, or -1 */
} tac_frozen;

void tac_frozen_init(tac_frozen *frozen, const tac_world *live);
void tac_frozen_free(tac_frozen *frozen);
/* Copies the columns that `freeze` names. Nothing may be frozen already. */
void tac_frozen_capture(tac_frozen *frozen, const tac_freeze *freeze);
/* Sends all reads to the live world again. It is harmless if `freeze` was never captured. */
void tac_frozen_release(tac_frozen *frozen, const tac_freeze *freeze);

/* A field of one type, as other entities see it. */
static inline tac_values tac_frozen_values(const tac_frozen *frozen, int32_t type, int32_t field)
{
    return tac_world_values(frozen->has_field[field] ? frozen->copy : frozen->live, type, field);
}

/* The rows of one type in which a component is enabled, as other entities see them. */
static inline tac_mask tac_frozen_mask(const tac_frozen *frozen, int32_t type, int32_t component)
{
    return tac_world_mask(component == frozen->switch_of ? frozen->copy : frozen->live, type,
                          component);
}

#endif
