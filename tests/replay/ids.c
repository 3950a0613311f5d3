/* The limit on how many ids a match can have, if its entities are to keep them under another game.
 * tests/programs/test_origins.py tests the rest of that. */
#include "tape.h"

#include <tactus/kit.h>

#define GAME(extra)                                                                                \
    "<game><components><component name='Luck'><field name='n' type='int'/>"                        \
    "<set field='n' to='random(0, 1000000)'/></component></components>"                            \
    "<types><type name='flag'/><type name='die'><component class='Luck'/></type></types>"          \
    "<scenario name='s'><trigger at='2'>" extra "<spawn type='die'/></trigger></scenario></game>"

static tac_verify_result verify_after(tac_entity last_id)
{
    tape t = {0};
    tac_sim *sim = start_sim(load_xml(GAME("")), 1, 0);
    run_ticks(sim, 1);
    tac_world_set(tac_sim_tamper(sim), TAC_WORLD_ID, TAC_MATCH_LAST_ID, last_id);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){tape_sink(&t), sim});
    for (int tick = 0; tick < 3; tick++) {
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    tac_content *other = load_xml(GAME("<spawn type='flag'/>"));
    tac_verify_result result = tape_check(&t, (tac_verify_desc){tac_kit(), other});
    tac_content_destroy(other);
    end_sim(sim);
    tac_buffer_free(&t.bytes);
    return result;
}

Test(ids, past_the_limit_a_shift_is_only_suspected)
{
    enum { LIMIT = 4194303, SPAWNS = 2 };
    tac_verify_result result = verify_after(LIMIT - SPAWNS);
    cr_assert(!result.finding && result.has_drift && result.drift.tick == 3);
    tac_verify_result_free(&result);
    result = verify_after(LIMIT - SPAWNS + 1);
    cr_assert(result.finding == TAC_FOUND_GAME_CHANGE && result.may_be_drift && result.ticks == 3);
    tac_verify_result_free(&result);
}
