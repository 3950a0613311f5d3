/* The native components with planted faults. */
#include "planted.h"

#include <signal.h>

#include "base/memory.h"
#include "platform/clock.h"

static void fill(const tac_rows *rows, uint32_t value)
{
    for (int32_t row = 0; row < rows->count; row++)
        if (tac_mask_test(rows->active, row))
            rows->fields[0].values[row] = (int32_t)(value & INT32_MAX);
}

static void use_tick(tac_step *step, const tac_rows *rows)
{
    fill(rows, (uint32_t)tac_step_tick(step));
}

static void use_static(tac_step *step, const tac_rows *rows)
{
    (void)step;
    static uint32_t calls;
    fill(rows, ++calls);
}

static void *create_counter(void) { return TAC_NEW(uint32_t); }
static void use_cache(tac_step *step, const tac_rows *rows)
{
    fill(rows, ++*(uint32_t *)tac_step_cache(step));
}

static void use_address(tac_step *step, const tac_rows *rows)
{
    (void)step;
    fill(rows, (uint32_t)((uintptr_t)rows->ids >> 4));
}

static void use_clock(tac_step *step, const tac_rows *rows)
{
    (void)step;
    fill(rows, (uint32_t)tac_clock_ns());
}

static void use_vector_setting(tac_step *step, const tac_rows *rows)
{
    fill(rows, tac_step_simd(step));
}

static void use_tick_later(tac_step *step, const tac_rows *rows)
{
    fill(rows, (uint32_t)(tac_step_tick(step) + (tac_step_tick(step) >= 12 ? 100 : 0)));
}

static void abort_in_time(tac_step *step, const tac_rows *rows)
{
    use_tick(step, rows);
    if (tac_step_tick(step) == 27) abort();
}

static void fault_in_time(tac_step *step, const tac_rows *rows)
{
    use_tick(step, rows);
    if (tac_step_tick(step) == 27) raise(SIGSEGV);
}

static void hang_in_time(tac_step *step, const tac_rows *rows)
{
    use_tick(step, rows);
    while (tac_step_tick(step) == 27) tac_sleep_ns(1000000000);
}

static const tac_field_desc value_field[] = {{"value", TAC_INT}};

#define PLANT(variable, title, access, function, ...)                                              \
    static const tac_use variable##_use = {title ".value", access};                                \
    static const tac_component_desc variable = {.name = (title),                                   \
                                                .revision = 1,                                     \
                                                .fields = value_field,                             \
                                                .field_count = 1,                                  \
                                                .uses = &variable##_use,                           \
                                                .use_count = 1,                                    \
                                                .update = (function),                              \
                                                __VA_ARGS__}

PLANT(before, "Before", TAC_WRITE, use_tick, .phase = TAC_PHASE_SENSING);
PLANT(honest, "Honest", TAC_WRITE, use_tick, .create_cache = create_counter, .destroy_cache = free);
PLANT(hidden_static, "HiddenStatic", TAC_WRITE, use_static, );
PLANT(unsaved_cache, "UnsavedCache", TAC_WRITE, use_cache, .create_cache = create_counter,
      .destroy_cache = free);
PLANT(address, "Address", TAC_WRITE, use_address, );
PLANT(skips_dirty_flag, "SkipsDirtyFlag", TAC_READ, use_tick, );
PLANT(clock_reader, "Clock", TAC_WRITE, use_clock, );
PLANT(vector_only, "VectorOnly", TAC_WRITE, use_vector_setting, );
PLANT(aborts, "Aborts", TAC_WRITE, abort_in_time, );
PLANT(segfaults, "Segfaults", TAC_WRITE, fault_in_time, );
PLANT(hangs, "Hangs", TAC_WRITE, hang_in_time, );
PLANT(versioned, "Versioned", TAC_WRITE, use_tick, );
PLANT(versioned_later, "Versioned", TAC_WRITE, use_tick_later, );

tac_natives planted_natives(void)
{
    static const tac_component_desc *const all[] = {
        &before,       &honest,      &hidden_static, &unsaved_cache, &address, &skips_dirty_flag,
        &clock_reader, &vector_only, &aborts,        &segfaults,     &hangs,   &versioned};
    return (tac_natives){all, TAC_COUNT(all)};
}

tac_natives later_natives(void)
{
    static const tac_component_desc *const all[] = {&before, &versioned_later};
    return (tac_natives){all, TAC_COUNT(all)};
}
