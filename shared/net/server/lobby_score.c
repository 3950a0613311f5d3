/* The score of a room's matches. A person's wins go with them from seat to seat, and are kept for a
 * while if they leave. */
#include "net/server/lobby.h"

static void add_one(int32_t *count) { *count += *count < INT32_MAX; }

void tac_lobby_score_match(tac_lobby_state *lobby)
{
    const tac_match_state *match = lobby->context->match;
    TAC_ASSERT(match->stage == TAC_STAGE_OVER && match->launched);
    int32_t winner = match->ending == TAC_ENDING_GAME ? tac_world_winner(match->world) : 0;
    add_one(&lobby->matches_played);
    for (int32_t number = 1; winner && number <= lobby->seat_count; number++) {
        tac_seat_state *seat = &lobby->seats[number];
        if (!tac_seats_are_friends(match->world, winner, number)) continue;
        if (seat->user) add_one(&seat->user->person.wins);
        if (seat->info.computer) add_one(&seat->info.computer_wins);
    }
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_keep_score(tac_lobby_state *lobby, const tac_user *user)
{
    if (!user->person.wins) return;
    tac_kept_score *kept = &lobby->kept_scores[lobby->kept_score_count++ % TAC_KEPT_SCORES];
    TAC_LABEL_SET(kept->key, user->key);
    TAC_LABEL_SET(kept->name, user->person.name);
    kept->wins = user->person.wins;
}

/* The name is enough, because a program that is started again between matches has a new key. */
void tac_lobby_restore_score(tac_lobby_state *lobby, tac_user *user)
{
    tac_kept_score *found = NULL;
    for (int32_t i = 0; tac_user_is_participant(user) && i < TAC_KEPT_SCORES; i++) {
        tac_kept_score *kept = &lobby->kept_scores[i];
        if (kept->wins &&
            (!strcmp(kept->key, user->key) || (!found && !strcmp(kept->name, user->person.name))))
            found = kept;
    }
    if (!found) return;
    user->person.wins = found->wins;
    found->wins = 0;
}
