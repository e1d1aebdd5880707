// A libFuzzer target for banks. Seed it with banks, such as tests/bank/version1/everything.bank.
#include "bank/format.h"
#include "base/memory.h"
#include "base/random.h"
#include "fuzz/play_bank.h"

#include <float.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// A bank that changes size is refused at once, and most of one is samples, so most changes are to a field of a record.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
    static const float edges[] = {0,
                                  1,
                                  -1,
                                  1e-30f,
                                  1e-4f,
                                  BANK_MAX_DB,
                                  BANK_MIN_DB,
                                  19200,
                                  -19200,
                                  FLT_MAX,
                                  BANK_MAX_NUMBER,
                                  -BANK_MAX_NUMBER,
                                  BANK_MAX_SECONDS,
                                  100};
    random_stream random = {seed};
    uint64_t choice = random_next(&random) % 16;
    if (choice == 0 || size < BANK_TABLES_OFFSET)
        return LLVMFuzzerMutate(bytes, size, most);
    bank_table_place place;
    memcpy(&place, bytes + sizeof(bank_header) + random_next(&random) % TABLE_COUNT * sizeof place, sizeof place);
    uint64_t word = place.offset / 4 + random_next(&random) % ((uint64_t)place.count * place.record_size / 4 + 1);
    uint8_t *field = bytes + (choice == 1 ? random_next(&random) : word) % (size / 4) * 4;
    uint32_t small = (uint32_t)(random_next(&random) % (choice % 2 ? 8 : 80)) - 1;
    if (choice < 6)
        LLVMFuzzerMutate(field, 4, 4);
    else
        memcpy(field, choice < 11 ? (const void *)&small : &edges[random_next(&random) % COUNT_OF(edges)], 4);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    play_bank(bytes, size);
    return 0;
}
