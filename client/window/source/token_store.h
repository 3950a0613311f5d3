/* The tokens of the seats that this user has had, which let a window that was closed take its seat
 * back. Each is in a file of its own. A window locks the file of the token that it uses, so two
 * windows on one machine never take each other's seat. */
#ifndef TACTUS_WINDOW_SOURCE_TOKEN_STORE_H
#define TACTUS_WINDOW_SOURCE_TOKEN_STORE_H

#include "platform/draft.h"
#include <tactus/net.h>

enum { TOKEN_FILES = 6, ADDRESS_SIZE = 128 };

typedef struct stored_token {
    int32_t file; /* from 0 */
    char token[TAC_TOKEN_SIZE];
    char address[ADDRESS_SIZE]; /* where its match was, or "" if the menu is not to offer it */
    int64_t time_ns;
} stored_token;

/* One window's use of the files. A zeroed struct has tried and locked none. */
typedef struct token_store {
    tac_draft *lock;     /* or NULL */
    stored_token locked; /* what the locked file holds */
    uint32_t tried;      /* a bit for each file */
} token_store;

/* Locks the likeliest token that has not been tried on the server at this address, in place of the
 * last. Returns false if none is left. */
bool token_store_try_next(token_store *store, const char *address);
/* Locks the file that holds this token, if there is one. */
void token_store_lock(token_store *store, const char *token);
/* Stores a token in the locked file, or else in the one that is least needed, which it locks. */
void token_store_save(token_store *store, const char *token, const char *address);
/* Keeps the locked token, if there is one, but stops the menu from offering to rejoin its match. */
void token_store_unlist(token_store *store);
/* Removes the locked file, if there is one. */
void token_store_forget(token_store *store);
void token_store_unlock(token_store *store);

/* Gets the token of the last match that was left in play. Returns false if there is none. */
bool token_store_latest(stored_token *latest);

#endif
