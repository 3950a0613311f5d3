/* The definitions that every other header needs: errors, spans of bytes and the export marker.
 *
 * These rules hold throughout the API. You destroy whatever a function creates, loads or opens, and
 * the function that destroys or closes it accepts NULL. No other pointer argument may be NULL
 * unless its comment says so. A `const` pointer that a function returns is lent, and the function's
 * comment says for how long.
 *
 * Bad input is reported through a tac_error, and the function then returns false or NULL. A call
 * that breaks a stated rule, or running out of memory, ends the process. An object may be used by
 * one thread at a time, and different objects share nothing. */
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
    TAC_ERROR_MALFORMED, /* a damaged file or message */
    TAC_ERROR_VERSION,   /* a format, protocol or component revision that this build lacks */
    TAC_ERROR_LIMIT,     /* past a documented limit */
    TAC_ERROR_NOT_FOUND,
    TAC_ERROR_DISK,
    TAC_ERROR_NETWORK,
    TAC_ERROR_REFUSED,   /* the other end of a connection refused */
    TAC_ERROR_DIFFERENT, /* a replay that does not come out as it was recorded */
} tac_status;

/* Why a call failed: a code for programs and a sentence for people. The caller owns it. Any
 * function that takes one accepts NULL, and your callbacks must accept NULL too. */
typedef struct tac_error {
    tac_status status;
    char message[508];
} tac_error;

enum { TAC_NAME_SIZE = 64 }; /* the most bytes in any name, with its terminator */

/* A span of bytes. It does not own them. */
typedef struct tac_bytes {
    const uint8_t *data;
    size_t size;
} tac_bytes;

/* Returns the library's release, such as "2.0.0". The text lasts as long as the program. */
TAC_API const char *tac_version(void);

/* A converter from other text encodings to UTF-8, which the caller supplies. */
typedef struct tac_converter {
    void *context;
    /* Converts `bytes` from `encoding`, a name such as "windows-1251" or "UTF-16LE", into `out`.
     * `*size` is the room at `out`, and becomes the number of bytes written. It returns
     * TAC_ERROR_NOT_FOUND for an encoding that it does not know. It stops with TAC_ERROR_MALFORMED
     * at bytes that are not in the encoding, and with TAC_ERROR_LIMIT when it has no more room. */
    tac_status (*to_utf8)(void *context, const char *encoding, tac_bytes bytes, uint8_t *out,
                          size_t *size);
} tac_converter;

#endif
