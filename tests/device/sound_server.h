// A private PulseAudio server with one null sink, on a unix socket in a temporary folder.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Makes the folder, and points SDL and every PulseAudio client of this process at the socket and nowhere else.
void sound_server_prepare(void);

/// Stops whatever runs, and removes the folder.
void sound_server_clean_up(void);

/// Starts the server with its sink, and waits until it answers. `format` is PulseAudio's name, such as "float32le".
void sound_server_start(const char *format, uint32_t rate, uint32_t channel_count);
void sound_server_stop(void);

/// Freezes or thaws the server, as if it hung.
void sound_server_set_frozen(bool frozen);

void sound_server_plug(const char *format, uint32_t rate, uint32_t channel_count);
void sound_server_unplug(void);

/// Records what the sink plays, as interleaved floats at its rate, until it is unplugged.
void sound_server_record(void);

/// Reads exactly that many frames of the recording.
void sound_server_read(float *samples, size_t frame_count);
