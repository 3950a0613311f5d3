/* A predicting client in seat 1 of an offline match, for the tests of the predictor. It checks on
 * every call that no event is shown twice, and that none is settled twice. */
#ifndef TESTS_MATCH_CLIENT_H
#define TESTS_MATCH_CLIENT_H

#include "games.h"
#include "logic/command.h"
#include <tactus/predictor.h>
#include <tactus/view.h>

typedef enum fate { SHOWN = 1, CONFIRMED, CANCELLED } fate;

typedef struct client {
    tac_content *content;
    tac_content *public_content; /* what a mirror of a secret game is sent, or NULL */
    tac_match *server;
    const tac_world *truth, *predicted;
    tac_view *view;
    bool from_view;
    tac_predictor *predictor;

    /* The commands that have not run, the tick that each is meant for, and the one that it will
     * really run on. */
    tac_commands pending;
    tac_ints meant, real;

    tac_ints fates; /* by serial number, from index 0 */
    int32_t confirmed, cancelled, unpredicted;
    int32_t true_events; /* that the seat may see, in the ticks that have been verified */
} client;

/* Takes the content, and verifies tick 0. */
client *client_create(tac_content *content, uint64_t seed, int32_t seats, bool from_view);
/* Finishes, and checks that every event has been accounted for. */
void client_destroy(client *c);

void client_add(client *c, const tac_command *command, int32_t meant, int32_t real);
/* The same for commands in script syntax. */
void client_give(client *c, const char *text, int32_t meant, int32_t real);
/* Queues another seat's commands for the server's next tick. */
void client_rival(client *c, int32_t seat, const char *text);
/* Steps the server to a tick, and verifies each tick on the way. */
void client_verify_to(client *c, int32_t tick);
const tac_world *client_predict(client *c, int32_t tick);

int32_t client_count(const client *c, tac_predictor_column column);
int32_t client_value(const client *c, tac_predictor_column column, int32_t row);
int32_t client_key(const client *c, tac_entity entity);
/* Returns the seat's entity of a type that has the nth lowest id, from 0, or 0. */
tac_entity find_owned(const tac_world *world, const char *type, int32_t owner, int32_t n);

#endif
