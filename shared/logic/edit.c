/* Declares and carries out a sandbox's edits, and records their inverses. */
#include "logic/edit.h"

#include "base/text.h"
#include "logic/deciders/exits.h"
#include "logic/rules.h"

const char *tac_edit_name(tac_edit edit)
{
    TAC_ASSERT(edit < TAC_EDIT_COUNT);
    static const char *const names[TAC_EDIT_COUNT] = {
        "edit", "edit-fixed", "edit-spawn", "edit-revive", "edit-remove", "undo", "redo"};
    return names[edit];
}

/* The argument that names a field, with labels such as "Health-hp". If the game has too many
 * fields, or a name that is not a valid label, the argument is the field's number. */
static tac_argument field_argument(tac_schema *schema)
{
    tac_argument argument = {"field", TAC_INT, .high = schema->fields.count - 1, .has = -1};
    if (schema->fields.count > TAC_MAX_LABELS) return argument;
    tac_labels labels = {TAC_ARENA_NEW(&schema->arena, const char *, schema->fields.count)};
    tac_buffer name = {0};
    bool all_valid = true;
    for (int32_t c = 0; c < schema->components.count; c++) {
        for (int32_t f = 0; f < schema->components.items[c].field_count; f++, labels.count++) {
            name.size = 0;
            tac_buffer_print(&name, "%s-%s", schema->components.items[c].name,
                             schema->fields.items[labels.count].name);
            labels.names[labels.count] =
                tac_arena_duplicate(&schema->arena, tac_buffer_text(&name));
            all_valid &= tac_name_valid(labels.names[labels.count], true);
        }
    }
    tac_buffer_free(&name);
    if (all_valid)
        argument = (tac_argument){"field", TAC_ENUM, labels, .high = argument.high, .has = -1};
    return argument;
}

int32_t tac_edits_declare(tac_schema *schema)
{
#define NUMBER(name, kind)                                                                         \
    {                                                                                              \
        name, kind, .low = INT32_MIN, .high = INT32_MAX, .has = -1                                 \
    }
    const tac_argument entity = {"entity", TAC_ENTITY, .high = INT32_MAX, .has = -1,
                                 .optional = true}; /* none means the world */
    const tac_argument type = {"type", TAC_TYPE, .high = schema->types.count - 1, .has = -1};
    const tac_argument owner = {"owner", TAC_INT, .high = TAC_MAX_SEATS, .has = -1};
    const tac_argument index = {"index", TAC_INT, .low = -1, .high = TAC_MAX_LIST, .has = -1};
    const tac_argument field = field_argument(schema);
    const tac_argument arguments[TAC_EDIT_COUNT][4] = {
        [TAC_EDIT_SET] = {entity, field, index, NUMBER("value", TAC_INT)},
        [TAC_EDIT_SET_FIXED] = {entity, field, index, NUMBER("value", TAC_FIXED)},
        [TAC_EDIT_SPAWN] = {type, owner, NUMBER("x", TAC_FIXED), NUMBER("y", TAC_FIXED)},
        [TAC_EDIT_REVIVE] = {type, owner, NUMBER("id", TAC_INT)},
        [TAC_EDIT_REMOVE] = {{"entity", TAC_ENTITY, .high = INT32_MAX, .has = -1}},
    };
    int32_t first = schema->commands.count;
    for (int edit = 0; edit < TAC_EDIT_COUNT; edit++) {
        tac_signature signature = {
            tac_edit_name((tac_edit)edit), .units_have = -1,
            .arguments = tac_arena_copy(&schema->arena, arguments[edit], 4, sizeof(tac_argument))};
        while (signature.argument_count < 4 && arguments[edit][signature.argument_count].name)
            signature.argument_count++;
        TAC_APPEND(schema->commands, signature);
    }
    return first;
}

static void add_inverse(tac_run *run, const tac_command *cause, tac_edit edit, int32_t a, int32_t b,
                        int32_t c, int32_t d)
{
    int32_t kind = run->rules->first_edit + (int32_t)edit;
    tac_commands_add(&run->inverses.commands,
                     &(tac_command){kind,
                                    cause->seat,
                                    cause->sequence,
                                    run->schema->commands.items[kind].argument_count,
                                    {a, b, c, d}});
}

/* Records the commands that would put one field back as it is now. */
static void note_field(tac_run *run, const tac_command *cause, tac_entity entity, int32_t field)
{
    bool is_list = run->schema->fields.items[field].max;
    int32_t value = tac_world_get(run->world, entity, field);
    add_inverse(run, cause, TAC_EDIT_SET, tac_max(entity, 0), field, is_list ? -1 : 0, value);
    for (int32_t i = 0; is_list && i < value; i++)
        add_inverse(run, cause, TAC_EDIT_SET, tac_max(entity, 0), field, i,
                    tac_world_get_item(run->world, entity, field, i));
}

static bool set(tac_run *run, const tac_command *command, tac_verdict *verdict)
{
    tac_world *world = run->world;
    tac_entity entity = command->arguments[0] ? command->arguments[0] : TAC_WORLD_ID;
    int32_t number = command->arguments[1];
    int32_t index = command->arguments[2];
    int32_t value = command->arguments[3];
    const tac_field *field = &world->schema->fields.items[number];
    if (number < TAC_MATCH_FIELD_COUNT ||
        !tac_world_column(world, tac_world_type_of(world, entity), number))
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT,
                          "that entity has no field %s that can change", field->name);
    if (field->max ? index >= tac_world_get(world, entity, number) ||
                         (index < 0 && (value < 0 || value > field->max))
                   : index != 0)
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s has no such index or length",
                          field->name);

    if (field->max && index >= 0) {
        add_inverse(run, command, TAC_EDIT_SET, command->arguments[0], number, index,
                    tac_world_get_item(world, entity, number, index));
        tac_list_set(world, entity, number, index, value);
        return true;
    }
    note_field(run, command, entity, number);
    (field->max ? tac_list_resize : tac_world_set)(world, entity, number, value);
    return true;
}

static bool spawn(tac_run *run, const tac_command *command, bool revives, tac_verdict *verdict)
{
    tac_world *world = run->world;
    const int32_t *arguments = command->arguments;
    if (arguments[1] > tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_SEATS))
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "the match has no seat %d", arguments[1]);
    const tac_logged_spawn fresh = {.type = arguments[0], .owner = arguments[1]};
    tac_entity entity = !revives ? tac_changes_spawn_now(&run->changes, world, fresh)
                        : tac_world_revive(world, arguments[2], arguments[0], arguments[1])
                            ? arguments[2]
                            : 0;
    if (!entity)
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s",
                          revives ? "that id is not free"
                                  : "the match is at its limit of entities");
    for (int axis = 0; !revives && axis < 2; axis++)
        tac_world_set(world, entity, run->rules->position[axis], arguments[2 + axis]);
    add_inverse(run, command, TAC_EDIT_REMOVE, entity, 0, 0, 0);
    return true;
}

static void run_exits(tac_run *run, tac_entity entity)
{
    tac_ints *removals = &run->changes.removals;
    int32_t place = removals->count;
    TAC_APPEND(*removals, entity);
    tac_exits_run(run, true);
    removals->items[place] = 0; /* the caller removes it */
}

/* The inverse records the entity as it is after its exits. If the entity is revived, its deciders
 * start again, and take again whatever those exits gave up. */
static void remove_entity(tac_run *run, const tac_command *command)
{
    tac_world *world = run->world;
    tac_entity entity = command->arguments[0];
    run_exits(run, entity);
    const tac_type *type = &world->schema->types.items[tac_world_type_of(world, entity)];
    add_inverse(run, command, TAC_EDIT_REVIVE, tac_world_type_of(world, entity),
                tac_world_owner(world, entity), entity, 0);
    for (const tac_layout *column = type->columns; column < type->columns + type->column_count;
         column++)
        if (column->field >= 0 && !column->is_items)
            note_field(run, command, entity, column->field);
    tac_world_remove(world, entity);
    tac_indexes_invalidate(&run->indexes); /* an exit may have searched */
}

void tac_edit_run(tac_run *run, const tac_command *command, tac_verdict *verdict)
{
    TAC_ASSERT(run->rules->first_edit && command->kind >= run->rules->first_edit);
    tac_edit edit = (tac_edit)(command->kind - run->rules->first_edit);
    tac_run_world_replaced(run);
    TAC_APPEND(run->inverses.starts, run->inverses.commands.count);
    if (edit <= TAC_EDIT_SET_FIXED)
        set(run, command, verdict);
    else if (edit <= TAC_EDIT_REVIVE)
        spawn(run, command, edit == TAC_EDIT_REVIVE, verdict);
    else if (edit == TAC_EDIT_REMOVE)
        remove_entity(run, command);
    else
        tac_refuse(verdict, TAC_REFUSED_CONDITION, "there is nothing to %s", tac_edit_name(edit));
}
