/* Collecting mistakes, so that one run can report them all, in order. */
#ifndef TAC_CONTENT_XML_MISTAKES_H
#define TAC_CONTENT_XML_MISTAKES_H

#include "base/names.h"
#include "base/source.h"
#include <tactus/content.h>

typedef struct tac_mistakes_entry {
    tac_source_span spot;
    bool is_warning;
    const char *message;
    const char *note; /* shown after the message, or NULL; it does not tell two mistakes apart */
} tac_mistakes_entry;

/* Zero is empty. */
typedef struct tac_mistakes {
    TAC_ARRAY(tac_mistakes_entry) entries;
    int32_t error_count, warning_count;
    tac_names lost_names;
    tac_arena arena;
} tac_mistakes;

TAC_PRINTF(3)
void tac_mistakes_error(tac_mistakes *report, tac_source_span spot, const char *format, ...);
TAC_PRINTF(3)
void tac_mistakes_warning(tac_mistakes *report, tac_source_span spot, const char *format, ...);
/* Reports an error through anything that has a member `report`. */
#define TAC_MISTAKE(reader, ...) tac_mistakes_error((reader)->report, __VA_ARGS__)
/* Reports a mistake and returns false if the file could not be decoded. */
bool tac_mistakes_decoding(tac_mistakes *report, const tac_source *source);
/* Notes a name whose declaration has been left out, for a mistake that has been reported. Saying
 * that there is no such name would only repeat that mistake, so such messages are then dropped.
 * NULL is ignored. */
void tac_mistakes_lose_name(tac_mistakes *report, const char *name);
/* Once the report is full, further mistakes are only counted, so it is not worth searching for
 * suggestions. */
bool tac_mistakes_is_full(const tac_mistakes *report);

/* Sorts the entries and passes each to `desc->report`. The first mistake, if any, also goes in
 * `error`. */
void tac_mistakes_deliver(tac_mistakes *report, const tac_content_desc *desc, tac_error *error);
void tac_mistakes_free(tac_mistakes *report);

#endif
