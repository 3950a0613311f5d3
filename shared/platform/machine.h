/* This machine, its user, and where the programs are installed on it. */
#ifndef TAC_PLATFORM_MACHINE_H
#define TAC_PLATFORM_MACHINE_H

#include "base/bytes.h"

/* Writes the host name and a terminator. A name that does not fit is cut short. */
void tac_machine_name(char *out, size_t size);
/* Appends the IPv4 address by which others on its network most likely reach this machine. Returns
 * false if the machine has only a loopback address. */
bool tac_machine_address(tac_buffer *out);
/* The result is from 1 to 1024. */
int32_t tac_processor_count(void);
/* Advises the system that all of this memory will be used, so that large pages would suit it. */
void tac_memory_prefer_large_pages(void *memory, size_t size);

/* The user's login name, or "". The text lasts as long as the process. */
const char *tac_user_name(void);
/* Appends the path of one of the user's folders for Tactus, such as "replays", and a '/'. It does
 * not make the folder. */
void tac_user_folder(const char *name, tac_buffer *path);
/* Does the same, and makes the folder. Only the user may read it, or the folder that holds it. */
bool tac_user_folder_make(const char *name, tac_buffer *path, tac_error *error);

/* Appends a path that starts the running program again. */
void tac_own_program(tac_buffer *path);
/* Appends the path of another of our programs, whose `name` has no extension. It looks beside the
 * running program, and then in `build_folder`, which is relative to the parent of that program's
 * folder. If neither has it, it appends the bare name, to be searched for on the PATH. */
void tac_sibling_program(const char *build_folder, const char *name, tac_buffer *path);

typedef enum tac_standard_stream { TAC_STANDARD_OUTPUT, TAC_STANDARD_ERROR } tac_standard_stream;
/* Whether the stream goes to a terminal that can redraw a line. */
bool tac_stream_is_terminal(tac_standard_stream stream);

#endif
