/* Where things are on this machine, and what the user is called. */
#ifndef TAC_PLATFORM_PLACES_H
#define TAC_PLATFORM_PLACES_H

#include "base/bytes.h"

/* Appends the path of one of the user's folders for Tactus, such as "replays", and a '/'. It does
 * not make the folder. */
void tac_user_folder(const char *name, tac_buffer *path);
/* May be "". */
const char *tac_user_name(void);
/* Appends the path of another of our programs: beside this one, or in the build tree's `folder`,
 * or else its bare name. */
void tac_sibling_program(const char *folder, const char *name, tac_buffer *path);

/* Appends the IPv4 address by which others on its network most likely reach this machine. False if
 * it has none but loopback. */
bool tac_print_own_address(tac_buffer *out);

/* When a file was last written, in nanoseconds from 1970; 0 if it is missing. */
int64_t tac_file_time_ns(const char *path);
/* Appends such a time, or with 0 the present, by the local clock and strftime's format. */
void tac_print_time(tac_buffer *out, const char *format, int64_t time_ns);

#endif
