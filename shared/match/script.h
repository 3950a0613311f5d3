/* The private state of a script, which the code that reads, plays and prints scripts shares. */
#ifndef TAC_MATCH_SCRIPT_H
#define TAC_MATCH_SCRIPT_H

#include "base/source.h"
#include "content/query.h"
#include "logic/command.h"
#include "match/dependencies.h"
#include <tactus/script.h>

/* One line of a script. It is an expectation if it has a query, and otherwise a command. */
typedef struct tac_script_line {
    int32_t tick, seat, kind;
    int32_t first_value, unit_count; /* its values are its arguments and then its units */
    tac_source_span span;            /* of the command's name, or of the expression */
    tac_query *query;
    uint32_t sequence; /* the number that the command was last given with */
} tac_script_line;

typedef struct tac_script_value {
    int32_t number;
    bool is_name; /* `number` is then the world's field that holds the named entity */
} tac_script_value;

/* How far a script has been played. */
typedef struct tac_script_position {
    int32_t first_command, next_command; /* the running tick's commands are between these */
    int32_t next_expectation;
    int32_t refusals;
    bool has_unmet_dependencies;
} tac_script_position;

struct tac_script {
    void (*report)(void *context, const tac_diagnostic *diagnostic);
    void *report_context;
    int32_t mistakes;

    tac_script_setup setup;
    TAC_ARRAY(tac_param) params;
    /* These describe the match that the script was printed from. */
    tac_dependencies dependencies;
    uint64_t hash;
    int32_t hash_tick;
    bool has_hash;

    TAC_ARRAY(tac_script_line) commands, expectations; /* by tick, by seat, then as written */
    tac_script_position position;

    const tac_content *content; /* NULL until the script is compiled */
    const tac_source *source;
    int32_t body_line; /* the first line that is not a directive, from 0 */
    TAC_ARRAY(tac_script_value) values;
    tac_ints units;
    tac_arena arena;
};

/* Passes a diagnostic about a place in the script to `report`. Unless it is a warning, it counts as
 * a mistake. */
TAC_PRINTF(4)
void tac_script_diagnose(tac_script *script, tac_source_span span, bool is_warning,
                         const char *format, ...);

/* Returns a line's command, with names looked up in the world that it is about to run in. Its units
 * are lent until the next call. */
tac_command tac_script_command(tac_script *script, const tac_script_line *line,
                               const tac_world *world);

/* Appends a command as a script's line, with no newline. Its kind and its number of arguments must
 * be valid. */
void tac_script_print_command(const tac_schema *schema, int32_t tick, const tac_command *command,
                              tac_buffer *out);
/* Appends the directives that set up a replay's match and list its dependencies. */
void tac_script_print_directives(const tac_header *header, int32_t last_tick, tac_buffer *out);

#endif
