/* A trigger's timed steps. */
#include <criterion/criterion.h>
#include <string.h>

#include "content/content.h"
#include "support/game.h"
#include <tactus/kit.h>

#define GAME(triggers) START triggers "</scenario></game>"
#define START                                                                                      \
    "<game secrets='true'><events><event name='cue'><arg name='n' "                                \
    "type='int'/></event></events><procedure name='note' of='n'><push field='Log.notes' "          \
    "value='100 * tick + n'/></procedure>"                                                         \
    "<components><component name='Log'><field name='notes' type='int' "                            \
    "max='16'/></component></components><world><component class='Log'/></world>"                   \
    "<types><type name='pad'><component class='Area'><width value='9'/><height "                   \
    "value='9'/></component></type></types><scenario name='s'>"
#define NOTE(n) "<call procedure='note'><n value='" n "'/></call>"
#define NOTE_0 NOTE("0")
#define NOTE_1 NOTE("1")
#define NOTE_2 NOTE("2")
#define NOTE_3 NOTE("3")
#define NOTE_4 NOTE("4")
#define NOTE_5 NOTE("5")
#define NOTE_ARGUMENT NOTE("n")
#define NOTE_ENTRANT NOTE("id(entrant)")
#define NOTES_ARE(count, sum)                                                                      \
    "length(world.Log.notes) = " count " and sum(n in world.Log.notes, n) = " sum

Test(steps, run_in_turn_after_their_delays_and_conditions)
{
    EXPECT_AFTER(GAME("<trigger at='2'>" NOTE_0 "<step>" NOTE_1 "</step><step after='3'>" NOTE_2
                      "</step><step after='1' until='tick % 4 = 0'>" NOTE_3
                      "</step><step until='true'>" NOTE_4 "</step><step after='2147483647'>" NOTE_5
                      "</step></trigger>"),
                 12, NOTES_ARE("5", "200 + 201 + 502 + 803 + 804"),
                 "world.Log.notes[1] = 201 and world.Log.notes[4] = 804");
}

Test(steps, keep_their_trigger_from_firing_again)
{
    EXPECT_AFTER(
        GAME("<trigger when='tick % 2 = 1'>" NOTE_0 "<step after='3'>" NOTE_1 "</step></trigger>"),
        8, NOTES_ARE("4", "100 + 401 + 500 + 801"));
    EXPECT_AFTER(GAME("<trigger when='tick % 2 = 1'><emit event='cue'><n value='7'/></emit><emit "
                      "event='cue'/></trigger><trigger event='cue'>" NOTE_ARGUMENT "<step>" NOTE_1
                      "</step><step after='3'>" NOTE_2 "</step></trigger>"),
                 6, NOTES_ARE("5", "107 + 101 + 402 + 507 + 501"));
    EXPECT_AFTER(GAME("<spawn type='pad' name='pad'/><spawn type='pad'/><trigger enters='@pad' "
                      "who='pad'>" NOTE_ENTRANT "<step after='1'>" NOTE_4
                      "</step></trigger><trigger at='3'>" NOTE_5 "</trigger>"),
                 4, NOTES_ARE("3", "101 + 204 + 305"));
}

Test(steps, leave_their_fields_but_not_their_effects_in_what_a_mirror_is_sent)
{
    tac_content *content =
        load_xml(GAME("<trigger at='2'><step after='777'/></trigger><trigger at='3'/>"));
    tac_bundle bundle = {0};
    tac_content_make_public(content, &bundle);
    tac_content *copy = tac_bundle_load(&bundle, tac_kit(), NULL);
    cr_assert(copy);
    cr_assert_eq(tac_content_schema(copy)->fields.count, tac_content_schema(content)->fields.count);
    tac_buffer text = {0};
    tac_buffer_append(&text, bundle.files.items->bytes.data, bundle.files.items->bytes.size);
    cr_assert_null(strstr(tac_buffer_text(&text), "777"));
    tac_buffer_free(&text);
    tac_content_destroy(copy);
    tac_bundle_free(&bundle);
    tac_content_destroy(content);
}
