/* Saving a match, and going on from a save. Servers here listen on loopback only. */
#include "window/harness.h"

#include "platform/files.h"
#include "source/save_notes.h"

static const char game[] =
    "<game name='pasture' tick-rate='50'><components><component name='Wool'>"
    "<field name='length' type='int'/><add field='length' value='1'/></component></components>"
    "<types><type name='sheep'><component class='Position'/><component class='Wool'/></type>"
    "</types><scenario name='hill' min-seats='1'><spawn type='sheep' name='dolly' owner='1'/>"
    "</scenario></game>";

static int32_t verified_tick(const harness *d)
{
    return tac_world_tick(scene_verified_world(d->view->scene));
}

static void play_past(harness *d, int32_t tick)
{
    UNTIL(d, d->view->scene && d->app->session->started && verified_tick(d) > tick);
}

static harness *open_pasture(void)
{
    harness *d = harness_open();
    write_file("pasture.xml", game);
    app_go(d->app, TRANSITION_PLAY, "pasture.xml")->skips_lobby = true;
    play_past(d, 0);
    return d;
}

/* No tick follows the server's word that it has paused. */
static void open_menu(harness *d)
{
    press(d, KEY_ESCAPE);
    UNTIL(d, session_lobby(d->app->session)->paused_by);
}

static void save_as(harness *d, const char *name)
{
    click(d, has_control(d, "Saved") ? "Saved" : "Save");
    retype(d, name);
    UNTIL(d, !d->app->saving.named);
}

static int32_t count_files(const char *ending)
{
    tac_paths paths = {0};
    tac_arena arena = {0};
    tac_folder_list("tactus/saves", ending, &paths, &arena, NULL);
    free(paths.items);
    tac_arena_free(&arena);
    return paths.count;
}

static void resume(harness *d, const char *name)
{
    harness_go(d, TRANSITION_MENU, "", "");
    click(d, "Resume a match");
    click(d, name);
    click(d, "Resume");
    UNTIL(d, has_control(d, "Start"));
}

Test(saves, any_text_is_a_name_and_a_save_is_replaced_or_deleted_only_after_a_question)
{
    static const char name[] = " ../CON: \"a\\b\" %s \u4e16*.tacreplay ";
    harness *d = open_pasture();
    open_menu(d);
    click(d, "Save");
    cr_assert(!strncmp(d->app->saving.name, "Pasture, hill, ", 15), "%s", d->app->saving.name);
    retype(d, "  ");
    cr_assert(!d->app->saving.named && d->view->dialog == DIALOG_SAVE);
    press(d, KEY_ESCAPE);
    save_as(d, name);
    cr_assert(has_control(d, "Saved") && count_files(".tacreplay") == 1);
    save_as(d, name);
    click(d, "Choose another name");
    retype(d, "Second");
    UNTIL(d, has_control(d, "Saved"));
    save_as(d, name);
    click(d, "Replace it");
    UNTIL(d, has_control(d, "Saved"));
    cr_assert(count_files(".tacreplay") == 2 && count_files("") == 4);

    harness_go(d, TRANSITION_MENU, "", "");
    click(d, "Resume a match");
    cr_assert(has_control(d, name));
    cr_assert(strstr(d->app->menu.files.items[0].about.text, "Pasture, hill, 0:"));
    click(d, "Second");
    click(d, "Back");
    click(d, "Open a replay");
    cr_assert_not(has_control(d, "Open"), "the chosen save must not stay chosen among replays");
    click(d, "Back");
    click(d, "Resume a match");
    click(d, "Delete Second");
    click(d, "Cancel");
    click(d, "Delete Second");
    click(d, "Delete");
    cr_assert(has_control(d, name) && !has_control(d, "Second") && count_files("") == 2);
    harness_close(d);
}

Test(saves, leaving_or_closing_an_unsaved_match_offers_to_save_it_first)
{
    harness *d = open_pasture();
    give(d, INPUT_CLOSE, 0);
    UNTIL(d, session_lobby(d->app->session)->paused_by);
    cr_assert_str_eq(saving_describe_loss(d->app).text, " You have not saved it.");
    click(d, "Save, and then leave");
    click(d, "Cancel");
    cr_assert(!d->app->done && d->app->session);
    click(d, "Leave the match");
    click(d, "Save, and then leave");
    retype(d, "Kept");
    UNTIL(d, !d->app->session);
    cr_assert_not(d->app->done);

    resume(d, "Kept");
    click(d, "Start");
    play_past(d, d->app->saving.saved_tick);
    give(d, INPUT_CLOSE, 0);
    cr_assert(strstr(saving_describe_loss(d->app).text, "not saved it since 0:"));
    click(d, "Save, and then leave");
    press(d, KEY_ENTER);
    click(d, "Replace it");
    UNTIL(d, d->app->done);
    cr_assert_eq(count_files(".tacreplay"), 1);
    harness_close(d);
}

Test(saves, a_double_click_does_not_answer_the_question_that_it_brings_up)
{
    harness *d = open_pasture();
    open_menu(d);
    double_click(d, "Leave the match");
    cr_assert(d->app->session && d->view->dialog == DIALOG_LEAVE);
    click(d, "Stay");
    open_menu(d);
    save_as(d, "Twice");
    click(d, has_control(d, "Saved") ? "Saved" : "Save");
    double_click(d, "Save");
    cr_assert(has_control(d, "Replace it") && !d->app->saving.named);
    harness_close(d);
}

Test(saves, a_resumed_match_has_the_speed_that_was_chosen)
{
    harness *d = open_pasture();
    press(d, KEY_F7);
    UNTIL(d, session_lobby(d->app->session)->speed == 3 * TAC_ONE / 4);
    open_menu(d);
    save_as(d, "Slow");
    d->settings.speed = "2";
    resume(d, "Slow");
    click(d, "Start");
    play_past(d, 0);
    cr_assert_eq(session_lobby(d->app->session)->speed, 3 * TAC_ONE / 4);
    harness_close(d);
}

Test(saves, a_save_that_cannot_be_written_says_so_and_the_match_is_not_left)
{
    harness *d = open_pasture();
    write_file("tactus/saves", "This is in the folder's way.");
    give(d, INPUT_CLOSE, 0);
    click(d, "Save, and then leave");
    press(d, KEY_ENTER);
    UNTIL(d, d->app->error_title);
    cr_assert_str_eq(d->app->error_title, "The match is not saved");
    cr_assert(!d->app->done && saving_is_needed(d->app));
    harness_close(d);
}

Test(saves, the_last_five_autosaves_are_kept_and_no_named_save_is_touched)
{
    harness *d = open_pasture();
    open_menu(d);
    save_as(d, "Autosave");
    press(d, KEY_ESCAPE);
    UNTIL(d, !session_lobby(d->app->session)->paused_by);
    saving *s = &d->app->saving;
    s->since_autosave = AUTOSAVE_SECONDS - 1;
    wait_for(d, 0.5);
    cr_assert(!s->automatic && count_files(".tacreplay") == 1);
    wait_for(d, 0.6);
    UNTIL(d, !s->automatic && count_files(".tacreplay") == 2);
    tac_error error;
    for (int32_t i = 0; i < KEPT_AUTOSAVES; i++)
        cr_assert_gt(save_job_finish(save_job_start(d->app->session->hosting.replay, 1,
                                                    save_notes_create(NULL)),
                                     &error),
                     0);
    cr_assert(count_files(".tacreplay") == 6 && count_files("") == 12);
    cr_assert(save_name_is_taken("Autosave"));
    harness_close(d);
}

Test(saves, a_resumed_match_keeps_its_levels_graphs_replay_groups_and_camera)
{
    harness *d = harness_open();
    d->settings.level = "easy";
    d->settings.computers = 2;
    harness_go(d, TRANSITION_PLAY, "skirmish", "");
    UNTIL(d, has_control(d, "Level 3 +"));
    click(d, "Level 3 -");
    UNTIL(d, session_lobby(d->app->session)->seats[2].level == 3);
    click(d, "Start");
    play_past(d, 12);
    press(d, 'i');
    const tac_entity worker = d->view->selection.ids.items[0];
    d->in.control = true;
    press(d, '4');
    d->in.control = false;
    d->view->scene->camera = (camera){{50, 40}, 40, d->view->scene->camera.port};
    open_menu(d);
    const int32_t first_sample = d->view->match_stats.ticks.items[0];
    const int32_t tick = verified_tick(d);
    save_as(d, "Easy");

    d->settings.level = "normal";
    resume(d, "Easy");
    const tac_lobby *lobby = session_lobby(d->app->session);
    cr_assert(lobby->seats[1].level == 1 && lobby->seats[2].level == 3);
    click(d, "Start");
    play_past(d, d->app->saving.saved_tick);
    const match_view *mv = d->view;
    cr_assert(mv->selection.groups[4].count == 1 && mv->selection.groups[4].items[0] == worker);
    cr_assert_float_eq(mv->scene->camera.centre.x, 50, 0.01);
    cr_assert(mv->scene->camera.zoom == 40 && mv->match_stats.ticks.items[0] == first_sample);

    session_request(d->app->session, d->view, (tac_request){TAC_REQUEST_END});
    UNTIL(d, d->app->session->finished);
    tac_replay_file file;
    tac_error error;
    cr_assert(tac_replay_file_open(&file, d->app->session->hosting.replay, NULL));
    UNTIL(d, tac_replay_refresh(file.replay, NULL) && tac_replay_complete(file.replay));
    cr_assert(tac_replay_first_tick(file.replay) == 0 && tac_replay_last_tick(file.replay) > tick);
    cr_assert(tac_replay_verify(file.replay, &(tac_verify_desc){app_natives(d->app)}, &error), "%s",
              error.message);
    tac_replay_file_close(&file);
    harness_close(d);
}

Test(saves, a_resumed_match_reloads_its_game_but_not_another_that_has_taken_its_path)
{
    harness *d = open_pasture();
    open_menu(d);
    save_as(d, "Shorn");
    resume(d, "Shorn");
    click(d, "Start");
    play_past(d, 0);
    char edited[sizeof game];
    memcpy(edited, game, sizeof game);
    strstr(edited, "value='1'")[strlen("value='")] = '2';
    save_file(d, "pasture.xml", edited);
    UNTIL(d, was_said(d, "Reloaded pasture.xml"));

    *strstr(edited, "pasture") = 'P';
    write_file("pasture.xml", edited);
    resume(d, "Shorn");
    cr_assert_null(d->app->local);
    harness_close(d);
}

Test(saves, the_frozen_notes_of_format_1_are_read_whole)
{
    harness *d = open_pasture();
    match_view *mv = d->view;
    tac_buffer path = {0};
    tac_words add_ons = {0};
    tac_buffer_print(&path, "%s/tests/compat/formats/save-1", getenv("TACTUS_SOURCE"));
    json_t *notes = save_notes_read(tac_buffer_text(&path));
    cr_assert_str_eq(save_notes_name(notes), "Before the night");
    cr_assert_str_eq(save_notes_game(notes, &add_ons), "pasture.xml");
    cr_assert(add_ons.count == 1 && !strcmp(add_ons.items[0], "fence.xml"));
    save_notes_restore_view(notes, mv);
    cr_assert(mv->selection.ids.count == 1 && mv->selection.groups[2].count == 1);
    cr_assert(mv->roams && mv->scene->camera.zoom == 300 && mv->scene->camera.centre.y == 0.25F);
    cr_assert(mv->match_stats.halvings == 2 && mv->match_stats.values.items[1] == 1.5F);
    json_decref(notes);
    free(add_ons.items);
    tac_buffer_free(&path);
    harness_close(d);
}

Test(saves, a_save_of_release_1_0_opens_and_so_does_one_whose_notes_are_wrong)
{
    static const char *const notes[] = {
        NULL,
        "{\"seat\": 1, \"speed\": -1e99, \"game\": [1, 2], \"groups\": [[-1, 99999999999, \"x\"], "
        "4],"
        "\"camera\": {\"x\": 1e300, \"zoom\": 0}, \"graphs\": {\"ticks\": [1], \"values\": [1],"
        "\"halvings\": 99}}"};
    harness *d = harness_open();
    tac_buffer path = {0};
    tac_buffer old = {0};
    tac_buffer_print(&path, "%s/tests/compat/1.0/zombies.tacreplay", getenv("TACTUS_SOURCE"));
    cr_assert(tac_file_read(tac_buffer_text(&path), 1 << 24, &old, NULL));
    /* A save is copied from a recording that has not finished. */
    cr_assert(tac_folder_make("tactus/saves", NULL) &&
              tac_file_write("tactus/saves/old.tacreplay", (tac_bytes){old.data, old.size - 1},
                             false, NULL));
    for (int32_t i = 0; i < TAC_COUNT(notes); i++) {
        if (notes[i]) write_file("tactus/saves/old.tacreplay.json", notes[i]);
        resume(d, "Zombies, outbreak, 0:05");
        if (has_control(d, "Sit 1")) click(d, "Sit 1");
        click(d, "Start");
        play_past(d, 100);
        cr_assert(d->view->scene->camera.zoom > 0 && !d->view->selection.groups[0].count);
    }
    tac_buffer_free(&path);
    tac_buffer_free(&old);
    harness_close(d);
}
