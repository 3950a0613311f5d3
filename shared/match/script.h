/* The inside of a script, as reading, playing and printing share it. */
#ifndef TAC_MATCH_SCRIPT_H
#define TAC_MATCH_SCRIPT_H

#include "base/source.h"
#include "content/query.h"
#include "logic/command.h"
#include "match/needs.h"
#include <tactus/script.h>

/* A command, or if it has a query, an expectation. */
typedef struct tac_script_line {
    int32_t tick, seat, kind;
    int32_t first_value, unit_count; /* its values are its arguments and then its units */
    tac_source_span spot;            /* of the command's name, or of the expression */
    tac_query *query;
    uint32_t sequence; /* that the command was last given with */
} tac_script_line;

typedef struct tac_script_value {
    int32_t number;
    bool is_name; /* `number` is then the field of the world's that holds the entity */
} tac_script_value;

/* How far a script has been played. */
typedef struct tac_script_position {
    int32_t first_command, next_command; /* those of the running tick are between these */
    int32_t next_expectation;
    int32_t refusals;
    bool has_unmet_needs;
} tac_script_position;

struct tac_script {
    void (*report)(void *context, const tac_diagnostic *diagnostic);
    void *report_context;
    int32_t mistakes;

    tac_script_setup setup;
    TAC_ARRAY(tac_param) params;
    /* These are of the match that the script was printed from. */
    tac_needs needs;
    uint64_t hash;
    int32_t hash_tick;
    bool has_hash;

    TAC_ARRAY(tac_script_line) commands, expectations; /* by tick, by seat, then as written */
    tac_script_position position;

    const tac_source *source;
    int32_t body_line; /* the first that is not a directive, from 0 */
    TAC_ARRAY(tac_script_value) values;
    tac_ints units;
    tac_arena arena;
};

/* Tells `report` of something at a place in the script. Unless it is a warning, it counts as a
 * mistake. */
TAC_PRINTF(4)
void tac_script_complain(tac_script *script, tac_source_span spot, bool is_warning,
                         const char *format, ...);

/* A line's command, with names looked up in the world that it is about to run in. Its units are
 * lent until the next call. */
tac_command tac_script_command(tac_script *script, const tac_script_line *line,
                               const tac_world *world);

/* Appends a command as a line, with no ending. Its kind and number of arguments must be right. */
void tac_script_print_command(const tac_schema *schema, int32_t tick, const tac_command *command,
                              tac_buffer *out);
/* Appends the directives that set up a replay's match, and say what else it needs. */
void tac_script_print_directives(const tac_header *header, int32_t last_tick, tac_buffer *out);

#endif
