/* Checking picture and sound files without decoding them. The bytes may be anything that begins
 * with the format's signature. A failure's message is a clause about the file, such as "it is cut
 * short".
 */
#ifndef TAC_CONTENT_LOOKS_FORMATS_H
#define TAC_CONTENT_LOOKS_FORMATS_H

#include "base/bytes.h"

/* --- png.c */

/* Reads only the header, for the width and the height, and holds them to TAC_MAX_PICTURE_SIDE. */
bool tac_png_measure(tac_bytes file, int32_t size[2], tac_error *error);
/* Checks the chunks and the data of a file that has been measured. It appends a copy to `out` that
 * has only the chunks that give its pixels. */
bool tac_png_check(tac_bytes file, tac_buffer *out, tac_error *error);

/* --- audio.c. Both set the length of the sound. */

/* Appends a copy to `out` that has only the format and the samples. */
bool tac_wav_check(tac_bytes file, float *seconds, tac_buffer *out, tac_error *error);
/* A stream can hold more than it declares, which shows only when it is decoded. So the length is
 * never less than an eighth of the most that its packets could hold. */
bool tac_vorbis_check(tac_bytes file, float *seconds, tac_error *error);

#endif
