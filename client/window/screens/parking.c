/* Watching the last match's replay without leaving the server. The session is set aside with its
 * results, and comes back when the user leaves the replay. */
#include "screens/app.h"

void parking_begin(app *a, const transition *e)
{
    const session *s = a->session;
    if (e->kind != TRANSITION_WATCH && e->kind != TRANSITION_MENU && a->parked) {
        session_stop_hosting(a->parked->session);
        parking_close(a);
    }
    if (e->kind != TRANSITION_WATCH || !s || !s->finished || s->gone || s->single_player ||
        !session_lobby(s)->returns_to_lobby)
        return;
    TAC_ASSERT(!a->parked);
    a->parked = TAC_NEW(parked_session);
    *a->parked = (parked_session){a->session, a->local, a->view};
    a->session = NULL;
    a->local = NULL;
    a->view = (match_view){0};
}

void parking_advance(app *a, float seconds)
{
    parked_session *p = a->parked;
    if (!p) return;
    if (!a->replay) {
        a->session = p->session;
        a->local = p->local;
        a->view = p->view;
        a->parked = NULL;
        free(p);
        return;
    }
    /* A finished session does not fail. If it loses its server, its results say so. */
    tac_error error;
    bool had_next = p->session->next;
    session_advance(p->session, &p->view, seconds, &error);
    if (p->session->next && !had_next)
        message_log_print(&a->view.log, TAC_NOTICE_ALERT,
                          "The next match has begun. Leave the replay to join it.");
}

bool parking_ask_to_close(app *a)
{
    if (!session_has_guests(a->parked->session)) return false;
    a->parked->view.dialog = DIALOG_LEAVE;
    a->parked->view.quits = true;
    app_go(a, TRANSITION_MENU, "");
    return true;
}

void parking_close(app *a)
{
    if (!a->parked) return;
    local_match_destroy(a->parked->local);
    session_close(a->parked->session);
    match_view_close(&a->parked->view);
    free(a->parked);
    a->parked = NULL;
}
