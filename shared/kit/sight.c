/* Sight, which tests whether there is a clear line to an entity that the game has chosen. */
#include <stdlib.h>

#include "kit/environment.h"

static const tac_field_desc sight_fields[] = {
    {"target", TAC_ENTITY, .send = TAC_SEND_NONE},
    {"seen", TAC_ENTITY, .send = TAC_SEND_NONE}, /* the target if the line is clear, or none */
};

enum { X = KIT_OWN_USES, Y, TARGET, SEEN };

static const tac_use sight_uses[] = {
    KIT_ENVIRONMENT_USES,
    [X] = {"Position.x", TAC_READ},
    [Y] = {"Position.y", TAC_READ},
    [TARGET] = {"Sight.target", TAC_READ},
    [SEEN] = {"Sight.seen", TAC_WRITE},
};

static void *create_cache(void) { return tac_kit_allocate(sizeof(tac_environment)); }

static void destroy_cache(void *cache)
{
    tac_environment_free(cache);
    free(cache);
}

static void begin(tac_step *step) { tac_environment_read_opaque_map(tac_step_cache(step), step); }

static void look(tac_step *step, const tac_rows *rows)
{
    const tac_environment *environment = tac_step_cache(step);
    const tac_values *fields = rows->fields;
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) continue;
        tac_entity target = fields[TARGET].values[row];
        bool clear =
            tac_step_has(step, target, KIT_OTHER_X) &&
            tac_nav_sees(environment->nav, (tac_xy){fields[X].values[row], fields[Y].values[row]},
                         (tac_xy){tac_step_read(step, target, KIT_OTHER_X),
                                  tac_step_read(step, target, KIT_OTHER_Y)});
        fields[SEEN].values[row] = clear ? target : 0;
    }
}

const tac_component_desc tac_kit_sight = {
    .name = "Sight",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .fields = sight_fields,
    .field_count = KIT_COUNT(sight_fields),
    .uses = sight_uses,
    .use_count = KIT_COUNT(sight_uses),
    .begin = begin,
    .update = look,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
    .no_secrets = true,
};
