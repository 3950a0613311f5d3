/* How the event `contact` comes to be in a game. */
#include <string.h>

#include "harness.h"
#include <tactus/kit.h>

#define GAME(declarations, parts)                                                                  \
    "<game>" declarations "<types><type name='ball'>" PART(Motion, "") PART(Collider, "") parts    \
        "</type></types><scenario name='s'>" SPAWN(ball, a, GOING(1, 0))                           \
            SPAWN(ball, b, AT(1, 0)) "</scenario></game>"

static tac_sim *play_one_tick(const char *xml)
{
    tac_sim *sim = start_sim(load_xml(xml), 1, 1);
    run_ticks(sim, 1);
    return sim;
}

static int32_t count_event_kinds(const tac_world *world)
{
    int32_t count = 0;
    for (int32_t c = 0; c < world->schema->components.count; c++)
        count += tac_component_event(world, c) != NULL;
    return count;
}

Test(contact_event, is_left_out_of_a_game_that_does_not_name_it)
{
    tac_sim *sim = play_one_tick(GAME("", ""));
    cr_expect_eq(count_event_kinds(tac_sim_world(sim)), 0);
    EXPECT(sim, "@b.Motion.vx = 0.5");
    end_sim(sim);
}

Test(contact_event, reaches_a_machine_and_has_the_other_as_its_sender)
{
    tac_sim *sim = play_one_tick(
        GAME("<machine name='Mood'><state name='calm'><go to='hurt' on='contact' from='ball' "
             "when='sender = other and other = @a'/></state><state name='hurt'/></machine>",
             PART(Mood, "")));
    run_ticks(sim, 1);
    EXPECT(sim, "@b.Mood.state = hurt and @a.Mood.state = calm");
    end_sim(sim);
}

Test(contact_event, may_be_declared_for_presentation_with_its_first_arguments)
{
    tac_sim *sim = play_one_tick(GAME("<events><event name='contact' presentation='true'>"
                                      "<arg name='other' type='entity'/></event></events>",
                                      ""));
    tac_event_list *events = tac_event_list_create();
    tac_event_list_read(events, tac_sim_world(sim));
    cr_assert_eq(tac_event_list_count(events), 2);
    cr_expect_eq(tac_event_list_column(events, TAC_EVENTS_ARGUMENT)[0],
                 tac_world_named(tac_sim_world(sim), "b"));
    tac_event_list_destroy(events);
    end_sim(sim);
}

#define OTHER_CONTACT                                                                              \
    "<events><event name='contact'><arg name='radio' type='int'/></event></events>"

Test(contact_event, may_have_other_arguments_only_in_a_game_with_no_collider)
{
    tac_error error;
    cr_assert_null(try_xml(GAME(OTHER_CONTACT, ""), (tac_content_desc){0}, &error));
    cr_expect(strstr(error.message, "entity other, fixed x, fixed y"), "%s", error.message);
    tac_content_destroy(load_xml("<game>" OTHER_CONTACT "</game>"));
}

static bool count_contact(tac_step *step, const tac_rows *rows, const tac_event *event)
{
    (void)step;
    *rows->fields[0].values += event->arguments[0] == event->sender;
    return true;
}

/* Loads a game whose balls have the native Ear, which is `ear`. */
static tac_content *load_with_ear(const tac_component_desc *ear, const tac_component_desc *all[64],
                                  tac_error *error)
{
    const tac_natives kit = tac_kit();
    memcpy((void *)all, (const void *)kit.items, (size_t)kit.count * sizeof(void *));
    all[kit.count] = ear;
    return try_xml(GAME("", PART(Ear, "")), (tac_content_desc){.natives = {all, kit.count + 1}},
                   error);
}

Test(contact_event, joins_a_game_in_which_only_a_component_in_c_hears_it)
{
    const tac_field_desc field = {"heard", TAC_INT};
    const tac_use use = {"Ear.heard", TAC_WRITE};
    const tac_component_desc ear = {"Ear",
                                    1,
                                    .fields = &field,
                                    .field_count = 1,
                                    .uses = &use,
                                    .use_count = 1,
                                    .hears = "contact",
                                    .hear = count_contact};
    const tac_component_desc *all[64];
    tac_error error;
    tac_content *content = load_with_ear(&ear, all, &error);
    cr_assert(content, "%s", error.message);
    tac_sim *sim = start_sim(content, 1, 1);
    run_ticks(sim, 3);
    EXPECT(sim, "@a.Ear.heard = 1 and @b.Ear.heard = 1");
    end_sim(sim);
}

Test(native_events, need_named_arguments)
{
    const tac_event_desc event = {"ring", .arguments = &(tac_event_argument){0},
                                  .argument_count = 1};
    const tac_component_desc ear = {"Ear", 1, .sends = "ring", .events = &event, .event_count = 1};
    const tac_component_desc *all[64];
    tac_error error;
    cr_assert_null(load_with_ear(&ear, all, &error));
    cr_expect(strstr(error.message, "events[0] needs"), "%s", error.message);
}
