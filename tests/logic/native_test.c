/* A component written in C, as a game would write one. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"

enum { RATE, DRUNK, PREY, BLOOD, PREYS_BLOOD, DRAIN, SPAWN_BLOOD = DRAIN };

static void feed(tac_step *step, const tac_rows *rows)
{
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) continue;
        tac_entity prey = rows->fields[PREY].values[row];
        int32_t sip = tac_step_read(step, prey, PREYS_BLOOD) / *rows->fields[RATE].values;
        rows->fields[DRUNK].values[row] += sip;
        rows->fields[BLOOD].values[row] += sip;
        tac_step_write(step, rows->ids[row], prey, DRAIN, TAC_COMBINE_ADD, -sip);
        if (tac_step_tick(step) != 2 || rows->ids[row] != 1) continue;
        tac_step_remove(step, prey);
        tac_step_spawn(step, rows->ids[row], rows->type, 0);
        tac_step_spawn_value(step, SPAWN_BLOOD,
                             (int32_t)(tac_step_random(step, rows->ids[row], 0) % 10) + 500);
    }
}

static const tac_field_desc fields[] = {
    {"rate", TAC_INT, 10, .shared = true}, {"drunk"}, {"prey", TAC_ENTITY}};
static const tac_use uses[] = {[RATE] = {"Leech.rate", TAC_READ},
                               [DRUNK] = {"Leech.drunk", TAC_WRITE},
                               [PREY] = {"Leech.prey", TAC_READ},
                               [BLOOD] = {"Body.blood", TAC_WRITE},
                               [PREYS_BLOOD] = {"Body.blood", TAC_READ_OTHERS},
                               [DRAIN] = {"Body.blood", TAC_WRITE_OTHERS}};
static const tac_component_desc leech = {
    "Leech", 3, .fields = fields, .field_count = 3, .uses = uses, .use_count = 6, .update = feed};
static const tac_component_desc *const natives[] = {&leech};

#define GAME(field)                                                                                \
    "<game><components><component name='Body'><field name='" field                                 \
    "' type='int' default='100'/></component></components><types>"                                 \
    "<type name='leech'><component class='Leech'><activation>id(self) != "                         \
    "2000</activation></component></type></types><scenario name='s'>"                              \
    "<spawn type='leech' count='3000'><component class='Leech'><prey value='entity(3001 - "        \
    "id(self))'/></component></spawn></scenario></game>"

Test(native, gets_its_dependencies_by_name_and_sees_others_as_they_were)
{
    tac_content *content =
        try_xml(GAME("blood"), (tac_content_desc){.natives = {natives, 1}}, NULL);
    cr_assert(content);
    tac_sim *sim = start_sim(content, 1, 0);
    run_ticks(sim, 1);
    EXPECT(sim, "entity(1).Leech.drunk = 10 and entity(3000).Leech.drunk = 10 and "
                "entity(3000).Body.blood = 100");
    EXPECT(sim, "entity(2000).Leech.drunk = 0 and entity(2000).Body.blood = 90 and "
                "entity(1001).Body.blood = 110");
    run_ticks(sim, 1);
    EXPECT(sim, "not alive(entity(3000)) and 500 <= entity(3001).Body.blood < 510");
    end_sim(sim);
}

Test(native, a_missing_dependency_or_revision_is_named)
{
    tac_error error;
    cr_assert_null(try_xml(GAME("ichor"), (tac_content_desc){.natives = {natives, 1}}, &error));
    cr_assert(strstr(error.message, "Leech needs the field Body.blood"), "%s", error.message);

    tac_content *content =
        try_xml(GAME("blood"), (tac_content_desc){.natives = {natives, 1}}, NULL);
    tac_component_desc newer = leech;
    newer.revision++;
    cr_assert_null(tac_bundle_load(tac_content_bundle(content),
                                   (tac_natives){&(const tac_component_desc *){&newer}, 1},
                                   &error));
    cr_assert(error.status == TAC_ERROR_VERSION && strstr(error.message, "revision 3"), "%s",
              error.message);
    tac_content_destroy(content);
}
