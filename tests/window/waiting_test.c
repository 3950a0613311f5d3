/* The window in a game that waits for commands. The server here listens on loopback only. */
#include "window/harness.h"

static const char game[] =
    "<game name='hop' seat-type='player' waits='true'>"
    "<events><event name='landed' presentation='true'/></events>"
    "<types><type name='player'/><type name='frog'><component class='Position'/></type></types>"
    "<commands><command name='hop'><add field='@frog.Position.x' value='2'/>"
    "<emit event='landed'/></command></commands>"
    "<scenario name='pond' max-seats='1'><spawn type='frog' name='frog'/></scenario>"
    "<look><flash event='landed'/></look></game>";

static bool is_waiting_at(const harness *d, int32_t tick)
{
    const session *s = d->app->session;
    return s && s->seat && tac_seat_status_of(s->seat).waiting &&
           scene_tick(d->view->scene) == tick;
}

Test(waiting, motion_and_flashes_finish_and_the_server_is_not_said_to_lag)
{
    harness *d = harness_open();
    write_file("hop.xml", game);
    harness_go(d, TRANSITION_PLAY, "hop.xml", "");
    UNTIL(d, has_control(d, "Start"));
    click(d, "Start");
    UNTIL(d, is_waiting_at(d, 1));
    const session *s = d->app->session;
    const scene *shown = d->view->scene;
    wait_for(d, 2);

    tac_command hop = {tac_command_kind(scene_world(shown), "hop")};
    cr_assert(tac_seat_give(s->seat, &hop, &(tac_verdict){0}));
    UNTIL(d, is_waiting_at(d, 2));
    cr_assert(shown->fraction < 0.5F && shown->flashes.count == 1);
    cr_assert_eq(shown->flashes.items[0].tick, 2);
    wait_for(d, 2);
    cr_assert_eq(shown->fraction, 1);
    cr_assert_leq(shown->flashes.items[0].tick, 2 - shown->tick_rate, "it is over a second old");
    cr_assert(s->silence <= s->period && fabsf(s->period - 0.05F) < 0.01F);
    harness_close(d);
}
