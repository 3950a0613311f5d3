/* tactus-server --standby: keeping a live copy of another server's replay and tokens on disk, until
 * that server's match is over or the server is lost. */
#ifndef TACTUS_SERVER_STANDBY_H
#define TACTUS_SERVER_STANDBY_H

#include "cli/watchdog.h"
#include "options.h"

/* Stands by for the server that the options name. If that server is lost and the match should be
 * resumed here, `*copy` is set to the path of the replay, which the caller frees, and the options'
 * port is the one that the clients were told of. Otherwise `*copy` is set to NULL. */
bool stand_by(server_options *options, tac_watchdog *watchdog, bool json, char **copy,
              tac_error *error);

#endif
