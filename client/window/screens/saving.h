/* Saving a live match, by name and automatically, and going on from a save. */
#ifndef TACTUS_WINDOW_SCREENS_SAVING_H
#define TACTUS_WINDOW_SCREENS_SAVING_H

#include "draw/text.h"
#include "source/saves.h"

enum { AUTOSAVE_SECONDS = 180 };

typedef enum departure { DEPARTURE_NONE, DEPARTURE_TO_MENU, DEPARTURE_QUIT } departure;

/* A zeroed struct is of a match that has not been saved. */
typedef struct saving {
    save_job *named, *automatic; /* those that are being written */
    int32_t saved_tick, autosaved_tick;
    float since_autosave;      /* in seconds of play */
    char name[SAVE_NAME_SIZE]; /* in the dialog's field */
    bool has_name;             /* the match has been saved or resumed under that name */
    bool asks_to_replace, returns_to_menu;
    departure departure; /* what to do once the match is saved */

    json_t *resumed;  /* the notes of the save that the match goes on from, or NULL */
    bool is_restored; /* the view has been given what they hold */
} saving;

struct app;

/* Prepares for a match that goes on from the last tick of a save. */
void saving_resume(struct app *a, const char *save, int32_t tick);
/* After that, this returns what reloads the match, or NULL if its game has no files on disk. */
struct local_match *saving_watch_game(struct app *a, const char *save, const char *address);
void saving_advance(struct app *a, float seconds);
/* Draws the dialog, if it is open. */
void saving_pass(struct app *a);
/* Waits for a named save to be written, and zeroes the struct. */
void saving_close(saving *s);

bool saving_is_possible(const struct app *a);
/* Whether a match has gone on since it began or was last saved by name. */
bool saving_is_needed(const struct app *a);
/* Says what leaving would lose, as a sentence to append to another, or returns "". */
short_string saving_describe_loss(const struct app *a);
/* Opens the dialog that asks for a name. */
void saving_ask_name(struct app *a, departure then);

#endif
