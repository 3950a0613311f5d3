/* Loading a game with add-ons from the disk. */
#ifndef TAC_PLATFORM_GAME_FILES_H
#define TAC_PLATFORM_GAME_FILES_H

#include <tactus/disk.h>

/* Works like tac_content_load, and reads these add-ons after the descriptor's own files. Each is
 * the path of a folder that holds mod.xml, or of an XML file. */
tac_content *tac_content_load_over(const tac_content_desc *desc, const char *const *add_ons,
                                   int32_t add_on_count, tac_error *error);

#endif
