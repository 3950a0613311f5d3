/* Cutting messages into packets and joining them again, the stream's window, and heartbeats. */
#include "net/protocol/link.h"

enum {
    HEARTBEAT_MS = 500,
    SAMPLE_MS = 1000,
    LEAST_WINDOW_BYTES = 2048,
    SHARED_BUFFER_OVERHEAD = 320, /* roughly the heap that the smallest buffer takes */
};

/* The first byte of a packet says whether its message goes on in the next. */
enum { LAST_PIECE, MORE_PIECES };

void tac_link_free(tac_link *link)
{
    tac_shared_buffers_free(&link->queue);
    link->first_sent = link->queued_bytes = 0;
    for (int32_t c = 0; c < TAC_CHANNEL_COUNT; c++) tac_buffer_free(&link->arriving[c]);
}

/* Returns the size of a message's next piece, not counting the packet's first byte. */
static size_t piece_size(const tac_buffer *message, size_t sent, size_t max_packet_bytes)
{
    size_t left = message->size - sent;
    return left < max_packet_bytes ? left : max_packet_bytes - 1;
}

static void send_piece(tac_link *link, tac_channel channel, const tac_buffer *message, size_t sent,
                       size_t size)
{
    uint8_t packet[TAC_MAX_PACKET_BYTES];
    packet[0] = sent + size < message->size ? MORE_PIECES : LAST_PIECE;
    memcpy(packet + 1, message->data + sent, size);
    link->transport->send(link->transport->context, link->connection, channel,
                          (tac_bytes){packet, 1 + size});
    link->bytes_sent += 1 + size;
}

void tac_link_send_shared(tac_link *link, tac_shared_buffer *buffer)
{
    TAC_ASSERT(buffer->type < TAC_MESSAGE_UNKNOWN);
    if (tac_message_forms[buffer->type].channel == TAC_CHANNEL_STREAM) {
        TAC_APPEND(link->queue, tac_shared_buffer_retain(buffer));
        link->queued_bytes += buffer->bytes.size + SHARED_BUFFER_OVERHEAD;
        return;
    }
    for (size_t sent = 0; sent < buffer->bytes.size;) {
        size_t size = piece_size(&buffer->bytes, sent, TAC_MAX_PACKET_BYTES);
        send_piece(link, TAC_CHANNEL_CONTROL, &buffer->bytes, sent, size);
        sent += size;
    }
}

void tac_link_send_droppable(tac_link *link, tac_shared_buffer *buffer)
{
    TAC_ASSERT(tac_message_forms[buffer->type].channel == TAC_CHANNEL_CONTROL);
    if (tac_link_in_flight(link, TAC_CHANNEL_CONTROL) < TAC_STREAM_WINDOW_BYTES)
        tac_link_send_shared(link, buffer);
}

static void unqueue(tac_link *link, tac_shared_buffer *buffer)
{
    link->queued_bytes -= buffer->bytes.size + SHARED_BUFFER_OVERHEAD;
    tac_shared_buffer_release(buffer);
}

void tac_link_send(tac_link *link, const tac_message *message)
{
    tac_shared_buffer *buffer = tac_shared_buffer_of_message(message);
    tac_link_send_shared(link, buffer);
    tac_shared_buffer_release(buffer);
}

bool tac_link_has_queued(const tac_link *link, tac_message_type type)
{
    for (int32_t i = 0; i < link->queue.count; i++)
        if (link->queue.items[i]->type == (int32_t)type) return true;
    return false;
}

void tac_link_drop_frames(tac_link *link)
{
    int32_t kept = link->first_sent > 0;
    for (int32_t i = kept; i < link->queue.count; i++) {
        tac_shared_buffer *buffer = link->queue.items[i];
        if (buffer->type == TAC_MESSAGE_DELTA || buffer->type == TAC_MESSAGE_STEP)
            unqueue(link, buffer);
        else
            link->queue.items[kept++] = buffer;
    }
    link->queue.count = kept;
}

size_t tac_link_in_flight(const tac_link *link, tac_channel channel)
{
    return link->transport->in_flight(link->transport->context, link->connection, channel);
}

bool tac_link_drained(const tac_link *link)
{
    return !link->queue.count && !tac_link_in_flight(link, TAC_CHANNEL_STREAM);
}

/* While the window is full, it doubles with each round trip. Whenever it has been full for a whole
 * second, it is cut to what was delivered in that second. */
static void fit_window(tac_link *link)
{
    uint64_t delivered = link->streamed_bytes - tac_link_in_flight(link, TAC_CHANNEL_STREAM);
    uint64_t window = link->window_bytes;
    if (link->window_full) window += delivered - link->delivered_bytes;
    if (delivered > link->delivered_bytes && link->delivered_bytes < link->download_end_bytes)
        link->download_moved_ns = link->clock->now_ns;
    link->delivered_bytes = delivered;
    bool sample_ended = link->clock->now_ns - link->sampled_ns >= TAC_MILLISECONDS(SAMPLE_MS);
    if (link->window_full && sample_ended && window > delivered - link->sampled_bytes)
        window = delivered - link->sampled_bytes;
    if (!link->window_full || sample_ended) {
        link->sampled_ns = link->clock->now_ns;
        link->sampled_bytes = delivered;
    }
    link->window_bytes = window < LEAST_WINDOW_BYTES        ? LEAST_WINDOW_BYTES
                         : window > TAC_STREAM_WINDOW_BYTES ? TAC_STREAM_WINDOW_BYTES
                                                            : (size_t)window;
}

static void pump_stream(tac_link *link)
{
    fit_window(link);
    int32_t done = 0;
    while (done < link->queue.count) {
        tac_shared_buffer *buffer = link->queue.items[done];
        size_t size = piece_size(&buffer->bytes, link->first_sent, link->window_bytes / 4);
        if (tac_link_in_flight(link, TAC_CHANNEL_STREAM) + 1 + size > link->window_bytes) break;
        send_piece(link, TAC_CHANNEL_STREAM, &buffer->bytes, link->first_sent, size);
        link->first_sent += size;
        link->streamed_bytes += 1 + size;
        /* Any client can cause a lobby to be sent, so one does not count as progress. */
        if (buffer->type != TAC_MESSAGE_LOBBY) link->stream_moved_ns = link->clock->now_ns;
        if (buffer->type == TAC_MESSAGE_CONTENT || buffer->type == TAC_MESSAGE_MATCH ||
            buffer->type == TAC_MESSAGE_KEYFRAME)
            link->download_end_bytes = link->streamed_bytes;
        if (link->first_sent < buffer->bytes.size) continue;
        link->first_sent = 0;
        unqueue(link, buffer);
        done++;
    }
    link->window_full = done < link->queue.count;
    if (!done) return;
    link->queue.count -= done;
    memmove(link->queue.items, link->queue.items + done,
            (size_t)link->queue.count * sizeof *link->queue.items);
}

void tac_link_force_heartbeat(tac_link *link)
{
    link->heartbeat_ns = link->clock->now_ns - TAC_MILLISECONDS(HEARTBEAT_MS);
}

void tac_link_pump(tac_link *link, int32_t sequence, bool defeated)
{
    pump_stream(link);
    if (defeated != link->sent_defeated) tac_link_force_heartbeat(link);
    link->sent_defeated = defeated;
    if (link->clock->now_ns - link->heartbeat_ns < TAC_MILLISECONDS(HEARTBEAT_MS)) return;
    link->heartbeat_ns = link->clock->now_ns;
    tac_link_send(
        link, &(tac_message){TAC_MESSAGE_HEARTBEAT, .sequence = sequence, .defeated = defeated});
}

tac_piece tac_link_receive(tac_link *link, const tac_arrival *arrival, tac_bytes *message)
{
    TAC_ASSERT(arrival->kind == TAC_ARRIVAL_PACKET && arrival->connection == link->connection);
    tac_bytes packet = arrival->packet;
    tac_channel channel = arrival->channel;
    tac_buffer *arriving = &link->arriving[channel];
    if (link->arrived[channel]) arriving->size = 0;
    if (packet.size < 2 || packet.data[0] > MORE_PIECES ||
        arriving->size + packet.size - 1 > link->max_bytes[channel])
        return TAC_PIECE_BAD;

    link->bytes_received += packet.size;
    link->received_ns = link->clock->now_ns;
    if (channel == TAC_CHANNEL_STREAM) link->stream_moved_ns = link->received_ns;
    tac_buffer_append(arriving, packet.data + 1, packet.size - 1);
    link->arrived[channel] = packet.data[0] == LAST_PIECE;
    *message = tac_buffer_bytes(arriving);
    return link->arrived[channel] ? TAC_PIECE_LAST : TAC_PIECE_MORE;
}
