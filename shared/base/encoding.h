/* Turning a file's bytes into UTF-8. A file is UTF-8 unless it states another encoding, by a
 * byte-order mark or else by an XML declaration. Nothing is guessed. */
#ifndef TAC_BASE_ENCODING_H
#define TAC_BASE_ENCODING_H

#include "base/bytes.h"
#include "base/memory.h"

#define TAC_UTF8_BOM "\xef\xbb\xbf"
enum { TAC_UTF8_BOM_SIZE = 3 };

/* Sets `*text` to the file as well-formed UTF-8 with no zero byte. That is `bytes` itself, or a
 * converted copy in the arena. A copy starts with a byte-order mark, so it can be read again with
 * no converter. On failure, `*text` is what comes before the fault. `converter` may be NULL. */
bool tac_encoding_decode(tac_arena *arena, tac_bytes bytes, const tac_converter *converter,
                         tac_bytes *text, tac_error *error);

/* Whether the file can be decoded with no converter. */
bool tac_encoding_is_utf8(tac_bytes bytes);
/* Returns a copy of UTF-8 text that starts with a byte-order mark, which overrules any
 * declaration. */
tac_bytes tac_encoding_mark_utf8(tac_arena *arena, tac_bytes text);

#endif
