/* Parsing options, and printing help. */
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "cli/output.h"

enum { HELP_COLUMN = 26, HELP_WIDTH = 96 };

typedef TAC_ARRAY(const tac_option *) option_list;

static void flatten(const tac_option *table, option_list *list)
{
    for (const tac_option *option = table; option && option->name; option++) {
        if (option->table)
            flatten(option->table, list);
        else
            TAC_APPEND(*list, option);
    }
}

/* Prints wrapped text. `column` is how far the current line has reached already. */
static void print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%*s%.*s", column < indent ? indent - column : column > indent, "", length,
                         text);
        text += length;
        if (*text == '\n') column = printf("\n") - 1;
        text += *text != '\0';
    }
    printf("\n");
}

static void print_help(const tac_usage *usage, const option_list *options)
{
    printf("usage: %s %s%s[options]\n\n", usage->command, usage->operands,
           *usage->operands ? " " : "");
    print_wrapped(usage->about, 0, 0);
    printf("\noptions:\n");
    for (int32_t i = 0; i < options->count; i++) {
        const tac_option *option = options->items[i];
        int column = printf("  %s %s ", option->name, option->value ? option->value : "");
        print_wrapped(option->help, column > HELP_COLUMN ? printf("\n") - 1 : column, HELP_COLUMN);
    }
    if (usage->examples) printf("\nexamples:\n%s", usage->examples);
}

/* Prints the help as JSON, from which the man pages and shell completion are made. */
static void print_help_as_json(const tac_usage *usage, const option_list *options)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "command", usage->command);
    tac_json_text(&line, "operands", usage->operands);
    tac_json_text(&line, "about", usage->about);
    tac_json_text(&line, "examples", usage->examples);
    tac_json_begin_array(&line, "options");
    for (int32_t i = 0; i < options->count; i++) {
        tac_json_begin_object(&line, NULL);
        tac_json_text(&line, "name", options->items[i]->name);
        tac_json_text(&line, "value", options->items[i]->value);
        tac_json_text(&line, "help", options->items[i]->help);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static void print_commands_as_json(const char *command, const char *about,
                                   const tac_subcommand *table)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "command", command);
    tac_json_text(&line, "about", about);
    tac_json_begin_array(&line, "commands");
    for (const tac_subcommand *entry = table; entry->name; entry++) {
        tac_json_begin_object(&line, NULL);
        tac_json_text(&line, "name", entry->name);
        tac_json_text(&line, "help", entry->summary);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_line_print(&line);
}

static bool set_choice(const tac_option *option, const char *value, tac_error *error)
{
    const char *word = option->value;
    for (int32_t place = 0; *word; place++) {
        size_t length = strcspn(word, "|");
        if (length == strlen(value) && !strncmp(word, value, length)) {
            *option->choice = place;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return TAC_FAIL(error, TAC_ERROR_USAGE, "%s takes %s, not '%s'", option->name, option->value,
                    value);
}

const tac_option *tac_option_find(const tac_option *table, const char *name)
{
    option_list options = {0};
    flatten(table, &options);
    const tac_option *found = NULL;
    for (int32_t i = 0; i < options.count; i++)
        if (!strcmp(options.items[i]->name, name)) found = options.items[i];
    free(options.items);
    return found;
}

bool tac_option_set(const tac_option *option, const char *value, tac_error *error)
{
    if (option->given) *option->given = true;
    if (option->flag) *option->flag = true;
    if (option->text) *option->text = value;
    if (option->repeated) TAC_APPEND(*option->repeated, value);
    if (option->take) return option->take(option->context, value, error);
    if (option->choice) return set_choice(option, value, error);
    if (option->wide_number && !tac_unsigned_parse(value, strlen(value), option->wide_number))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s takes a whole number from 0 to 2^64 - 1, not '%s'", option->name,
                        value);
    if (option->number && !(tac_int_parse(value, strlen(value), option->number) &&
                            *option->number >= option->low && *option->number <= option->high))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s takes a whole number from %d to %d, not '%s'",
                        option->name, option->low, option->high, value);
    return true;
}

static const tac_option *find_option(const option_list *options, const char *word, tac_error *error)
{
    char name[TAC_MAX_NAME_BYTES + 1];
    tac_text_copy_printable(name, sizeof name, word, strcspn(word, "="));
    tac_suggestion near = {.word = name};
    for (int32_t i = 0; i < options->count; i++) {
        if (!strcmp(options->items[i]->name, name)) return options->items[i];
        tac_suggestion_consider(&near, options->items[i]->name);
    }
    tac_error_set(error, TAC_ERROR_USAGE, "there is no option %s%s", name,
                  tac_suggestion_phrase(&near));
    return NULL;
}

static bool read_words(const tac_usage *usage, const option_list *options, tac_arguments *arguments,
                       tac_error *error)
{
    int32_t total = arguments->count;
    bool only_operands = false;
    arguments->count = 0;
    for (int32_t i = 0; i < total; i++) {
        char *word = arguments->words[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            char **options_start = arguments->words + arguments->count++;
            memmove(options_start + 1, options_start,
                    (size_t)(i + 1 - arguments->count) * sizeof word);
            *options_start = word;
            continue;
        }
        only_operands = !strcmp(word, "--");
        if (only_operands) continue;
        const tac_option *option =
            find_option(options, strcmp(word, "-h") ? word : "--help", error);
        const char *equals = strchr(word, '=');
        if (!option) return false;
        if (option->flag && equals)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "%s takes no value", option->name);
        if (!option->flag && !equals && i + 1 == total)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "%s needs a value: %s", option->name,
                            option->value);
        const char *value = option->flag ? "" : equals ? equals + 1 : arguments->words[++i];
        if (!tac_option_set(option, value, error)) return false;
        if (usage->note) usage->note(usage->note_context, option, value);
    }
    arguments->option_words = total - arguments->count - only_operands;
    return true;
}

static bool check_operands(const tac_usage *usage, const tac_arguments *arguments, tac_error *error)
{
    if (arguments->count < usage->min_operands)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "expected %s", usage->operands);
    return arguments->count <= usage->max_operands ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "did not expect '%s'",
                    arguments->words[usage->max_operands]);
}

/* Looks for --json before parsing, so that even a mistake before it is reported as JSON. */
static void notice_json(tac_arguments *arguments)
{
    for (int32_t i = 0; i < arguments->count; i++)
        arguments->json |= !strcmp(arguments->words[i], "--json");
}

static int usage_failure(const char *command, const tac_arguments *arguments,
                         const tac_error *error)
{
    int status = tac_print_failure(arguments->json, error);
    fprintf(stderr, "See '%s --help'.\n", command);
    return status;
}

bool tac_options_parse(const tac_usage *usage, tac_arguments *arguments)
{
    bool help = false;
    const tac_option common[] = {
        {"--json", .help = "Print one JSON object per line.", .flag = &arguments->json},
        {"--help", .help = "Print this.", .flag = &help},
        {0},
    };
    option_list options = {0};
    flatten(usage->options, &options);
    flatten(common, &options);
    notice_json(arguments);

    tac_error error;
    bool parsed = read_words(usage, &options, arguments, &error) &&
                  (help || check_operands(usage, arguments, &error));
    if (!parsed)
        arguments->status = usage_failure(usage->command, arguments, &error);
    else if (help)
        (arguments->json ? print_help_as_json : print_help)(usage, &options);
    free(options.items);
    return parsed && !help;
}

void tac_arguments_repeat(const tac_arguments *arguments, tac_words *out)
{
    TAC_ASSERT(arguments->count > 0);
    for (int32_t i = 0; i < arguments->option_words; i++)
        TAC_APPEND(*out, arguments->words[arguments->count + i]);
    TAC_APPEND(*out, "--");
    TAC_APPEND(*out, arguments->words[0]);
    TAC_APPEND(*out, NULL);
}

int tac_subcommand_run(const char *command, const char *about, const tac_subcommand *table,
                       tac_arguments *arguments)
{
    notice_json(arguments);
    while (arguments->count && !strcmp(arguments->words[0], "--json")) {
        arguments->words++;
        arguments->count--;
    }
    const char *word = arguments->count ? arguments->words[0] : "";
    tac_suggestion near = {.word = word};
    for (const tac_subcommand *entry = table; entry->name; entry++) {
        tac_suggestion_consider(&near, entry->name);
        if (strcmp(entry->name, word) != 0) continue;
        arguments->words++;
        arguments->count--;
        return entry->run(arguments);
    }

    tac_error error;
    bool help = !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
    if (!help && *word) {
        tac_error_set(&error, TAC_ERROR_USAGE, "'%s' has no command '%s'%s", command, word,
                      tac_suggestion_phrase(&near));
        return usage_failure(command, arguments, &error);
    }
    if (help && arguments->json) {
        print_commands_as_json(command, about, table);
        return TAC_EXIT_SUCCESS;
    }
    FILE *out = help ? stdout : stderr;
    fprintf(out, "usage: %s COMMAND [options]\n\n%s\n\ncommands:\n", command, about);
    for (const tac_subcommand *entry = table; entry->name; entry++)
        fprintf(out, "  %-10s %s\n", entry->name, entry->summary);
    fprintf(out, "\nSee '%s COMMAND --help' for each.\n", command);
    return help ? TAC_EXIT_SUCCESS : TAC_EXIT_BAD_INPUT;
}
