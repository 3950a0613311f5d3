/* Reaching a server from the command line: its password, and its address or name. */
#ifndef TAC_CLI_CONTACT_H
#define TAC_CLI_CONTACT_H

#include "base/bytes.h"
#include "cli/options.h"
#include <tactus/udp.h>

typedef struct tac_password_options {
    const char *text, *path;
    tac_buffer read;
    tac_option table[3]; /* --password TEXT, --password-file FILE */
} tac_password_options;

/* The table points into the struct, so it must stay where it is. */
void tac_password_options_init(tac_password_options *options);
/* Sets `text` from the file or from TACTUS_PASSWORD, unless it was given. It stays NULL for none.
 */
bool tac_password_options_read(tac_password_options *options, tac_error *error);
void tac_password_options_free(tac_password_options *options);

/* A seat and its connection. Zero is closed. */
typedef struct tac_visit {
    tac_udp *udp;
    tac_seat *seat;
    int64_t wake_ns;
} tac_visit;

/* `server` is HOST:PORT, the name of a server on the LAN, or else HOST. The transport is filled in
 * here. Close it whether or not this succeeds. */
bool tac_visit_open(tac_visit *visit, const char *server, tac_seat_desc desc, tac_error *error);
/* Polls the seat, after sleeping for 10 ms at most. */
bool tac_visit_poll(tac_visit *visit, tac_seat_event *event);
void tac_visit_close(tac_visit *visit);

#endif
