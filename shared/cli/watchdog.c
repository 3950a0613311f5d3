/* The watchdog's thread. It measures time by counting its own wakings. So a process that has been
 * suspended, or stopped by a debugger, does not seem to hang when it goes on. */
#include "cli/watchdog.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/duration.h"
#include "cli/events.h"
#include "platform/signals.h"
#include "platform/thread.h"

enum {
    WAKE_MS = 50,
    HANG_MS = 3000,
    ANSWER_MS = 400, /* that the program has to answer a signal */
    DISK_WAIT_MS = 500,
    MAX_WARNINGS = 10, /* so that a game whose every tick is slow does not fill a log */
};

struct tac_watchdog {
    tac_watchdog_desc desc;
    tac_thread *thread;
    _Atomic int32_t signals, answered_signals;

    /* Only the thread uses these, except that a new match resets them under the lock. */
    tac_sim_location location; /* the latest that was seen; its texts may be gone */
    int32_t stuck_ms;          /* how long that tick has been seen to run */
    bool is_saved;             /* its commands have been written */
    int32_t unanswered_ms, warnings;

    tac_mutex *lock; /* guards the members below, which only the program's thread changes */
    tac_condition *changed;
    tac_match *match;
    tac_recording *recording;
    bool is_closing;
};

/* Returns whether the match is running a tick, and notes where. */
static bool locate(tac_watchdog *w)
{
    tac_sim_location now;
    if (!w->match || !tac_sim_locate(tac_match_sim(w->match), &now)) return false;
    if (now.tick != w->location.tick || now.seat != w->location.seat) {
        w->stuck_ms = 0;
        w->is_saved = false;
    }
    w->location = now;
    w->stuck_ms += w->stuck_ms <= HANG_MS ? WAKE_MS : 0;
    return true;
}

static void save_tick(tac_watchdog *w)
{
    if (!w->is_saved) tac_recording_save_now(w->recording);
    w->is_saved = true;
}

/* Appends, for example, "tick 40, in Hunt at game.xml:6". */
static const char *describe(const tac_sim_location *at, tac_buffer *out)
{
    if (at->seat) tac_buffer_print(out, "the computer player of seat %d at ", at->seat);
    tac_buffer_print(out, "tick %d, in %s", at->tick, at->stage);
    if (at->file) tac_buffer_print(out, " at %s:%d", at->file, at->line);
    return tac_buffer_text(out);
}

static void report_hang(tac_watchdog *w)
{
    const tac_sim_location *at = &w->location;
    save_tick(w);
    if (w->warnings == MAX_WARNINGS) return;
    w->warnings++;
    tac_buffer place = {0};
    tac_warn("%s, has run for %d s and may never end%s", describe(at, &place), HANG_MS / 1000,
             w->recording && !at->seat ? ". Its commands are in the replay" : "");
    tac_buffer_free(&place);
    if (!w->desc.json) return;
    tac_json line = tac_event_begin("hang");
    tac_json_int(&line, "tick", at->tick);
    tac_json_id(&line, "seat", at->seat);
    tac_json_text(&line, "component", at->stage);
    tac_json_text(&line, "file", at->file);
    tac_json_id(&line, "line", at->line);
    tac_line_print(&line);
}

static void act_on_signals(tac_watchdog *w, bool is_in_tick)
{
    while (tac_stop_signal_poll()) {
        if (w->signals < 2) w->unanswered_ms = 0;
        w->signals++;
    }
    if (w->signals == w->answered_signals) w->unanswered_ms = 0;
    if (w->signals == w->answered_signals || w->unanswered_ms >= ANSWER_MS) return;
    w->unanswered_ms += WAKE_MS;
    if (w->unanswered_ms < ANSWER_MS) return;

    tac_buffer place = {0};
    const char *cause = is_in_tick ? describe(&w->location, &place) : "the disk or other slow work";
    if (is_in_tick) save_tick(w);
    if (w->signals == 1) {
        tac_warn("waiting for %s; a second signal stops at once", cause);
        tac_buffer_free(&place);
        return;
    }
    tac_recording_drain(w->recording, DISK_WAIT_MS);
    /* Standard output is not used, because it may be what the program is waiting for. */
    fprintf(stderr, "error: stopped without waiting for %s\n", cause);
    _Exit(TAC_EXIT_FAILURE);
}

static void run_thread(void *context)
{
    tac_watchdog *w = context;
    tac_mutex_lock(w->lock);
    while (!w->is_closing) {
        tac_condition_wait_for(w->changed, w->lock, TAC_MILLISECONDS(WAKE_MS));
        bool is_in_tick = locate(w);
        if (is_in_tick && w->stuck_ms == HANG_MS) report_hang(w);
        if (w->desc.catches_signals) act_on_signals(w, is_in_tick);
    }
    tac_mutex_unlock(w->lock);
}

tac_watchdog *tac_watchdog_create(tac_watchdog_desc desc)
{
    if (desc.catches_signals) tac_stop_signals_catch();
    tac_watchdog *w = TAC_NEW(tac_watchdog);
    w->desc = desc;
    w->lock = tac_mutex_create();
    w->changed = tac_condition_create();
    w->thread = tac_thread_start(run_thread, w, NULL);
    return w;
}

void tac_watchdog_destroy(tac_watchdog *watchdog)
{
    if (!watchdog) return;
    tac_mutex_lock(watchdog->lock);
    watchdog->is_closing = true;
    tac_condition_broadcast(watchdog->changed);
    tac_mutex_unlock(watchdog->lock);
    if (watchdog->thread) tac_thread_join(watchdog->thread);
    tac_condition_destroy(watchdog->changed);
    tac_mutex_destroy(watchdog->lock);
    free(watchdog);
}

static void forget_match(void *context, tac_match *match)
{
    tac_watchdog *watchdog = context;
    if (watchdog->match == match) tac_watchdog_watch(watchdog, NULL, NULL);
}

void tac_watchdog_watch(tac_watchdog *watchdog, tac_match *match, tac_recording *recording)
{
    if (match == watchdog->match && recording == watchdog->recording) return;
    if (match && match != watchdog->match)
        tac_match_add_observer(match, &(tac_observer){watchdog, .finish = forget_match});
    tac_mutex_lock(watchdog->lock);
    watchdog->match = match;
    watchdog->recording = recording;
    watchdog->location.tick = TAC_NONE;
    tac_mutex_unlock(watchdog->lock);
}

int32_t tac_watchdog_stop_signals(tac_watchdog *watchdog)
{
    if (!watchdog->thread && watchdog->desc.catches_signals)
        watchdog->signals += tac_stop_signal_poll();
    int32_t signals = watchdog->signals;
    if (signals) watchdog->answered_signals = signals;
    return signals;
}
