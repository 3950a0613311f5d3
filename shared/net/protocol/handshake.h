/* The messages with which a client and a server agree on a link's keys.
 *
 *   client: `hello`, with the protocol's version and Noise's first message
 *   server: `handshake`, with the second. Its payload is the password's salt, if there is one.
 *   client: `handshake`, with the third, which proves its token and the password
 *
 * These are the only messages, besides a `goodbye` in place of one and the `fence` between servers,
 * that are not encrypted. The client knows that the server has the password once it has decrypted a
 * packet. */
#ifndef TAC_NET_PROTOCOL_HANDSHAKE_H
#define TAC_NET_PROTOCOL_HANDSHAKE_H

#include "net/protocol/link.h"

/* Starts Noise with this protocol's prologue, and an ephemeral key from the transport. */
void tac_handshake_begin(tac_noise *noise, bool is_client, const tac_transport *transport);

/* --- The client's steps. */

void tac_handshake_send_hello(tac_noise *noise, tac_link *link);
/* Reads the second message. `salt` is set to "" if the server has no password. */
bool tac_handshake_read_salt(tac_noise *noise, tac_bytes message, char salt[TAC_TOKEN_SIZE]);
/* Sends the third message, and encrypts the link. */
void tac_handshake_send_proof(tac_noise *noise, tac_link *link, const char token[TAC_TOKEN_SIZE],
                              const tac_password_key *password);

/* --- The server's steps. */

/* Reads the first message and sends the second. Returns false if the first is invalid. */
bool tac_handshake_answer_hello(tac_noise *noise, tac_link *link, tac_bytes message,
                                const tac_password_key *password);
/* Reads the third message. If that is valid and the password is right, it gives the client's public
 * key, encrypts the link, and sends a heartbeat as the server's own proof. */
bool tac_handshake_check_proof(tac_noise *noise, tac_link *link, tac_bytes message,
                               const tac_password_key *password, char public_key[TAC_KEY_SIZE]);

#endif
