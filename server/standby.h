/* Standing by: keeping a live copy of another server's replay and tokens, until that server's match
 * is over or the server is lost. */
#ifndef TACTUS_SERVER_STANDBY_H
#define TACTUS_SERVER_STANDBY_H

#include "options.h"

/* If the match is to be carried on here, `*copy` is its replay, to be released with free(), and the
 * options' port is the one that its clients were told of. Otherwise it is NULL. */
bool stand_by(server_options *options, bool json, char **copy, tac_error *error);

#endif
