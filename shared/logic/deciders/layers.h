/* Update layers, which set how often an entity runs by its distance from the nearest entity of some
 * set. The component's own switch says whether the entity runs on this tick. */
#ifndef TAC_LOGIC_DECIDERS_LAYERS_H
#define TAC_LOGIC_DECIDERS_LAYERS_H

#include "logic/deciders/decider.h"

typedef enum tac_layers_field {
    TAC_LAYERS_LAYER,
    TAC_LAYERS_DT,
    TAC_LAYERS_LAST,  /* the tick on which it last ran, or 0 if no time is owed */
    TAC_LAYERS_AWAKE, /* the tick until which an event holds it in the first layer */
} tac_layers_field;

typedef struct tac_layer {
    tac_fixed within; /* the last layer's is not read */
    int32_t every;    /* ticks between runs; 0 is never */
} tac_layer;

typedef struct tac_layers {
    const tac_layer *layers;
    int32_t layer_count;
    tac_source_set near;
    tac_fixed hysteresis;
    int32_t period; /* ticks between two measurements of one entity's distance */
} tac_layers;

extern const tac_decider_class tac_layers_class;

#endif
