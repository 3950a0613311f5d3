/* Command-line options. Each is declared once, in a table that drives both parsing and --help. */
#ifndef TAC_CLI_OPTIONS_H
#define TAC_CLI_OPTIONS_H

#include "base/memory.h"

typedef TAC_ARRAY(const char *) tac_words;

/* One option. Set exactly one of the pointers that receive its value; what that points to holds the
 * default. */
typedef struct tac_option {
    const char *name;  /* with its dashes; NULL ends a table */
    const char *value; /* as --help shows it: "FILE", or for a choice "on|off" */
    const char *help;
    bool *flag;
    const char **text;
    int32_t *choice; /* the place of the word within `value` */
    int32_t *number;
    int32_t low, high; /* of a number */
    uint64_t *wide_number;
    tac_words *repeated;
    bool (*take)(void *context, const char *value, tac_error *error);
    void *context; /* for `take` */
    bool *given;   /* optional: set if the option appears */
    /* Another table to include; set only this, and "" as the name. */
    const struct tac_option *table;
} tac_option;

typedef struct tac_usage {
    const char *command;  /* "tactus replay dump" */
    const char *operands; /* "FILE" */
    int32_t min_operands, max_operands;
    const char *about;         /* a paragraph */
    const char *examples;      /* lines; may be NULL */
    const tac_option *options; /* may be NULL. --json and --help are added. */
    /* May be NULL. Is told of each option that is given, with its value, which is "" for a flag. */
    void (*note)(void *context, const tac_option *option, const char *value);
    void *note_context;
} tac_usage;

/* The arguments of one command, without its name. */
typedef struct tac_arguments {
    char **words;  /* after parsing: the operands, and then the options with their values */
    int32_t count; /* after parsing: of the operands only */
    bool json;
    int status;           /* if parsing returned false: what to exit with */
    int32_t option_words; /* after parsing: how many words follow the operands */
} tac_arguments;

/* Parses the arguments. Returns false if the program should stop, because help or a mistake has
 * been printed. */
bool tac_options_parse(const tac_usage *usage, tac_arguments *arguments);

/* Returns the option with this name in the table or in one that it includes, or NULL. */
const tac_option *tac_option_find(const tac_option *table, const char *name);
/* Gives an option a value, as parsing does. A flag ignores the value. A text is borrowed. */
bool tac_option_set(const tac_option *option, const char *value, tac_error *error);

/* Appends the options that were parsed, the first operand and a NULL: the arguments with which
 * another process of the same command gets the same settings. The words are borrowed. */
void tac_arguments_repeat(const tac_arguments *arguments, tac_words *out);

typedef struct tac_subcommand {
    const char *name; /* NULL ends a table */
    const char *summary;
    int (*run)(tac_arguments *arguments);
} tac_subcommand;

/* Runs the subcommand that the first word names, or lists them. Returns the exit status. */
int tac_subcommand_run(const char *command, const char *about, const tac_subcommand *table,
                       tac_arguments *arguments);

#endif
