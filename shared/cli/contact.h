/* Connecting to a server from the command line, with its password and its address or name. */
#ifndef TAC_CLI_CONTACT_H
#define TAC_CLI_CONTACT_H

#include "base/bytes.h"
#include "cli/options.h"
#include <tactus/udp.h>

typedef struct tac_password_options {
    const char *text, *path; /* the password, and the file that holds it; either may be NULL */
    tac_buffer read;         /* what was read from that file */
    tac_option table[3];     /* --password TEXT, --password-file FILE */
} tac_password_options;

/* Fills in the table of options. The table points into the struct, which must then not be moved. */
void tac_password_options_init(tac_password_options *options);
/* Call it after parsing. Unless --password was given, it sets `text` from the file or else from
 * TACTUS_PASSWORD. If there is no password, `text` stays NULL. */
bool tac_password_options_read(tac_password_options *options, tac_error *error);
void tac_password_options_free(tac_password_options *options);
/* Returns whether this is the password in TACTUS_PASSWORD. That one is not meant for any one
 * server, so a client that has it may join an open server, with a warning. Accepts NULL. */
bool tac_password_is_inherited(const char *password);

/* The bad link that a client is to imitate. */
typedef struct tac_link_options {
    int32_t lag_ms, loss_percent;
    tac_option table[3]; /* --lag MS, --loss PERCENT */
} tac_link_options;

/* Fills in the table of options. The table points into the struct, which must then not be moved. */
void tac_link_options_init(tac_link_options *options);
/* Makes a seat's socket, which has not been used yet, imitate that link if one was given. */
bool tac_link_options_apply(const tac_link_options *options, tac_udp *udp, tac_error *error);

/* The words of --sync, in the order of tac_sync, and the one for what a client has come to be. */
#define TAC_SYNC_CHOICES "mirror|lockstep|predict|auto"
const char *tac_sync_name(tac_sync sync);

/* A seat with its own UDP transport. A zeroed one is closed. */
typedef struct tac_udp_seat {
    tac_udp *udp;
    tac_seat *seat;
    int64_t wake_ns;    /* 0 after an event, so that the next poll does not sleep */
    bool warns_if_open; /* the user has yet to be told if the server has no password */
} tac_udp_seat;

/* Makes the transport and the seat. `server` is HOST:PORT, the name of a server on the LAN, or else
 * HOST. The descriptor's own transport is ignored. Close it even if this fails. Polling prints a
 * warning if an inherited password goes unused. */
bool tac_udp_seat_open(tac_udp_seat *client, const char *server, tac_seat_desc desc,
                       tac_error *error);
/* Waits up to 10 ms for a packet or a predicted tick, and then polls the seat as tac_seat_poll
 * does. */
bool tac_udp_seat_poll(tac_udp_seat *client, tac_seat_event *event);
void tac_udp_seat_close(tac_udp_seat *client);

#endif
