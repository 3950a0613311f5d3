/* The state of the lobby's screen, and the panels that it is made of. */
#ifndef TACTUS_WINDOW_SCREENS_LOBBY_H
#define TACTUS_WINDOW_SCREENS_LOBBY_H

#include "cli/options.h"
#include "draw/ui.h"
#include "screens/param_text.h"
#include "screens/seat_params.h"

#define LEAVE_WARNING "If you leave, the lobby closes for everyone."

typedef struct listed_param {
    const char *name, *about;
    param_format format;       /* its label is never empty */
    tac_words values;          /* what it steps through if it is a bool or an enum; or else empty */
    char shown[TAC_TEXT_SIZE]; /* its value, or "" if the game works that out */
} listed_param;

/* The button that waits for a second click. */
typedef enum confirmation { CONFIRM_NONE, CONFIRM_LEAVE, CONFIRM_START } confirmation;

/* What the user is in the middle of. It outlasts a change of the game's settings. */
typedef struct lobby_form {
    char name[TAC_NAME_SIZE]; /* the user's own, as it is being typed */
    bool is_naming;
    int32_t colouring;            /* the seat whose palette is open, or 0 */
    char editing[TAC_NAME_SIZE];  /* the parameter that has the caret, or "" */
    char typed[TAC_TEXT_SIZE];    /* what its field holds */
    char mistaken[TAC_NAME_SIZE]; /* the parameter that `mistake` is about, or "" */
    short_string mistake;
    bool shows_more; /* the uncommon parameters are unfolded */
    confirmation confirming;
    scroll seat_scroll, param_scroll;
} lobby_form;

/* What the lobby's host may choose from. A zeroed struct is empty. */
typedef struct choices {
    int32_t content_count, edition; /* of the session and the lobby that these are for */
    tac_words scenarios, levels;
    int32_t usual_level;
    short_string about;     /* the scenario's description, or why it has no preview */
    short_string join_hint; /* how others can join */
    TAC_ARRAY(listed_param) params;
    seat_params seat_params;
    tac_arena arena;
    tac_ints blocked; /* the cells of the map that is shown, as a scene's terrain has them */
    lobby_form form;
} choices;

struct app;

/* --- lobby.c */

void choices_free(choices *c);
void lobby_ask(struct app *a, tac_request request);
/* Draws the chat's history above its field. Lines go to everyone. */
void chat_draw(struct app *a, box room);
/* Draws a button that goes to the main menu. If that would close the server on other people, it
 * needs a second click. */
void leave_button(struct app *a, box b, const char *label);
/* Shows that button's warning when the window is closed. Returns false if it may close at once. */
bool lobby_ask_to_close(struct app *a);
/* Lists the people who have seats and are ready, or those who are not. */
short_string names_of_players(const tac_lobby *lobby, bool ready);
/* Formats a count as "1 win" or "2 wins". */
short_string string_of_count(int32_t count, const char *one, const char *many);

/* --- lobby_players.c */

/* Returns the height at which the list of players needs no scrolling. */
float lobby_players_height(const struct app *a, const tac_lobby *lobby);
void lobby_players_draw(struct app *a, box room, const tac_lobby *lobby);

/* --- lobby_settings.c */

/* Lists the scenarios and the parameters. `tick_rate` is 0 if it is not known. */
void choices_list(choices *c, const tac_bundle *bundle, const tac_setup *setup, int32_t tick_rate);
/* Draws the choice of the game, the scenario and the number of players, from the top of `room`. */
void lobby_setup_draw(struct app *a, box *room, const tac_lobby *lobby);
void lobby_params_draw(struct app *a, box room, const tac_lobby *lobby);

/* --- lobby_map.c */

/* Makes the preview show the server's map. The preview must have its content. */
void lobby_map_advance(struct app *a, const tac_lobby *lobby);
void lobby_map_draw(struct app *a, box room, const tac_lobby *lobby);

#endif
