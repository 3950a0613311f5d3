/* The stages of a live match's reload. */
#include "source/local_match.h"

#include <string.h>

#include "base/text.h"
#include "cli/replay_file.h"
#include "platform/paths.h"

enum { PATIENCE_SECONDS = 30 }; /* for the old server to finish */

local_match *local_match_create(const char *game, tac_match_options options, const char *bind)
{
    if (tac_path_kind_of(game) == TAC_PATH_MISSING && !options.extensions.add_ons.count)
        return NULL;
    local_match *l = TAC_NEW(local_match);
    game_watch_open(&l->watch, game, options);
    l->bind = bind;
    return l;
}

bool local_match_is_of(local_match *l, const char *replay)
{
    tac_replay_file file;
    tac_error error;
    if (!tac_replay_file_open(&file, replay, &error)) return false;
    tac_content *game = game_watch_load(&l->watch, tac_replay_bundle(file.replay), &error);
    const bool is_same = !game || !strcmp(tac_world_game(tac_content_empty_world(game)),
                                          tac_world_game(tac_replay_empty_world(file.replay)));
    tac_content_destroy(game);
    tac_replay_file_close(&file);
    return is_same;
}

static void drop_next(local_match *l)
{
    session_close(l->next);
    l->next = NULL;
    match_view_close(&l->next_view);
}

void local_match_destroy(local_match *l)
{
    if (!l) return;
    drop_next(l);
    game_watch_close(&l->watch);
    free(l);
}

/* --- Noticing a change. */

/* A scenario that no longer takes these seats loads, but cannot be played. */
static bool can_start(local_match *l, const tac_content *game, const tac_replay *replay)
{
    tac_error error;
    tac_sim *trial = tac_sim_create(
        &(tac_sim_desc){game, tac_replay_seed(replay), tac_replay_seat_count(replay)}, &error);
    const bool starts = trial != NULL;
    if (!starts) game_watch_refuse(&l->watch, error.message);
    tac_sim_destroy(trial);
    return starts;
}

/* The replay has the whole of the running game, which a seat may not. If the server has not written
 * its start yet, the check is made later. */
static bool has_new_version(local_match *l, const session *s)
{
    tac_replay_file file;
    l->is_checked = tac_replay_file_open(&file, s->hosting.replay, NULL);
    if (!l->is_checked) return false;
    tac_content *game = game_watch_load_changed(&l->watch, tac_replay_bundle(file.replay));
    const bool is_usable = game && can_start(l, game, file.replay);
    tac_content_destroy(game);
    tac_replay_file_close(&file);
    return is_usable;
}

static void watch_files(local_match *l, session *s, match_view *mv, float seconds)
{
    const tac_lobby *lobby = session_lobby(s);
    if (lobby && !*l->name) TAC_LABEL_SET(l->name, lobby->setup.game);
    if (!lobby || !s->started || s->finished || strcmp(l->name, lobby->setup.game) != 0) return;
    l->has_company |= lobby->person_count > 1;
    l->is_checked &= !game_watch_poll(&l->watch, seconds);
    const bool is_new = !l->is_checked && has_new_version(l, s);
    if (l->has_company) {
        if (is_new)
            message_log_print(&mv->log, TAC_NOTICE_NEWS,
                              "The game's files have changed, but a match with other people is not "
                              "reloaded.");
        l->watch.mistake.size = 0;
        l->watch.retry_seconds = 0;
    } else if (is_new) {
        session_request(s, mv, (tac_request){TAC_REQUEST_END});
        s->is_reloading = true;
        l->stage = RELOAD_STOPPING;
        l->was_paused = lobby->paused_by;
        l->waited_seconds = 0;
    }
}

/* --- Handing the match to a new server. */

static void add_option(tac_words *words, const char *name, const char *value)
{
    if (!value) return;
    TAC_APPEND(*words, name);
    TAC_APPEND(*words, value);
}

/* The replay keeps the server's other options, and the computer's seats and levels. */
static bool start_next(local_match *l, const session *old, int32_t tick, tac_error *error)
{
    const tac_extensions *extensions = &l->watch.options.extensions;
    const short_string at = string_of("%d", tick);
    tac_words words = {0};
    add_option(&words, "--resume", old->hosting.replay);
    add_option(&words, "--at", at.text);
    add_option(&words, "--game", l->has_new_game ? l->watch.game : NULL);
    for (int32_t i = 0; l->has_new_game && i < extensions->add_ons.count; i++)
        add_option(&words, "--mod", extensions->add_ons.items[i]);
    for (int32_t i = 0; i < extensions->modules.count; i++)
        add_option(&words, "--module", extensions->modules.items[i]);
    add_option(&words, "--bind", l->bind);
    add_option(&words, "--port", old->single_player ? "0" : NULL);
    l->next = session_successor(old);
    l->stage = RELOAD_STARTING;
    bool started = hosting_start(&l->next->hosting, NULL, old->password, &words, error);
    free(words.items);
    return started;
}

/* Starts the new server once the replay is complete. If that is to listen on the same port, it also
 * waits for the old one to exit. */
static bool wait_for_replay(local_match *l, session *old, tac_error *error)
{
    tac_replay_file file;
    const bool is_running = tac_process_running(old->hosting.server);
    if (!tac_replay_file_open(&file, old->hosting.replay, error)) return false;
    const bool is_ready = !is_running || (old->single_player && tac_replay_complete(file.replay));
    const int32_t tick = tac_replay_last_tick(file.replay);
    tac_replay_file_close(&file);
    if (is_ready) return start_next(l, old, tick, error);
    return l->waited_seconds < PATIENCE_SECONDS ||
           TAC_FAIL(error, TAC_ERROR_NETWORK,
                    "the server did not stop for the reload. What was played is among the replays, "
                    "where you can take it over");
}

static void take_over(local_match *l, session **s, match_view *mv)
{
    session_close(*s);
    *s = l->next;
    l->next = NULL;
    l->stage = RELOAD_NONE;
    match_view_replace(mv, &l->next_view, true);
    if (l->was_paused) session_request(*s, mv, (tac_request){TAC_REQUEST_PAUSE});
    if (*(*s)->hosting.news) message_log_print(&mv->log, TAC_NOTICE_HINT, "%s", (*s)->hosting.news);
}

/* If the new game cannot start after all, as when a file has been saved once more, the match goes
 * on under the old one. */
static bool advance_next(local_match *l, session **s, match_view *mv, float seconds,
                         tac_error *error)
{
    if (session_advance(l->next, &l->next_view, seconds, error)) {
        if (l->next->started && l->next_view.scene) take_over(l, s, mv);
        return true;
    }
    if (!l->has_new_game) return false;
    game_watch_refuse(&l->watch, error->message);
    drop_next(l);
    l->has_new_game = false;
    l->stage = RELOAD_CLOSING;
    return true;
}

bool local_match_advance(local_match *l, session **s, match_view *mv, float seconds,
                         tac_error *error)
{
    l->waited_seconds += seconds;
    if (l->stage != RELOAD_NONE) tac_commands_clear(mv->orders.out);
    if (l->stage == RELOAD_CLOSING) return wait_for_replay(l, *s, error);
    if (l->stage == RELOAD_STARTING) return advance_next(l, s, mv, seconds, error);
    if (!session_advance(*s, mv, seconds, error)) return false;
    if (l->stage == RELOAD_NONE) {
        watch_files(l, *s, mv, seconds);
    } else if ((*s)->is_stopped) {
        session_disconnect(*s);
        l->stage = RELOAD_CLOSING;
        l->has_new_game = true;
    } else if ((*s)->finished) {
        /* The game ended by itself first. */
        (*s)->is_reloading = false;
        l->stage = RELOAD_NONE;
    }
    return true;
}
