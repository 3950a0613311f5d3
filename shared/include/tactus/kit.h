/* The built-in components. docs/components.md describes each. */
#ifndef TACTUS_KIT_H
#define TACTUS_KIT_H

#include <tactus/component.h>

/* For tac_content_desc.natives. To add your own, copy these into a longer array. They last as long
 * as the program. */
TAC_API tac_natives tac_kit(void);

#endif
