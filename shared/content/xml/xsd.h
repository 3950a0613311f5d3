/* The grammar of game files as an XML Schema, for editors. */
#ifndef TAC_CONTENT_XML_XSD_H
#define TAC_CONTENT_XML_XSD_H

#include "base/bytes.h"
#include <tactus/component.h>

/* Appends the schema. The natives' names are offered wherever a component is named. */
void tac_xsd_write(tac_natives natives, tac_buffer *out);

#endif
