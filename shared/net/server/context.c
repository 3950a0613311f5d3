/* The calls that a room makes to its owner, for events and for random numbers. */
#include "net/server/context.h"

void tac_room_notify(const tac_room_context *context, tac_room_event event)
{
    if (!context->desc.notify) return;
    if (event.kind != TAC_ROOM_DESYNC) event.tick = context->match->world->tick;
    context->desc.notify(context->desc.context, &event);
}

void tac_room_notify_about(const tac_room_context *context, tac_room_event_kind kind,
                           const tac_person *person, const char *text)
{
    tac_room_notify(context,
                    (tac_room_event){kind, .seat = person->seat, .role = (tac_role)person->role,
                                     .name = person->name, .text = text});
}

void tac_room_notice(const tac_room_context *context, const char *word, int32_t seat,
                     const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    tac_room_notify(context, (tac_room_event){TAC_ROOM_NOTICE, .seat = seat, .name = word,
                                              .text = tac_buffer_text(&text)});
    tac_buffer_free(&text);
}

uint64_t tac_room_random(const tac_room_context *context)
{
    uint8_t bytes[8];
    context->desc.transport.random(context->desc.transport.context, bytes, sizeof bytes);
    return tac_little_endian_get(bytes, sizeof bytes);
}
