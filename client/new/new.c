/* tactus new: makes a small game from the templates beside this file.
 *
 * A project gets the files in common/ and those in its template's folder. If a shipped game has the
 * template's name, the project also gets that game's files, under its own name and title.
 *
 * In a template, @NAME@ is the game's name. With --native, @MODULE@ is the option that loads the
 * module; without it, that is nothing, and so is a line that starts with @NATIVE@. */
#include <stdio.h>
#include <string.h>

#include "../subcommands.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "games/games.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "platform/process.h"
#include <tactus/kit.h>
#include <tactus/tools.h>

extern const tac_shipped_game tactus_templates[];

#define DEFAULT_TEMPLATE "plain"
#define MODULE_OPTION " --module module.so"
#define FIRST_SCRIPT "tests/first.txt"
#define FIRST_REPLAY "replays/first.tacreplay"
#define RECORD "run . --commands " FIRST_SCRIPT " --record " FIRST_REPLAY

typedef struct project {
    const char *folder, *template;
    char name[TAC_MAX_NAME_BYTES + 1];
    bool native;
} project;

static void print_name(const project *p, bool in_xml, tac_buffer *out)
{
    for (const char *c = p->name; *c; c++)
        tac_buffer_print(out, in_xml && strchr("&<>\"", *c) ? "&#%d;" : "%c", *c);
}

static bool skip(const char **text, const char *mark)
{
    bool found = !strncmp(*text, mark, strlen(mark));
    if (found) *text += strlen(mark);
    return found;
}

static void expand(const project *p, const tac_file *file, tac_buffer *out)
{
    tac_buffer template = {0};
    tac_buffer_append(&template, file->bytes.data, file->bytes.size);
    for (const char *text = tac_buffer_text(&template); *text;) {
        if (skip(&text, "@NAME@"))
            print_name(p, strstr(file->name, ".xml"), out);
        else if (skip(&text, "@MODULE@"))
            tac_buffer_print(out, "%s", p->native ? MODULE_OPTION : "");
        else if (skip(&text, "@NATIVE@"))
            text += p->native ? 0 : strcspn(text, "\n") + 1;
        else
            tac_buffer_byte(out, (uint8_t)*text++);
    }
    tac_buffer_free(&template);
}

/* Copies a file of a shipped game, with the project's name as the game's name and title. */
static void rename_game(const project *p, const tac_file *file, tac_buffer *out)
{
    tac_buffer original = {0};
    tac_buffer_append(&original, file->bytes.data, file->bytes.size);
    for (const char *text = tac_buffer_text(&original); *text;) {
        const char *start = text;
        if (skip(&text, "<game name=\"") || skip(&text, "<look title=\"")) {
            tac_buffer_append(out, start, (size_t)(text - start));
            print_name(p, true, out);
            text += strcspn(text, "\"");
        } else {
            tac_buffer_byte(out, (uint8_t)*text++);
        }
    }
    tac_buffer_free(&original);
}

/* Returns NULL if no set of files has that name. */
static const tac_shipped_game *find_set(const tac_shipped_game *sets, const char *name)
{
    for (; sets->name; sets++)
        if (!strcmp(sets->name, name)) return sets;
    return NULL;
}

/* Writes one file of the project, and frees `contents`. If that is NULL, it only makes the
 * folders. */
static bool write_file(const project *p, const char *name, tac_buffer *contents, tac_error *error)
{
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/%s", p->folder, name);
    char *text = (char *)tac_buffer_text(&path);
    char *slash = strrchr(text, '/');
    *slash = '\0';
    bool written = tac_folder_make(text, error);
    *slash = '/';
    if (contents) {
        tac_file_access access = strstr(name, ".sh") ? TAC_ACCESS_PROGRAM : TAC_ACCESS_USUAL;
        written = written && tac_draft_write_file(&(tac_draft_desc){{text, .access = access}},
                                                  tac_buffer_bytes(contents), error);
        tac_buffer_free(contents);
    }
    tac_buffer_free(&path);
    return written;
}

static bool write_template(const project *p, const char *name, tac_error *error)
{
    const tac_shipped_game *set = find_set(tactus_templates, name);
    TAC_ASSERT(set);
    for (int32_t i = 0; i < set->file_count; i++) {
        tac_buffer text = {0};
        expand(p, &set->files[i], &text);
        if (!write_file(p, set->files[i].name, &text, error)) return false;
    }
    return true;
}

static bool write_shipped_game(const project *p, tac_error *error)
{
    const tac_shipped_game *game = find_set(tac_shipped_games, p->template);
    for (int32_t i = 0; game && i < game->file_count; i++) {
        const tac_file *file = &game->files[i];
        tac_buffer text = {0};
        if (strstr(file->name, ".xml"))
            rename_game(p, file, &text);
        else
            tac_buffer_append(&text, file->bytes.data, file->bytes.size);
        if (!write_file(p, file->name, &text, error)) return false;
    }
    return true;
}

static bool write_files(const project *p, tac_error *error)
{
    if (!write_template(p, "common", error) || !write_template(p, p->template, error) ||
        (p->native && !write_template(p, "native", error)) || !write_shipped_game(p, error))
        return false;
    tac_buffer text = {0};
    tac_report *schema = tac_xml_schema(tac_kit());
    tac_buffer_print(&text, "%s", tac_report_text(schema));
    tac_report_destroy(schema);
    if (!write_file(p, "tactus.xsd", &text, error)) return false;
    tac_buffer_print(&text, "/*.tacreplay\n/*.tokens\n/module.so\n");
    return write_file(p, ".gitignore", &text, error) && write_file(p, "replays/", NULL, error);
}

static bool succeeds(tac_process_desc desc)
{
    desc.input = desc.output = desc.errors = (tac_redirect){TAC_REDIRECT_NULL};
    tac_process *process = tac_process_start(&desc, NULL);
    return process && !tac_process_finish(process, TAC_WAIT_FOREVER).status;
}

/* Runs the commands that the user would give: build.sh, and RECORD. */
static bool record_first_replay(const project *p)
{
    tac_buffer program = {0};
    tac_buffer variable = {0};
    tac_sibling_program("client", "tactus", &program);
    tac_buffer_print(&variable, "TACTUS=%s", tac_buffer_text(&program));
    const char *const build[] = {"./build.sh", NULL};
    const char *const record[] = {tac_buffer_text(&program),
                                  "run",
                                  ".",
                                  "--commands",
                                  FIRST_SCRIPT,
                                  "--record",
                                  FIRST_REPLAY,
                                  p->native ? "--module" : NULL,
                                  "module.so",
                                  NULL};
    bool recorded =
        (!p->native || succeeds((tac_process_desc){build, .folder = p->folder,
                                                   .variable = tac_buffer_text(&variable)})) &&
        succeeds((tac_process_desc){record, .folder = p->folder});
    tac_buffer_free(&variable);
    tac_buffer_free(&program);
    return recorded;
}

static bool check_template(const project *p, tac_error *error)
{
    if (!strcmp(p->template, DEFAULT_TEMPLATE)) return true;
    if (!find_set(tactus_templates, p->template) || !find_set(tac_shipped_games, p->template))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "there is no template '%s'; 'tactus new --help' lists them", p->template);
    return !p->native || TAC_FAIL(error, TAC_ERROR_USAGE,
                                  "--native goes only with the template " DEFAULT_TEMPLATE);
}

static bool choose_name(project *p, tac_error *error)
{
    size_t end = strlen(p->folder);
    while (end && p->folder[end - 1] == '/') end--;
    size_t start = end;
    while (start && p->folder[start - 1] != '/') start--;
    if (tac_path_kind_of(p->folder) != TAC_PATH_MISSING)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s exists already; choose another name",
                        p->folder);
    tac_text_copy_printable(p->name, sizeof p->name, p->folder + start, end - start);
    return (*p->name && strlen(p->name) == end - start &&
            !memcmp(p->name, p->folder + start, end - start)) ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "a game's name is 1 to %d bytes of UTF-8, with no control codes",
                    TAC_MAX_NAME_BYTES);
}

static void print_result(const project *p, bool recorded, bool json)
{
    const char *module = p->native ? MODULE_OPTION : "";
    if (!recorded)
        tac_warn(
            "the first replay could not be recorded. To see why, run this in %s: %stactus " RECORD
            "%s",
            p->folder, p->native ? "./build.sh && " : "", module);
    if (!json) {
        printf("Made %s. In that folder, 'tactus play .%s' plays it, and './ci.sh' tests it.\n",
               p->folder, module);
        return;
    }
    tac_json line = tac_line_begin();
    tac_json_text(&line, "folder", p->folder);
    tac_json_text(&line, "game", p->name);
    tac_json_bool(&line, "recorded", recorded);
    tac_line_print(&line);
}

int tactus_new(tac_arguments *arguments)
{
    project p = {.template = DEFAULT_TEMPLATE};
    const tac_option options[] = {
        {"--template", "NAME",
         .help = "The game to start from: plain, a small strategy game (the default); arena, a "
                 "shooter; or cards, a card game.",
         .text = &p.template},
        {"--native", .help = "Add a component in C, built as a module. It needs a C compiler.",
         .flag = &p.native},
        {0},
    };
    const tac_usage usage = {"tactus new",
                             "NAME",
                             1,
                             1,
                             "Makes the folder NAME, with a small game to build on, a recorded "
                             "match of it, and a script "
                             "for CI that verifies the match against the game as it then is.",
                             "  tactus new crystals\n"
                             "  tactus new brawl --template arena\n",
                             options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    p.folder = arguments->words[0];
    tac_error error;
    if (!check_template(&p, &error) || !choose_name(&p, &error) || !write_files(&p, &error))
        return tac_print_failure(arguments->json, &error);
    print_result(&p, record_first_replay(&p), arguments->json);
    return TAC_EXIT_SUCCESS;
}
