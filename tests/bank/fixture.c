#include "bank/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bank_bytes_append(void *user, const void *bytes, size_t size) {
    bank_bytes *bank = user;
    unsigned char *grown = realloc(bank->bytes, bank->size + size);
    if (!grown)
        return false;
    memcpy(grown + bank->size, bytes, size);
    *bank = (bank_bytes){grown, bank->size + size};
    return true;
}

bank_bytes bank_bytes_of_file(const char *path) {
    bank_bytes bank = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    char piece[BANK_BLOCK_SIZE];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        bank_bytes_append(&bank, piece, size);
    fclose(file);
    return bank;
}

void bank_bytes_seal(bank_bytes bank) {
    if (bank.size < sizeof(bank_header))
        return;
    bank_header *header = (bank_header *)bank.bytes;
    header->checksum = ear_bank_checksum(0, header, offsetof(bank_header, checksum));
    if (header->body_size > bank.size || bank_file_size(header) > bank.size || header->body_size < sizeof *header)
        return;
    for (uint64_t block = 0; block < bank_block_count(header->body_size); block++) {
        uint64_t start = block * BANK_BLOCK_SIZE, left = header->body_size - start;
        uint64_t sum = ear_bank_checksum(block, bank.bytes + start, left < BANK_BLOCK_SIZE ? left : BANK_BLOCK_SIZE);
        memcpy(bank.bytes + header->body_size + block * sizeof sum, &sum, sizeof sum);
    }
}

void *bank_bytes_table(bank_bytes bank, bank_table_index table) {
    const bank_table_place *places = (const void *)(bank.bytes + sizeof(bank_header));
    return bank.bytes + places[table].offset;
}

static const char text[] = "\0master\0default\0tone.wav";

static bank_name name_at(uint32_t offset) {
    return (bank_name){.id = ear_id_of(text + offset), .text = offset};
}

bank_name fixture_clip_name(void) {
    return name_at(sizeof "\0master\0default");
}

bank_tables fixture_tables(void) {
    static const bank_settings settings = {.max_real_voices = 8};
    static const curve_key key = {0, 0};
    static bank_bus master = {.parent = BANK_NONE};
    static bank_attenuation attenuation = {.volume_db = {0, 1}, .max_distance = 100};
    master.name = name_at(1);
    attenuation.name = name_at(sizeof "\0master");
    return (bank_tables){
        .text = text,
        .text_count = sizeof text,
        .settings = &settings,
        .settings_count = 1,
        .keys = &key,
        .keys_count = 1,
        .buses = &master,
        .buses_count = 1,
        .attenuations = &attenuation,
        .attenuations_count = 1,
    };
}

char fixture_message[512];
int fixture_message_count;

static void keep_message(void *user, ear_log_level level, const char *message) {
    (void)user, (void)level;
    snprintf(fixture_message, sizeof fixture_message, "%s", message);
    fixture_message_count++;
}

const ear_bank_options fixture_options = {.logger = {.write = keep_message}};
