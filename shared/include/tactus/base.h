/* What every other header stands on: errors, byte spans and the export marker.
 *
 * Throughout the API, a `const` pointer that a function returns is lent, and its comment says for
 * how long. Bad input is reported through a tac_error; running out of memory ends the process. An
 * object may be used by one thread at a time, and different objects share nothing. */
#ifndef TACTUS_BASE_H
#define TACTUS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define TAC_EXPORT __attribute__((visibility("default")))
#else
#define TAC_EXPORT
#endif

#ifdef __cplusplus
#define TAC_API extern "C" TAC_EXPORT
#else
#define TAC_API TAC_EXPORT
#endif

typedef enum tac_status {
    TAC_OK,
    TAC_ERROR_USAGE,     /* an argument or option that makes no sense */
    TAC_ERROR_CONTENT,   /* a mistake in a game's files or in a script */
    TAC_ERROR_MALFORMED, /* bytes that are not what they claim to be */
    TAC_ERROR_VERSION,   /* a format, protocol or component revision that this build lacks */
    TAC_ERROR_LIMIT,     /* past a documented limit */
    TAC_ERROR_NOT_FOUND,
    TAC_ERROR_DISK,
    TAC_ERROR_NETWORK,
    TAC_ERROR_REFUSED,   /* the other end said no */
    TAC_ERROR_DIFFERENT, /* a replay that does not come out as it was recorded */
} tac_status;

/* A code for programs and a sentence for people. Pass NULL where neither is wanted. */
typedef struct tac_error {
    tac_status status;
    char message[508];
} tac_error;

enum { TAC_NAME_SIZE = 64 }; /* of any name, with its terminator */

typedef struct tac_bytes {
    const uint8_t *data;
    size_t size;
} tac_bytes;

/* The release, such as "2.0.0". */
TAC_API const char *tac_version(void);

/* Turns text in another encoding into UTF-8. */
typedef struct tac_converter {
    void *context;
    /* `encoding` is a name such as "windows-1251" or "UTF-16LE". `*size` is the room at `out`, and
     * becomes what was written. Returns TAC_ERROR_NOT_FOUND for an encoding that it does not know.
     * It stops with TAC_ERROR_MALFORMED at bytes that are not in the encoding, and with
     * TAC_ERROR_LIMIT when it has no more room. */
    tac_status (*to_utf8)(void *context, const char *encoding, tac_bytes bytes, uint8_t *out,
                          size_t *size);
} tac_converter;

#endif
