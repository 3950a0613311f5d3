/* Scripts: a match as text, with commands and expectations. docs/scripts.md gives the syntax.
 *
 * A script is read in two steps, because its directives say how to load the game that the rest of
 * its lines are about. */
#ifndef TACTUS_SCRIPT_H
#define TACTUS_SCRIPT_H

#include <tactus/match.h>

typedef struct tac_script_desc {
    const char *name; /* for messages; may be NULL */
    tac_bytes text;   /* at most 64 MiB */
    /* Converts text that states an encoding other than UTF-8. With NULL, only UTF-8 is read. */
    const tac_converter *converter;
    /* Is called for each mistake, and later for each refused command and failed expectation. May be
     * NULL. */
    void (*report)(void *context, const tac_diagnostic *diagnostic);
    void *report_context;
} tac_script_desc;

/* What a script says about its match. */
typedef struct tac_script_setup {
    const char *scenario; /* or NULL */
    const tac_param *params;
    int32_t param_count;
    uint64_t seed;
    int32_t seats, ticks;
    bool has_seed, has_seats, has_ticks;
    /* The highest seat and the last tick that any line names. They are 0 until it is compiled. */
    int32_t highest_seat, last_tick;
} tac_script_setup;

typedef struct tac_script tac_script;

/* Makes a script from a copy of the text, and reads its directives. It never returns NULL: a
 * mistake in the directives makes tac_script_compile fail. */
TAC_API tac_script *tac_script_create(const tac_script_desc *desc);
/* Frees the script. Destroy its match first. */
TAC_API void tac_script_destroy(tac_script *script);
/* Returns what the script says about its match. It is lent for the life of the script. */
TAC_API const tac_script_setup *tac_script_setup_of(const tac_script *script);
/* Reads the script's commands and expectations; call it only once. They may name seats up to
 * `max_seat`. The content must outlive the script. Fails if the script has any mistake. */
TAC_API bool tac_script_compile(tac_script *script, const tac_content *content, int32_t max_seat,
                                tac_error *error);

/* Gives the script's commands on their ticks, and checks its expectations, from the match's present
 * tick on. An expectation whose tick never comes fails when the match is finished. The script must
 * be compiled for the match's content, must outlive the match, and serves one match at a time. */
TAC_API void tac_match_add_script(tac_match *match, tac_script *script);

/* Parses the lines of `text` as commands from `seat`, and appends them. Each line is as in a
 * script, without the tick and the seat: "move x=3 y=4.5 units=7,@scout". Names are looked up in
 * `world`. If any line has a mistake, nothing is appended. */
TAC_API bool tac_commands_parse(tac_commands *commands, const tac_world *world, int32_t seat,
                                tac_bytes text, tac_error *error);

#endif
