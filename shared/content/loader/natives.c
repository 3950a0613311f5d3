/* Checking the descriptors of native components. */
#include "content/loader/natives.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "world/schema.h"

static bool is_name(const char *name) { return name && tac_name_valid(name, false); }

static bool is_list(const void *items, int32_t count) { return !count || (count > 0 && items); }

static const char *fault_of_field(const tac_field_desc *field)
{
    if (!is_name(field->name)) return "needs a name of letters, digits and underscores";
    if ((uint32_t)field->kind > TAC_TEXT) return "has an unknown kind";
    if ((uint32_t)field->send > TAC_SEND_TEAM) return "has an unknown `send`";
    if (field->max < 0 || field->max > TAC_MAX_LIST) return "has a `max` that is out of range";
    if (field->kind == TAC_ENUM && !(field->labels && *field->labels)) return "needs `labels`";
    return field->kind == TAC_TEXT && !field->shared ? "is text, and so must be shared" : NULL;
}

static bool is_fog_field(const tac_field_desc *field, const char *name)
{
    return !strcmp(field->name, name) && field->kind == TAC_INT && field->send == TAC_SEND_NONE &&
           !field->shared && !field->max;
}

static bool is_good_event(const tac_event_desc *event)
{
    bool good = is_name(event->name) && event->phase >= TAC_PHASE_SENSING &&
                event->phase <= TAC_PHASE_EVENTS &&
                is_list(event->arguments, event->argument_count);
    for (int32_t a = 0; good && a < event->argument_count; a++)
        good = is_name(event->arguments[a].name) && (uint32_t)event->arguments[a].kind < TAC_ENUM;
    return good;
}

static bool check(const tac_component_desc *native, tac_error *error)
{
    if (native->phase < TAC_PHASE_SENSING || native->phase > TAC_PHASE_EVENTS)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "its phase is unknown");
    if (!is_list(native->fields, native->field_count) || !is_list(native->uses, native->use_count))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "it counts fields or uses that it does not give");
    for (int32_t f = 0; f < native->field_count; f++) {
        const char *fault = fault_of_field(&native->fields[f]);
        if (fault) return TAC_FAIL(error, TAC_ERROR_USAGE, "fields[%d] %s", f, fault);
    }
    for (int32_t u = 0; u < native->use_count; u++)
        if (!native->uses[u].field || (uint32_t)native->uses[u].access > TAC_WRITE_WORLD)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "uses[%d] needs a field and an access", u);
    if (!is_list(native->events, native->event_count))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "it counts events that it does not give");
    for (int32_t e = 0; e < native->event_count; e++)
        if (!is_good_event(&native->events[e]))
            return TAC_FAIL(error, TAC_ERROR_USAGE,
                            "events[%d] needs a name, a phase, and named arguments that are not "
                            "enumerations or text",
                            e);
    if (native->hides_entities &&
        (native->field_count < 2 || !is_fog_field(&native->fields[0], TAC_FOG_FIELD) ||
         !is_fog_field(&native->fields[1], TAC_FOG_HIGH_FIELD)))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "it hides entities, so its first fields must be the unsent ints `hidden` "
                        "and `hidden_high`");
    return !native->hears || native->hear ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "it has `hears` and no `hear`");
}

bool tac_natives_check(tac_natives natives, tac_error *error)
{
    if (!is_list(natives.items, natives.count) || natives.count > TAC_MAX_COMPONENTS / 4)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "there must be from 0 to %d native components",
                        TAC_MAX_COMPONENTS / 4);
    for (int32_t i = 0; i < natives.count; i++) {
        const tac_component_desc *native = natives.items[i];
        if (!native || !is_name(native->name))
            return TAC_FAIL(error, TAC_ERROR_USAGE,
                            "native component %d needs a name of letters, digits and underscores",
                            i);
        if (check(native, error)) continue;
        tac_error_prefix(error, "the native component %s", native->name);
        return false;
    }
    return true;
}

int32_t tac_natives_find(tac_natives natives, const char *name)
{
    for (int32_t i = 0; i < natives.count; i++)
        if (!strcmp(natives.items[i]->name, name)) return i;
    return -1;
}
