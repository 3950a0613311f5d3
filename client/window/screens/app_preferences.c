/* Putting the user's stored settings into effect, and the keys that work on every screen. */
#include "base/text.h"
#include "screens/app.h"

void app_store_name(app *a, const char *name)
{
    preferences_set_name(&a->preferences, name);
    TAC_LABEL_SET(a->settings->name, a->preferences.name);
}

/* The view may have been opened anew since the last call, and its controls reset. */
void app_apply_preferences(app *a)
{
    preferences *p = &a->preferences;
    match_view *mv = &a->view;
    a->sound.volumes.master = (float)p->values[PREFERENCE_VOLUME] / 100;
    a->sound.volumes.effects = (float)p->values[PREFERENCE_SOUND_VOLUME] / 100;
    a->sound.volumes.music = (float)p->values[PREFERENCE_MUSIC_VOLUME] / 100;
    mv->scroll_speed = (float)p->values[PREFERENCE_SCROLL_SPEED] / 100;
    mv->scrolls_at_edges = p->values[PREFERENCE_EDGE_SCROLLING];
    preferences_read_keys(p, &a->keys);
    if (!mv->scene) return;
    if (!mv->keys.game) keymap_open_game(&mv->keys, mv->scene->look, scene_world(mv->scene));
    if (preferences_read_keys(p, &mv->keys)) keymap_bind(&mv->keys, mv->scene->look);
    mv->controls.bindings = mv->keys.bindings.items;
    mv->controls.binding_count = mv->keys.bindings.count;
}

void app_advance_preferences(app *a, float seconds)
{
    tac_error *problem = &a->preferences.file.problem;
    preferences_advance(&a->preferences, seconds);
    app_apply_preferences(a);
    if (!problem->status || a->error_title) return;
    a->error_title = "There is a problem with your settings";
    a->error = *problem;
    problem->status = TAC_OK;
}

static void toggle_mute(app *a)
{
    a->sound.volumes.muted = !a->sound.volumes.muted;
    message_log_print(
        &a->view.log, TAC_NOTICE_NEWS, "The sound is %s.%s", a->sound.volumes.muted ? "off" : "on",
        a->sound.volumes.muted ? hotkey_hint(&a->ui, HOTKEY_MUTE, "turn it on").text : "");
}

void app_take_window_keys(app *a)
{
    ui *u = &a->ui;
    preferences *p = &a->preferences;
    const rebinding *r = &a->settings_dialog.rebinding;
    if ((r->row && !r->wanted.control) || controls_claim(&a->view.controls, u->in.physical)) return;
    if (hotkey_pressed(u, HOTKEY_MUTE)) toggle_mute(a);
    if (hotkey_pressed(u, HOTKEY_FULL_SCREEN))
        preferences_set(p, PREFERENCE_FULL_SCREEN, !p->values[PREFERENCE_FULL_SCREEN]);
    a->wants_picture |= hotkey_pressed(u, HOTKEY_PICTURE);
}
