/* Starting other programs. No shell is involved, so each word reaches the program as it is. */
#ifndef TAC_PLATFORM_LAUNCH_H
#define TAC_PLATFORM_LAUNCH_H

#include "base/bytes.h"

/* Zero is none. */
typedef struct tac_child {
    int process;
    int input;  /* of one that is fed */
    int output; /* of one that is talked to */
} tac_child;

/* `words` ends with NULL. The program has a session of its own, so it outlives this one and its
 * terminal. All that it prints goes to the file `log`. */
bool tac_child_detach(tac_child *child, const char *const *words, const char *log,
                      tac_error *error);
bool tac_child_running(tac_child *child);
/* Asks it to end, as Ctrl-C would. */
void tac_child_stop(tac_child *child);

/* Puts the program in this one's place. It returns only if that fails. */
void tac_become_program(const char *const *words, tac_error *error);

/* Starts a program that reads what it is fed, and shares this one's standard error. Fails with
 * TAC_ERROR_NOT_FOUND if it is not installed. */
bool tac_child_open(tac_child *child, const char *const *words, tac_error *error);
/* False if it has stopped reading. */
bool tac_child_feed(tac_child *child, tac_bytes bytes);
/* Ends its input and waits. True if it succeeded. */
bool tac_child_close(tac_child *child);

/* Starts a program to talk to, in a group of its own. None of what follows waits for it for longer
 * than it is told to. */
bool tac_child_converse(tac_child *child, const char *const *words, tac_error *error);
/* Writes what it will take now, and returns how much that is. */
size_t tac_child_offer(tac_child *child, tac_bytes bytes);
/* Whether it has read all that it was offered. */
bool tac_child_caught_up(const tac_child *child);
/* Appends some of what it has said. False once it has closed its output. */
bool tac_child_hear(tac_child *child, tac_buffer *said);
/* Whether it has closed its output, and left nothing to be heard. */
bool tac_child_ended(const tac_child *child);
/* Until it says something or, if `to_offer`, can take more. */
void tac_child_await(const tac_child *child, bool to_offer, int32_t milliseconds);
/* Ends its input, gives it that long to exit, and kills what is left of its group. Returns its exit
 * status, or 128 and the signal that ended it. */
int tac_child_dismiss(tac_child *child, int32_t milliseconds);

#endif
