/* Starting other programs. No shell is involved, so each word reaches the program as it is. */
#ifndef TAC_HOST_LAUNCH_H
#define TAC_HOST_LAUNCH_H

#include <tactus/base.h>

/* Zero is none. */
typedef struct tac_child {
    int process;
    int input; /* of one that is fed */
} tac_child;

/* `words` ends with NULL. The program has a session of its own, so it outlives this one and its
 * terminal. All that it prints goes to the file `log`. */
bool tac_child_detach(tac_child *child, const char *const *words, const char *log,
                      tac_error *error);
bool tac_child_running(tac_child *child);
/* Asks it to end, as Ctrl-C would. */
void tac_child_stop(tac_child *child);

/* Starts a program that reads what it is fed, and shares this one's standard error. Fails with
 * TAC_ERROR_NOT_FOUND if it is not installed. */
bool tac_child_open(tac_child *child, const char *const *words, tac_error *error);
/* False if it has stopped reading. */
bool tac_child_feed(tac_child *child, tac_bytes bytes);
/* Ends its input and waits. True if it succeeded. */
bool tac_child_close(tac_child *child);

#endif
