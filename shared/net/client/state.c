/* The transitions between a seat's states. */
#include "net/client/state.h"

#include "base/error.h"
#include "base/memory.h"

#define ROW(trigger, first, last, next)                                                            \
    {                                                                                              \
        TAC_ON_##trigger, TAC_CLIENT_##first, TAC_CLIENT_##last, TAC_CLIENT_##next                 \
    }

/* In any state from `first` to `last`, the trigger leads to `next`. */
static const struct {
    tac_client_trigger trigger;
    tac_client_state first, last, next;
} transitions[] = {
    // clang-format off
    /* A new connection replaces any that the seat still has, so it can open in every state. */
    ROW(CONNECTION_OPENED, CONNECTING,   CONNECTING,   GREETING),
    ROW(CONNECTION_OPENED, RECONNECTING, RECONNECTING, REGREETING),
    ROW(CONNECTION_OPENED, WELCOMED,     PLAYING,      REGREETING),
    ROW(CONNECTION_LOST,   GREETING,     GREETING,     CONNECTING),
    ROW(CONNECTION_LOST,   REGREETING,   PLAYING,      RECONNECTING),
    ROW(WELCOME,           GREETING,     REGREETING,   WELCOMED),
    ROW(MATCH,             WELCOMED,     PLAYING,      LOADING),
    ROW(START,             LOADING,      LOADING,      LOADING_LATE),
    ROW(START,             LOADED,       LOADED,       STARTING),
    ROW(HASH_VERIFIED,     LOADING,      LOADING,      LOADED),
    ROW(HASH_VERIFIED,     LOADING_LATE, LOADING_LATE, PLAYING),
    ROW(HASH_VERIFIED,     STARTING,     STARTING,     PLAYING),
    ROW(MATCH_LEFT,        LOADING,      PLAYING,      IDLE),
    ROW(CLOSE,             CONNECTING,   PLAYING,      CLOSED),
    // clang-format on
};

void tac_client_state_change(tac_client_state *state, tac_client_trigger trigger)
{
    TAC_ASSERT(*state != TAC_CLIENT_CLOSED || trigger == TAC_ON_CLOSE);
    for (int32_t i = 0; i < TAC_COUNT(transitions); i++) {
        if (transitions[i].trigger != trigger || *state < transitions[i].first ||
            *state > transitions[i].last)
            continue;
        *state = transitions[i].next;
        return;
    }
}
