/* Choosing the messages for each batch, and putting those that arrive back in order. */
#include "net/protocol/batches.h"

#include "base/duration.h"
#include "net/protocol/cipher.h"
#include <tactus/fixed.h>

enum {
    HEADER_ITEMS = 3,
    HEADER_BYTES = 3 + 9 * HEADER_ITEMS, /* this and the next are the most that MessagePack takes */
    PREFIX_BYTES = 3,
    BATCH_BYTES = TAC_MAX_UNRELIABLE_BYTES - TAC_PACKET_OVERHEAD_BYTES - HEADER_BYTES,
    MAX_MESSAGE_BYTES = BATCH_BYTES / 2 - PREFIX_BYTES, /* so that there is room to repeat one */
    MAX_OUTGOING_BYTES = 12 << 10,
    MAX_COPIES = 8, /* of a message, which also takes no more than BATCH_BYTES in all its copies */
    ACK_MS = 20, /* that an acknowledgement waits for a message; on a LAN it forestalls a repeat */
    STALL_MS = 150, /* beyond one and a half round trips */
    LEAST_BACKOFF_MS = 250,
    LONGEST_BACKOFF_MS = 16000,
    RECOVERY_MS = 4000, /* with no stall, after which the backoff starts again from its least */
};

static size_t size_at(const tac_batches *batches, int32_t index)
{
    return batches->outgoing.items[index].message->bytes.size + PREFIX_BYTES;
}

static void forget_oldest(tac_batches *batches, int32_t count)
{
    if (!count) return;
    for (int32_t i = 0; i < count; i++) {
        batches->outgoing_bytes -= size_at(batches, i);
        tac_shared_buffer_release(batches->outgoing.items[i].message);
    }
    batches->first += (uint64_t)count;
    batches->outgoing.count -= count;
    batches->unsent = tac_min(batches->unsent, batches->outgoing.count);
    memmove(batches->outgoing.items, batches->outgoing.items + count,
            (size_t)batches->outgoing.count * sizeof *batches->outgoing.items);
}

void tac_batches_free(tac_batches *batches)
{
    forget_oldest(batches, batches->outgoing.count);
    free(batches->outgoing.items);
    for (int32_t i = 0; batches->held && i < TAC_BATCH_WINDOW; i++)
        tac_buffer_free(&batches->held[i].bytes);
    free(batches->held);
    tac_unpacker_free(&batches->unpacker);
    *batches = (tac_batches){0};
}

/* --- Sending. */

/* Repeats may be what has filled a narrow link, so the backoff doubles while stalls recur. */
static void back_off(tac_batches *batches, int64_t now_ns)
{
    if (!batches->backoff_ns || now_ns - batches->resume_ns > TAC_MILLISECONDS(RECOVERY_MS))
        batches->backoff_ns = TAC_MILLISECONDS(LEAST_BACKOFF_MS);
    else if (batches->backoff_ns < TAC_MILLISECONDS(LONGEST_BACKOFF_MS))
        batches->backoff_ns *= 2;
    batches->resume_ns = now_ns + batches->backoff_ns;
}

bool tac_batches_add(tac_batches *batches, tac_shared_buffer *message, int64_t now_ns)
{
    size_t size = message->bytes.size + PREFIX_BYTES;
    if (message->bytes.size > MAX_MESSAGE_BYTES || now_ns < batches->resume_ns) return false;
    if (batches->outgoing.count == TAC_BATCH_WINDOW ||
        batches->outgoing_bytes + size > MAX_OUTGOING_BYTES) {
        back_off(batches, now_ns);
        return false;
    }
    int32_t copies = tac_min((int32_t)(BATCH_BYTES / size), MAX_COPIES);
    TAC_APPEND(batches->outgoing,
               (tac_unacknowledged){tac_shared_buffer_retain(message), now_ns, copies});
    batches->outgoing_bytes += size;
    batches->unsent++;
    return true;
}

bool tac_batches_check_stall(tac_batches *batches, int64_t now_ns, int32_t round_trip_ms)
{
    int64_t limit_ns = TAC_MILLISECONDS(round_trip_ms) * 3 / 2 + TAC_MILLISECONDS(STALL_MS);
    if (!batches->outgoing.count || now_ns - batches->outgoing.items[0].added_ns <= limit_ns)
        return false;
    back_off(batches, now_ns);
    return true;
}

/* Returns the index of the oldest message that should be sent again, or else the count. */
static int32_t oldest_to_repeat(const tac_batches *batches)
{
    int32_t index = 0;
    while (index < batches->outgoing.count && !batches->outgoing.items[index].copies_left) index++;
    return index;
}

int64_t tac_batches_due_ns(const tac_batches *batches)
{
    if (batches->unsent) return 0;
    int64_t due_ns = oldest_to_repeat(batches) < batches->outgoing.count
                         ? batches->sent_ns + TAC_MILLISECONDS(TAC_BATCH_REPEAT_MS)
                         : INT64_MAX;
    return batches->owes_ack && batches->ack_due_ns < due_ns ? batches->ack_due_ns : due_ns;
}

/* Returns the end of the longest run of messages from `begin` that fits, and adds up its bytes. */
static int32_t end_of_run(const tac_batches *batches, int32_t begin, size_t *bytes)
{
    int32_t end = begin;
    for (; end < batches->outgoing.count && *bytes + size_at(batches, end) <= BATCH_BYTES; end++)
        *bytes += size_at(batches, end);
    return end;
}

static void write_batch(const tac_batches *batches, int32_t begin, int32_t end, tac_buffer *out)
{
    out->size = 0;
    tac_pack_array(out, HEADER_ITEMS + end - begin);
    tac_pack_unsigned(out, batches->taken);
    tac_pack_unsigned(out, batches->after);
    tac_pack_unsigned(out, batches->first + (uint64_t)begin);
    for (int32_t i = begin; i < end; i++)
        tac_pack_bytes(out, tac_buffer_bytes(&batches->outgoing.items[i].message->bytes));
}

/* New messages come first, and the latest of the others fill what room is left. */
bool tac_batches_write_due(tac_batches *batches, int64_t now_ns, tac_buffer *out)
{
    if (now_ns < tac_batches_due_ns(batches)) return false;
    size_t bytes = 0;
    int32_t begin = batches->outgoing.count - batches->unsent;
    int32_t end = end_of_run(batches, begin, &bytes);
    int32_t oldest = oldest_to_repeat(batches);
    while (begin > oldest && bytes + size_at(batches, begin - 1) <= BATCH_BYTES)
        bytes += size_at(batches, --begin);
    write_batch(batches, begin, end, out);
    for (int32_t i = oldest; i < end; i++)
        batches->outgoing.items[i].copies_left -= batches->outgoing.items[i].copies_left > 0;
    batches->unsent = batches->outgoing.count - end;
    batches->sent_ns = now_ns;
    batches->owes_ack = false;
    return true;
}

bool tac_batches_write_reliable(tac_batches *batches, tac_buffer *out)
{
    int32_t end = end_of_run(batches, 0, &(size_t){0});
    if (!end) return false;
    write_batch(batches, 0, end, out);
    forget_oldest(batches, end);
    return true;
}

/* --- Receiving. */

static void owe_ack(tac_batches *batches, int64_t now_ns)
{
    if (!batches->owes_ack) batches->ack_due_ns = now_ns + TAC_MILLISECONDS(ACK_MS);
    batches->owes_ack = true;
}

/* A message beyond the window is dropped. Its sender will see a stall, and send it reliably. */
static void hold(tac_batches *batches, uint64_t number, uint64_t after, tac_bytes message)
{
    if (number - batches->taken >= TAC_BATCH_WINDOW) return;
    if (!batches->held) batches->held = tac_allocate(TAC_BATCH_WINDOW, sizeof *batches->held);
    tac_held_message *held = &batches->held[number % TAC_BATCH_WINDOW];
    if (held->is_held) return;
    held->is_held = true;
    held->after = after;
    held->bytes.size = 0;
    tac_buffer_append(&held->bytes, message.data, message.size);
}

bool tac_batches_read(tac_batches *batches, tac_bytes batch, int64_t now_ns)
{
    tac_items items = tac_unpack(&batches->unpacker, batch, 1 + HEADER_ITEMS + TAC_BATCH_WINDOW);
    uint64_t ack = tac_items_unsigned(&items);
    uint64_t after = tac_items_unsigned(&items);
    uint64_t number = tac_items_unsigned(&items);
    uint64_t sent = batches->first + (uint64_t)(batches->outgoing.count - batches->unsent);
    if (batches->unpacker.failed || ack > sent) return false;
    if (ack > batches->first) forget_oldest(batches, (int32_t)(ack - batches->first));
    /* A repeat may mean that the last acknowledgement was lost. */
    if (items.left) owe_ack(batches, now_ns);
    while (items.left) {
        tac_bytes message = tac_items_bytes(&items);
        if (batches->unpacker.failed) return false;
        hold(batches, number++, after, message);
    }
    return true;
}

bool tac_batches_take(tac_batches *batches, uint64_t packets, int64_t now_ns, tac_bytes *message)
{
    if (!batches->held) return false;
    tac_held_message *next = &batches->held[batches->taken % TAC_BATCH_WINDOW];
    if (!next->is_held || next->after > packets) return false;
    next->is_held = false;
    batches->taken++;
    owe_ack(batches, now_ns);
    *message = tac_buffer_bytes(&next->bytes);
    return true;
}
