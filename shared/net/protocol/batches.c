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
    MAX_OUTGOING_BYTES = 12 << 10,
    MAX_COPIES = 8,   /* of a message, which normally takes at most BATCH_BYTES in all its copies */
    LEAST_COPIES = 2, /* for which a message is worth batching */
    SAFE_COPIES = 5,  /* at a loss of 10%, these are all lost once in 100,000 times */
    ALLOWANCE_BYTES = 24 << 10, /* for the further copies that it takes to reach SAFE_COPIES */
    ALLOWANCE_BYTES_PER_MS = 6, /* at which that is refilled */
    ACK_MS = 20, /* that an acknowledgement waits for a message; on a LAN it forestalls a repeat */
    STALL_MS = 150, /* beyond one and a half round trips */
    LEAST_BACKOFF_MS = 250,
    LONGEST_BACKOFF_MS = 16000,
    RECOVERY_MS = 4000, /* with no stall, after which the backoff starts again from its least */
};

static size_t size_at(const tac_batches *batches, int32_t index)
{
    return batches->outgoing.items[index].part.size + PREFIX_BYTES;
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
    tac_buffer_free(&batches->message);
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

/* A large message that comes now and then, such as a lobby or a busy tick's frame, gets enough
 * copies to be safe. A steady flow of them would fill the link, so a message that the allowance
 * cannot pay for empties it. */
static int32_t choose_copies(tac_batches *batches, size_t size, int64_t now_ns)
{
    int32_t copies = tac_min((int32_t)(BATCH_BYTES / size), MAX_COPIES);
    if (copies >= SAFE_COPIES) return copies;
    int64_t refill_bytes =
        (now_ns - batches->spent_ns) / TAC_MILLISECONDS(1) * ALLOWANCE_BYTES_PER_MS;
    int64_t spent_bytes =
        batches->spent_bytes > refill_bytes ? batches->spent_bytes - refill_bytes : 0;
    spent_bytes += (int64_t)size * (SAFE_COPIES - copies);
    bool is_paid = size <= TAC_MAX_BATCHED_BYTES && spent_bytes <= ALLOWANCE_BYTES;
    batches->spent_bytes = is_paid ? spent_bytes : ALLOWANCE_BYTES;
    batches->spent_ns = now_ns;
    if (is_paid) batches->full_rounds = SAFE_COPIES;
    return is_paid ? SAFE_COPIES : copies;
}

bool tac_batches_add(tac_batches *batches, tac_shared_buffer *message, int64_t now_ns)
{
    if (now_ns < batches->resume_ns) return false;
    size_t parts = message->bytes.size / TAC_BATCH_PART_BYTES + 1;
    size_t size = message->bytes.size + parts * PREFIX_BYTES;
    int32_t copies = choose_copies(batches, size, now_ns);
    if (copies < LEAST_COPIES) return false;
    if ((size_t)batches->outgoing.count + parts > TAC_BATCH_WINDOW ||
        batches->outgoing_bytes + size > MAX_OUTGOING_BYTES) {
        back_off(batches, now_ns);
        return false;
    }
    for (size_t at = 0; at <= message->bytes.size; at += TAC_BATCH_PART_BYTES) {
        size_t left = message->bytes.size - at;
        tac_bytes part = {message->bytes.data + at,
                          left < TAC_BATCH_PART_BYTES ? left : TAC_BATCH_PART_BYTES};
        TAC_APPEND(batches->outgoing,
                   (tac_unacknowledged){tac_shared_buffer_retain(message), part, now_ns, copies});
        batches->unsent++;
    }
    batches->outgoing_bytes += size;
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

/* Returns the index of the oldest part that should be sent again, or else the count. */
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

static void write_batch(const tac_batches *batches, int32_t begin, int32_t end, tac_buffer *out)
{
    out->size = 0;
    tac_pack_array(out, HEADER_ITEMS + end - begin);
    tac_pack_unsigned(out, batches->received);
    tac_pack_unsigned(out, batches->after);
    tac_pack_unsigned(out, batches->first + (uint64_t)begin);
    for (int32_t i = begin; i < end; i++) tac_pack_bytes(out, batches->outgoing.items[i].part);
}

/* Normally a round must send only the new parts, and the latest of the others fill the room that is
 * left. */
static void begin_round(tac_batches *batches, int64_t now_ns)
{
    batches->round_oldest = oldest_to_repeat(batches);
    batches->round_end = batches->outgoing.count;
    batches->round_begin =
        batches->full_rounds ? batches->round_oldest : batches->round_end - batches->unsent;
    batches->full_rounds -= batches->full_rounds > 0;
    for (int32_t i = batches->round_oldest; i < batches->round_end; i++)
        batches->outgoing.items[i].copies_left -= batches->outgoing.items[i].copies_left > 0;
    batches->unsent = 0;
    batches->sent_ns = now_ns;
    batches->owes_ack = false;
}

bool tac_batches_write_due(tac_batches *batches, int64_t now_ns, tac_buffer *out)
{
    if (batches->round_end <= batches->round_begin) {
        if (now_ns < tac_batches_due_ns(batches)) return false;
        begin_round(batches, now_ns);
    }
    size_t bytes = 0;
    int32_t begin = batches->round_end;
    while (begin > batches->round_oldest && bytes + size_at(batches, begin - 1) <= BATCH_BYTES)
        bytes += size_at(batches, --begin);
    write_batch(batches, begin, batches->round_end, out);
    batches->round_end = begin;
    return true;
}

bool tac_batches_write_reliable(tac_batches *batches, tac_buffer *out)
{
    size_t bytes = 0;
    int32_t end = 0;
    while (end < batches->outgoing.count && bytes + size_at(batches, end) <= BATCH_BYTES)
        bytes += size_at(batches, end++);
    if (!end) return false;
    write_batch(batches, 0, end, out);
    forget_oldest(batches, end);
    return true;
}

/* --- Receiving. */

/* A part beyond the window is dropped. Its sender will see a stall, and send it reliably.
 *
 * A part is acknowledged even while it waits for a reliable packet. Otherwise the loss of that
 * packet would look like a stall, and the sender would send more such packets to be lost. */
static void hold(tac_batches *batches, uint64_t number, uint64_t after, tac_bytes part)
{
    if (number - batches->taken >= TAC_BATCH_WINDOW) return;
    if (!batches->held) batches->held = tac_allocate(TAC_BATCH_WINDOW, sizeof *batches->held);
    tac_held_part *held = &batches->held[number % TAC_BATCH_WINDOW];
    if (held->is_held) return;
    held->is_held = true;
    held->after = after;
    held->bytes.size = 0;
    tac_buffer_append(&held->bytes, part.data, part.size);
    while (batches->received - batches->taken < TAC_BATCH_WINDOW &&
           batches->held[batches->received % TAC_BATCH_WINDOW].is_held)
        batches->received++;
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
    if (items.left && !batches->owes_ack) batches->ack_due_ns = now_ns + TAC_MILLISECONDS(ACK_MS);
    batches->owes_ack |= items.left > 0;
    while (items.left) {
        tac_bytes part = tac_items_bytes(&items);
        if (batches->unpacker.failed || part.size > TAC_BATCH_PART_BYTES) return false;
        hold(batches, number++, after, part);
    }
    return true;
}

bool tac_batches_take(tac_batches *batches, uint64_t packets, tac_bytes *message)
{
    if (batches->has_whole_message) batches->message.size = 0;
    batches->has_whole_message = false;
    while (!batches->has_whole_message) {
        if (batches->taken == batches->received) return false;
        tac_held_part *next = &batches->held[batches->taken % TAC_BATCH_WINDOW];
        if (next->after > packets) return false;
        next->is_held = false;
        batches->taken++;
        tac_buffer_append(&batches->message, next->bytes.data, next->bytes.size);
        bool is_too_large = batches->message.size > TAC_MAX_BATCHED_BYTES;
        if (is_too_large) batches->message.size = 0;
        batches->has_whole_message = is_too_large || next->bytes.size < TAC_BATCH_PART_BYTES;
    }
    *message = tac_buffer_bytes(&batches->message);
    return true;
}
