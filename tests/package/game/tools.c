// Uses each of the tool libraries once, on the project that it is given.
#include <earshot/device.h>
#include <earshot/earshot.h>
#include <earshot/live.h>
#include <earshot/project.h>
#include <earshot/scene.h>

int main(int count, char **arguments) {
    ear_bank *bank;
    if (count != 2 || ear_is_scene(arguments[1]) || ear_project_load(arguments[1], NULL, &bank) != EAR_OK)
        return 1;
    ear_engine *engine;
    ear_result result = ear_engine_create(&(ear_engine_config){.bank = bank}, &engine);
    bool found = result == EAR_OK && ear_find(engine, EAR_KIND_EVENT, "plain") != 0;
    ear_live_stop(NULL);
    ear_device_close(NULL);
    ear_engine_destroy(engine);
    ear_bank_close(bank);
    return found ? 0 : 1;
}
