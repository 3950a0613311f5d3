/* Tests of which packets a cipher accepts, when they are lost, reordered, repeated or forged. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include "net/protocol/cipher.h"

enum { TEXT_BYTES = 8, FLAG = 2 };

typedef struct packet {
    uint8_t bytes[TEXT_BYTES + TAC_PACKET_OVERHEAD_BYTES];
} packet;

/* Any two keys will do, if each end sends with the one that the other receives with. */
static tac_cipher sender(void) { return (tac_cipher){{{1}}, {{2}}}; }
static tac_cipher receiver(void) { return (tac_cipher){{{2}}, {{1}}}; }

/* The plaintext is the packet's own counter. */
static packet packet_at(tac_channel channel, uint64_t counter)
{
    tac_cipher cipher = sender();
    cipher.sent[channel] = counter;
    packet made;
    tac_cipher_encrypt(&cipher, channel, FLAG, (tac_bytes){(uint8_t *)&counter, TEXT_BYTES},
                       made.bytes);
    return made;
}

static tac_packet_order deliver(tac_cipher *cipher, uint64_t counter)
{
    packet sent = packet_at(TAC_CHANNEL_STREAM, counter);
    tac_buffer out = {0};
    tac_packet_order order =
        tac_cipher_decrypt(cipher, TAC_CHANNEL_STREAM, (tac_bytes){sent.bytes, sizeof sent}, &out);
    cr_assert_eq(out.size, order == TAC_PACKET_DROPPED ? 0 : TEXT_BYTES);
    if (out.size) cr_assert_arr_eq(out.data, &counter, TEXT_BYTES);
    tac_buffer_free(&out);
    return order;
}

Test(cipher, each_packet_of_the_last_64_is_accepted_once)
{
    static const struct {
        uint64_t counter;
        tac_packet_order order;
    } steps[] = {
        {0, TAC_PACKET_NEXT},    {0, TAC_PACKET_DROPPED},  {3, TAC_PACKET_AHEAD},
        {1, TAC_PACKET_LATE},    {1, TAC_PACKET_DROPPED},  {4, TAC_PACKET_NEXT},
        {65, TAC_PACKET_AHEAD},  {3, TAC_PACKET_DROPPED},  {2, TAC_PACKET_LATE},
        {129, TAC_PACKET_AHEAD}, {65, TAC_PACKET_DROPPED}, {64, TAC_PACKET_DROPPED},
        {66, TAC_PACKET_LATE},   {128, TAC_PACKET_LATE},   {129, TAC_PACKET_DROPPED},
    };
    tac_cipher cipher = receiver();
    for (int32_t i = 0; i < TAC_COUNT(steps); i++)
        cr_assert_eq(deliver(&cipher, steps[i].counter), steps[i].order, "step %d", i);
}

Test(cipher, a_lossy_channel_agrees_with_a_plain_list_as_the_low_bits_wrap)
{
    enum { PACKETS = 200000, SEED = 16 };
    cr_log_info("seed %d", SEED);
    tac_rng rng = {SEED};
    tac_cipher cipher = receiver();
    bool *accepted = tac_allocate(PACKETS, sizeof *accepted);
    int32_t counts[TAC_PACKET_LATE + 1] = {0};
    for (int32_t latest = -1; latest < PACKETS - 200;) {
        int32_t reach = tac_rng_between(&rng, 0, 9) ? 4 : 150;
        int32_t counter = latest + tac_rng_between(&rng, -reach, reach);
        if (counter < 0) continue;
        tac_packet_order expected = accepted[counter] || counter <= latest - 64 ? TAC_PACKET_DROPPED
                                    : counter < latest                          ? TAC_PACKET_LATE
                                    : counter == latest + 1                     ? TAC_PACKET_NEXT
                                                                                : TAC_PACKET_AHEAD;
        if (deliver(&cipher, (uint64_t)counter) != expected)
            cr_assert_fail("%d after %d", counter, latest);
        accepted[counter] |= expected != TAC_PACKET_DROPPED;
        if (counter > latest) latest = counter;
        counts[expected]++;
    }
    for (int32_t i = 0; i < TAC_COUNT(counts); i++) cr_assert_gt(counts[i], 1000);
    free(accepted);
}

Test(cipher, an_old_packet_is_not_taken_for_one_with_the_same_low_bits)
{
    tac_cipher cipher = receiver();
    const uint64_t counters[] = {30000, 60000, 65540};
    for (int32_t i = 0; i < TAC_COUNT(counters); i++)
        cr_assert_eq(deliver(&cipher, counters[i]), TAC_PACKET_AHEAD);
    cr_assert_eq(deliver(&cipher, 5), TAC_PACKET_DROPPED);
    cr_assert_eq(deliver(&cipher, 65536 + 5), TAC_PACKET_NEXT);
    cr_assert_eq(deliver(&cipher, 65535), TAC_PACKET_LATE);
}

static void assert_dropped(tac_cipher cipher, tac_channel channel, const packet *sent, size_t size)
{
    tac_cipher before = cipher;
    tac_buffer out = {0};
    cr_assert_eq(tac_cipher_decrypt(&cipher, channel, (tac_bytes){sent->bytes, size}, &out),
                 TAC_PACKET_DROPPED);
    cr_assert(!out.size && !memcmp(&cipher, &before, sizeof cipher));
    tac_buffer_free(&out);
}

Test(cipher, a_packet_that_is_changed_cut_moved_or_sent_back_leaves_no_trace)
{
    const packet real = packet_at(TAC_CHANNEL_CONTROL, 0);
    for (size_t bit = 0; bit < 8 * sizeof real; bit++) {
        packet changed = real;
        changed.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_dropped(receiver(), TAC_CHANNEL_CONTROL, &changed, sizeof changed);
    }
    for (size_t size = 0; size < sizeof real; size++)
        assert_dropped(receiver(), TAC_CHANNEL_CONTROL, &real, size);
    assert_dropped(receiver(), TAC_CHANNEL_STREAM, &real, sizeof real);
    assert_dropped(sender(), TAC_CHANNEL_CONTROL, &real, sizeof real);
}
