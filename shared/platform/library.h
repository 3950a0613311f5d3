/* Shared libraries, as the system loads them. Only platform/ uses this; others use module.h. */
#ifndef TAC_PLATFORM_LIBRARY_H
#define TAC_PLATFORM_LIBRARY_H

#include <tactus/base.h>

typedef struct tac_library tac_library;
/* Cast it to the function's real type before calling it. */
typedef void tac_library_function(void);

/* Loads the library at exactly this path, and binds all that it imports. On failure it returns
 * NULL, and the message is the system's own, which starts with the path. */
tac_library *tac_library_open(const char *path, tac_error *error);
/* The same, but an imported function may be missing, so nothing in the library may be called. It is
 * for finding out what a library exports. */
tac_library *tac_library_open_unbound(const char *path);
void tac_library_close(tac_library *library);

/* Returns NULL if the library exports no function of that name. */
tac_library_function *tac_library_find(tac_library *library, const char *name);

#endif
