/* Checking WAV and Ogg Vorbis files, and finding their lengths. */
#include "content/looks/formats.h"

enum { LOWEST_RATE = 4000, HIGHEST_RATE = 96000 };

#define DAMAGED(error, ...) TAC_FAIL(error, TAC_ERROR_CONTENT, __VA_ARGS__)

static uint32_t number_at(const uint8_t *at, int size)
{
    return (uint32_t)tac_little_endian_get(at, size);
}

static bool check_layout(uint32_t channels, uint32_t rate, tac_error *error)
{
    if (channels < 1 || channels > 2)
        return DAMAGED(error, "it has %u channels; save it with 1 or 2", channels);
    return (rate >= LOWEST_RATE && rate <= HIGHEST_RATE) ||
           DAMAGED(error, "it has %u samples a second; save it with %d to %d", rate, LOWEST_RATE,
                   HIGHEST_RATE);
}

/* --- WAV. */

enum {
    WAV_INTEGERS = 1,
    WAV_FLOATS = 3,
    WAV_EXTENSIBLE = 0xfffe,
    FORMAT_BYTES = 16,
    EXTENDED_BYTES = 40
};

/* Returns the contents of the first chunk of this name, which are NULL if it is missing or cut
 * short. */
static tac_bytes find_chunk(tac_bytes file, const char *name)
{
    for (size_t at = 12, size = 0; at + 8 <= file.size; at += 8 + size + size % 2) {
        size = number_at(file.data + at + 4, 4);
        if (size == UINT32_MAX) size = file.size - at - 8; /* its writer could not seek back */
        if (size > file.size - at - 8) break;
        if (!memcmp(file.data + at, name, 4)) return (tac_bytes){file.data + at + 8, size};
    }
    return (tac_bytes){0};
}

static void write_number(tac_buffer *out, size_t value, int size)
{
    tac_little_endian_put(tac_buffer_reserve(out, (size_t)size), value, size);
    out->size += (size_t)size;
}

bool tac_wav_check(tac_bytes file, float *seconds, tac_buffer *out, tac_error *error)
{
    tac_bytes format = find_chunk(file, "fmt ");
    tac_bytes samples = find_chunk(file, "data");
    if (format.size < FORMAT_BYTES || !samples.data)
        return DAMAGED(error, "it is damaged or cut short");
    uint32_t encoding = number_at(format.data, 2);
    uint32_t channels = number_at(format.data + 2, 2);
    uint32_t rate = number_at(format.data + 4, 4);
    uint32_t bits = number_at(format.data + 14, 2);
    if (encoding == WAV_EXTENSIBLE && format.size >= EXTENDED_BYTES)
        encoding = number_at(format.data + 24, 2);
    bool is_plain = encoding == WAV_INTEGERS ? bits && bits % 8 == 0 && bits <= 32
                                             : encoding == WAV_FLOATS && bits == 32;
    if (!is_plain) return DAMAGED(error, "its samples are not PCM of 8, 16, 24 or 32 bits");
    if (!check_layout(channels, rate, error)) return false;
    size_t step = channels * bits / 8;
    size_t count = samples.size / step;
    if (!count) return DAMAGED(error, "it has no samples");
    *seconds = (float)((double)count / rate);

    tac_buffer_print(out, "RIFF");
    write_number(out, 20 + FORMAT_BYTES + count * step, 4);
    tac_buffer_print(out, "WAVEfmt ");
    write_number(out, FORMAT_BYTES, 4);
    write_number(out, encoding, 2);
    write_number(out, channels, 2);
    write_number(out, rate, 4);
    write_number(out, rate * step, 4);
    write_number(out, step, 2);
    write_number(out, bits, 2);
    tac_buffer_print(out, "data");
    write_number(out, count * step, 4);
    tac_buffer_append(out, samples.data, count * step);
    return true;
}

/* --- Ogg Vorbis. */

enum {
    PAGE_BYTES = 27,
    CHECKSUM_AT = 22,
    FIRST_PAGE = 2,
    IDENTIFICATION_BYTES = 30,
    HEADER_PACKETS = 3
};

/* Ogg's checksum has the polynomial of zlib's, but the other order of bits. */
static void fill_checksum_table(uint32_t table[256])
{
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i << 24;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] << 1 ^ (table[i] >> 31 ? 0x04c11db7U : 0);
    }
}

static uint32_t page_checksum(const uint32_t table[256], const uint8_t *page, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum =
            sum << 8 ^ table[sum >> 24 ^ (i >= CHECKSUM_AT && i < CHECKSUM_AT + 4 ? 0U : page[i])];
    return sum;
}

/* Counts the packets, and finds the number of samples that the last page declares. */
static bool read_pages(tac_bytes file, int64_t *packets, uint64_t *samples, tac_error *error)
{
    uint32_t table[256];
    fill_checksum_table(table);
    for (size_t at = 0, size = 0; at < file.size; at += size) {
        const uint8_t *page = file.data + at;
        size_t left = file.size - at;
        if (left >= 4 && memcmp(page, "OggS", 4) != 0)
            return DAMAGED(error, "what is at byte %zu, such as an ID3 tag, is not Ogg", at);
        if (left < PAGE_BYTES || left - PAGE_BYTES < page[PAGE_BYTES - 1])
            return DAMAGED(error, "it is cut short");
        size = PAGE_BYTES + (size_t)page[PAGE_BYTES - 1];
        for (int i = 0; i < page[PAGE_BYTES - 1]; i++) {
            size += page[PAGE_BYTES + i];
            *packets += page[PAGE_BYTES + i] < 255;
        }
        if (size > left) return DAMAGED(error, "it is cut short");
        if (memcmp(page, "OggS", 5) != 0 ||
            page_checksum(table, page, size) != number_at(page + CHECKSUM_AT, 4))
            return DAMAGED(error, "the page at byte %zu fails its checksum", at);
        if (memcmp(page + 14, file.data + 14, 4) != 0 || !(page[5] & FIRST_PAGE) != (at > 0))
            return DAMAGED(error, "it holds more than one stream");
        uint64_t position = tac_little_endian_get(page + 6, 8);
        if (position != UINT64_MAX) *samples = position;
    }
    return true;
}

bool tac_vorbis_check(tac_bytes file, float *seconds, tac_error *error)
{
    int64_t packets = 0;
    uint64_t samples = 0;
    if (!read_pages(file, &packets, &samples, error)) return false;
    /* The first page holds one packet, which is where a decoder looks to learn the codec. */
    if (file.size < PAGE_BYTES + 1 + IDENTIFICATION_BYTES || file.data[PAGE_BYTES - 1] != 1 ||
        file.data[PAGE_BYTES] != IDENTIFICATION_BYTES ||
        memcmp(file.data + PAGE_BYTES + 1, "\1vorbis", 7) != 0)
        return DAMAGED(error, "it is an Ogg file, but not Vorbis");
    const uint8_t *identification = file.data + PAGE_BYTES + 1;
    uint32_t rate = number_at(identification + 12, 4);
    if (!check_layout(identification[11], rate, error)) return false;
    if (packets <= HEADER_PACKETS + 1 || !samples) return DAMAGED(error, "it has no samples");
    /* Each packet but the first adds at most half of a long block. */
    uint64_t most = ((uint64_t)(packets - HEADER_PACKETS - 1) << (identification[28] >> 4)) / 2;
    if (samples > most) samples = most;
    if (samples < most / 8) samples = most / 8;
    *seconds = (float)((double)samples / rate);
    return true;
}
