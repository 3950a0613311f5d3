/* A game's files on disk, with add-ons laid over them. */
#ifndef TAC_PLATFORM_GAME_FILES_H
#define TAC_PLATFORM_GAME_FILES_H

#include <tactus/disk.h>

/* As tac_content_load, with add-ons from the disk after the descriptor's own files. */
tac_content *tac_content_load_over(const tac_content_desc *desc, const char *const *add_ons,
                                   int32_t add_on_count, tac_error *error);

#endif
