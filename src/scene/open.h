// Opening a scene for a tool that wants a say in how its projects are loaded.
#pragma once

#include <earshot/bank.h>
#include <earshot/scene.h>

/// Stands in for ear_project_load(), for the scene's project and each that it reloads. All zeros is that function.
typedef struct scene_loader {
    ear_result (*load)(void *user, const char *path, const ear_bank_options *options, ear_bank **bank);
    void *user;
} scene_loader;

ear_result ear_scene_open_with(const char *path, const ear_scene_options *options, scene_loader loader,
                               ear_scene **scene);
