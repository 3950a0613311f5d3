/* The dialog for saving a match, and the autosave's timer. */
#include "base/text.h"
#include "screens/app.h"
#include "source/save_notes.h"

static int32_t verified_tick(const app *a)
{
    return tac_world_tick(scene_verified_world(a->view.scene));
}

bool saving_is_possible(const app *a)
{
    const session *s = a->session;
    return s && a->view.scene && s->hosting.replay && s->started && !s->finished &&
           !s->is_reloading;
}

bool saving_is_needed(const app *a)
{
    return saving_is_possible(a) && verified_tick(a) > a->saving.saved_tick;
}

short_string saving_describe_loss(const app *a)
{
    if (!saving_is_needed(a)) return (short_string){0};
    if (!a->saving.saved_tick) return string_of(" You have not saved it.");
    return string_of(" You have not saved it since %s.",
                     string_of_time(a->saving.saved_tick, a->view.scene->tick_rate).text);
}

/* Nobody else keeps such a match going, so it ends when its player leaves. */
static bool is_solo(const app *a)
{
    return saving_is_possible(a) && a->session->single_player && a->view.orders.seat &&
           !a->session->defeated;
}

void saving_close(saving *s)
{
    tac_error error;
    if (s->automatic) save_job_cancel(s->automatic);
    if (s->automatic) save_job_finish(s->automatic, &error);
    if (s->named) save_job_finish(s->named, &error);
    json_decref(s->resumed);
    *s = (saving){0};
}

void saving_resume(app *a, const char *save, int32_t tick)
{
    saving *s = &a->saving;
    TAC_ASSERT(!s->resumed);
    s->resumed = save_notes_read(save);
    s->saved_tick = s->autosaved_tick = tick;
    s->has_name = save_notes_name(s->resumed);
    TAC_LABEL_SET(s->name, save_notes_name(s->resumed));
}

/* A save's paths may be relative, so another game may be found there. That one is not watched. */
local_match *saving_watch_game(app *a, const char *save, const char *address)
{
    tac_words add_ons = {0};
    tac_match_options options = {.extensions = a->settings->match.extensions};
    const char *game = save_notes_game(a->saving.resumed, &add_ons);
    options.extensions.add_ons = add_ons;
    local_match *l = game ? local_match_create(game, options, address) : NULL;
    if (l) game_watch_copy_add_ons(&l->watch);
    free(add_ons.items);
    if (!l || local_match_is_of(l, save)) return l;
    local_match_destroy(l);
    return NULL;
}

static save_job *start_job(const app *a, const char *name)
{
    json_t *notes = save_notes_create(name);
    save_notes_add_view(notes, &a->view);
    save_notes_add_speed(notes, session_lobby(a->session)->speed);
    if (a->local) save_notes_add_game(notes, &a->local->watch);
    return save_job_start(a->session->hosting.replay, verified_tick(a), notes);
}

static void close_dialog(app *a)
{
    saving *s = &a->saving;
    if (a->view.dialog == DIALOG_SAVE)
        a->view.dialog = s->returns_to_menu ? DIALOG_MENU : DIALOG_NONE;
    s->departure = DEPARTURE_NONE;
    s->asks_to_replace = false;
}

static void finish_named(app *a)
{
    saving *s = &a->saving;
    tac_error error;
    const int32_t tick = save_job_finish(s->named, &error);
    s->named = NULL;
    if (tick < 0) {
        a->error_title = "The match is not saved";
        a->error = error;
    } else {
        s->saved_tick = tick;
        s->has_name = true;
        message_log_print(&a->view.log, TAC_NOTICE_NEWS, "Saved as \u201c%s\u201d.", s->name);
        if (s->departure == DEPARTURE_TO_MENU) app_go(a, TRANSITION_MENU, "");
        a->done |= s->departure == DEPARTURE_QUIT;
    }
    close_dialog(a);
}

static void autosave(app *a, float seconds)
{
    saving *s = &a->saving;
    tac_error error;
    if (s->automatic && save_job_is_done(s->automatic)) {
        if (save_job_finish(s->automatic, &error) < 0)
            message_log_print(&a->view.log, TAC_NOTICE_ALERT, "The autosave failed: %s.",
                              error.message);
        s->automatic = NULL;
    }
    if (!is_solo(a) || session_lobby(a->session)->paused_by) return;
    s->since_autosave += seconds;
    if (s->automatic || s->since_autosave < AUTOSAVE_SECONDS ||
        verified_tick(a) == s->autosaved_tick)
        return;
    s->since_autosave = 0;
    s->autosaved_tick = verified_tick(a);
    s->automatic = start_job(a, NULL);
}

void saving_advance(app *a, float seconds)
{
    saving *s = &a->saving;
    if (a->view.scene && !s->is_restored) save_notes_restore_view(s->resumed, &a->view);
    s->is_restored |= a->view.scene != NULL;
    if (s->named && save_job_is_done(s->named)) finish_named(a);
    autosave(a, seconds);
    /* The same session may go on to another match. */
    if (a->session->finished && !s->named) saving_close(s);
}

/* --- The dialog. */

void saving_ask_name(app *a, departure then)
{
    TAC_ASSERT(saving_is_possible(a));
    saving *s = &a->saving;
    const scene *shown = a->view.scene;
    if (!s->has_name && !s->named)
        TAC_LABEL_SET(s->name, string_of("%s, %s, %s", shown->look->title,
                                         session_lobby(a->session)->setup.scenario,
                                         string_of_time(verified_tick(a), shown->tick_rate).text)
                                   .text);
    s->returns_to_menu = a->view.dialog;
    s->departure = then;
    a->view.dialog = DIALOG_SAVE;
    s->asks_to_replace = false;
    ui_focus(&a->ui, s->name);
}

static void ask_to_replace(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    saving *s = &a->saving;
    text_wrap(u->canvas, room, BODY,
              string_of("There is a save named \u201c%s\u201d already.", s->name).text);
    if (ui_button(u, cut_right(&buttons, 110, 8), "Replace it", IS_MAIN) || ui_key(u, KEY_ENTER))
        s->named = start_job(a, s->name);
    if (ui_button(u, cut_right(&buttons, 180, 0), "Choose another name", IS_PLAIN) ||
        ui_key(u, KEY_ESCAPE)) {
        s->asks_to_replace = false;
        ui_focus(u, s->name);
    }
}

static void ask_name(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    saving *s = &a->saving;
    const bool escapes = !u->in.repeats && ui_take(u, INPUT_KEY, KEY_ESCAPE);
    bool saves = ui_field(u, cut_top(&room, 32, 0), "A name for it", s->name, sizeof s->name, 0);
    const bool is_blank = !s->name[strspn(s->name, " ")];
    saves |= ui_button(u, cut_right(&buttons, 110, 8), "Save", is_blank ? IS_OFF : IS_MAIN) ||
             ui_key(u, KEY_ENTER);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) || escapes) close_dialog(a);
    if (saves && is_blank) ui_focus(u, s->name);
    if (!saves || is_blank) return;
    ui_focus(u, NULL);
    s->asks_to_replace = save_name_is_taken(s->name);
    if (!s->asks_to_replace) s->named = start_job(a, s->name);
}

static void draw_save(app *a)
{
    ui *u = &a->ui;
    box room = ui_dialog(u, 520, 186, "Save the match");
    box buttons = cut_bottom(&room, 32, 0);
    if (!a->saving.named) {
        (a->saving.asks_to_replace ? ask_to_replace : ask_name)(a, room, buttons);
        return;
    }
    text_wrap(u->canvas, room, QUIET, "Saving\u2026");
    if (ui_key(u, KEY_ESCAPE)) close_dialog(a);
}

void saving_pass(app *a)
{
    if (!saving_is_possible(a)) {
        if (!a->saving.named) close_dialog(a);
        return;
    }
    if (!a->view.dialog && hotkey_pressed(&a->ui, HOTKEY_SAVE)) saving_ask_name(a, DEPARTURE_NONE);
    if (a->view.dialog == DIALOG_SAVE) draw_save(a);
}
