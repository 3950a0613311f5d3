/* A component in C: now and then, an entity drifts off in a new direction.
 *
 * An update may depend on nothing but the fields that it uses, the tick and tac_step_random. Raise
 * `revision` when you change what it does on purpose. */
#include <tactus/component.h>
#include <tactus/fixed.h>

static const tac_field_desc fields[] = {
    {.name = "speed", .kind = TAC_FIXED, .initial = TAC_ONE / 2, .shared = true},
    {.name = "turn_at", .kind = TAC_INT},
};

enum { SPEED, TURN_AT, VX, VY, USE_COUNT };
static const tac_use uses[USE_COUNT] = {
    [SPEED] = {.field = "Drift.speed", .access = TAC_READ},
    [TURN_AT] = {.field = "Drift.turn_at", .access = TAC_WRITE},
    [VX] = {.field = "Motion.vx", .access = TAC_WRITE},
    [VY] = {.field = "Motion.vy", .access = TAC_WRITE},
};

static void update(tac_step *step, const tac_rows *rows)
{
    int32_t tick = tac_step_tick(step);
    tac_fixed speed = rows->fields[SPEED].values[0];
    int32_t *turn_at = rows->fields[TURN_AT].values;
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row) || tick < turn_at[row]) continue;
        tac_fixed angle = (tac_fixed)(tac_step_random(step, rows->ids[row], 0) % (2 * TAC_PI));
        rows->fields[VX].values[row] = tac_fixed_multiply(speed, tac_fixed_cos(angle));
        rows->fields[VY].values[row] = tac_fixed_multiply(speed, tac_fixed_sin(angle));
        turn_at[row] = tick + 40;
    }
}

static const tac_component_desc drift = {
    .name = "Drift",
    .revision = 1,
    .fields = fields,
    .field_count = sizeof fields / sizeof *fields,
    .uses = uses,
    .use_count = USE_COUNT,
    .update = update,
};

tac_natives tac_module(void)
{
    static const tac_component_desc *const all[] = {&drift};
    return (tac_natives){all, sizeof all / sizeof *all};
}
