/* Bringing the files in a bundle from release 1.0 up to date. */
#ifndef TAC_CONTENT_LOADER_MIGRATION_H
#define TAC_CONTENT_LOADER_MIGRATION_H

#include "content/loader/bundle.h"

/* Rewrites each file as UTF-8 that holds the text that 1.0 read from it, so that it loads under any
 * revision of the rules and with no converter. */
void tac_bundle_migrate_text(tac_bundle *bundle);

#endif
