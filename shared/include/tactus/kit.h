/* The built-in components. docs/components.md describes each. */
#ifndef TACTUS_KIT_H
#define TACTUS_KIT_H

#include <tactus/component.h>

/* Returns the built-in components, for tac_content_desc.natives. They last as long as the program.
 * To add your own, copy these into a longer array. */
TAC_API tac_natives tac_kit(void);

#endif
