/* A program that shows how our MessagePack reader parses each argument, which is an array in hex.
 * It prints a Python literal for each, in which an item is a dict with a key for each reader that
 * accepts it. */
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/pack.h"

enum { MOST_BYTES = 1024 };

/* Resets `attempt` to the first item, so that another reader can try it. */
static tac_items *again(tac_items *attempt, tac_items items)
{
    items.unpacker->failed = false;
    *attempt = items;
    return attempt;
}

static void show_bytes(const char *key, tac_bytes bytes)
{
    printf("\"%s\": \"", key);
    for (size_t i = 0; i < bytes.size; i++) printf("%02x", bytes.data[i]);
    printf("\", ");
}

static void show_items(tac_items items);

/* Returns the items after the first, or none if no reader takes it. */
static tac_items show_first(tac_items items)
{
    const bool *failed = &items.unpacker->failed;
    tac_items rest = {items.unpacker};
    tac_items attempt;
    bool truth = tac_items_bool(again(&attempt, items));
    if (!*failed) rest = attempt, printf("\"bool\": %s, ", truth ? "True" : "False");
    int32_t number = tac_items_int(again(&attempt, items), INT32_MIN, INT32_MAX);
    if (!*failed) rest = attempt, printf("\"int\": %d, ", number);
    uint64_t wide = tac_items_unsigned(again(&attempt, items));
    if (!*failed) rest = attempt, printf("\"uint64\": %" PRIu64 ", ", wide);
    tac_bytes bytes = tac_items_bytes(again(&attempt, items));
    if (!*failed) rest = attempt, show_bytes("bin", bytes);
    bytes = tac_items_string(again(&attempt, items), MOST_BYTES);
    if (!*failed) rest = attempt, show_bytes("str", bytes);
    tac_items inner = tac_items_array(again(&attempt, items), MOST_BYTES);
    if (*failed) return rest;
    printf("\"array\": ");
    show_items(inner);
    printf(", ");
    return attempt;
}

static void show_items(tac_items items)
{
    printf("[");
    while (items.left) {
        printf("{");
        items = show_first(items);
        printf("}, ");
    }
    printf("]");
}

int main(int count, char **words)
{
    tac_unpacker unpacker = {0};
    for (int i = 1; i < count; i++) {
        uint8_t bytes[MOST_BYTES];
        size_t size = 0;
        TAC_ASSERT(
            !sodium_hex2bin(bytes, sizeof bytes, words[i], strlen(words[i]), "-", &size, NULL));
        tac_items items = tac_unpack(&unpacker, (tac_bytes){bytes, size}, MOST_BYTES);
        if (unpacker.failed)
            printf("None");
        else
            show_items(items);
        printf("\n");
    }
    tac_unpacker_free(&unpacker);
    return 0;
}
