// From a place between the speakers to a gain for each.
#include "control/space.h"

typedef struct speaker {
    float degrees;
    uint32_t channel;
} speaker;

// Clockwise from straight ahead, and round to it again.
static const speaker ring_of_five[] = {{0, 2}, {30, 1}, {110, 5}, {250, 4}, {330, 0}, {360, 2}};
static const speaker ring_of_seven[] = {{0, 2}, {30, 1}, {90, 7}, {150, 5}, {210, 4}, {270, 6}, {330, 0}, {360, 2}};

// Power that the pan does not focus on the two nearest speakers is shared by the whole ring.
static __attribute__((noinline)) void pan_round(uint32_t channel_count, float right, float ahead, float *speakers) {
    const speaker *ring = channel_count == 6 ? ring_of_five : ring_of_seven;
    uint32_t ring_count = channel_count - 1;
    float focus = sqrtf(right * right + ahead * ahead);
    focus = focus > 0.99999f ? 1 : focus;
    float degrees = atan2f(right, ahead) * (float)(180 / PI);
    degrees += degrees < 0 ? 360 : 0;
    uint32_t first = 0;
    while (first + 1 < ring_count && degrees >= ring[first + 1].degrees)
        first++;
    float across = clamp_float((degrees - ring[first].degrees) / (ring[first + 1].degrees - ring[first].degrees), 0, 1);
    speakers[ring[first].channel] = quarter_sine(1 - across);
    speakers[ring[first + 1].channel] = quarter_sine(across);
    for (uint32_t i = 0; i < ring_count; i++) {
        float *gain = &speakers[ring[i].channel];
        *gain = sqrtf(focus * *gain * *gain + (1 - focus) / (float)ring_count);
    }
}

static inline void pan_across(float right, float gain, float *left_gain, float *right_gain) {
    float half = 0.5f * clamp_float(right, -1, 1);
    *left_gain = gain * quarter_sine(0.5f - half);
    *right_gain = half == 0 ? *left_gain : gain * quarter_sine(0.5f + half);
}

void ear_pan_gains(uint32_t output_channels, bool stereo_clip, bool spatial, const pan *where, float gain,
                   float gains[MAX_CHANNELS][2]) {
    if (output_channels == 2 && !stereo_clip) {
        pan_across(where->right * (1 - where->spread), gain, &gains[0][0], &gains[1][0]);
        gains[0][1] = gains[1][1] = 0;
        return;
    }
    // A stereo clip keeps `image` of its own left and right; the rest is its channels' mean, placed like a mono clip.
    float image = !stereo_clip ? 0 : spatial ? where->spread : 1;
    float focus = 1 - where->spread;
    float right = clamp_float(where->right * focus, -1, 1);
    float placed = gain * (stereo_clip ? 0.5f * (1 - image) : 1), second = stereo_clip ? 1 : 0;
    float left_image = gain * image, right_image = left_image;
    if (stereo_clip && !spatial)
        *(right > 0 ? &left_image : &right_image) *= quarter_sine(1 - fabsf(right));

    if (output_channels == 1) {
        gains[0][0] = placed + 0.5f * left_image;
        gains[0][1] = placed * second + 0.5f * right_image;
        return;
    }
    float speakers[MAX_CHANNELS] = {0};
    if (spatial && output_channels > 2) {
        pan_round(output_channels, right, where->ahead * focus, speakers);
    } else {
        pan_across(right, 1, &speakers[0], &speakers[1]);
    }
    gains[0][0] = placed * speakers[0] + left_image;
    gains[0][1] = placed * speakers[0] * second;
    gains[1][0] = placed * speakers[1];
    gains[1][1] = placed * speakers[1] * second + right_image;
    for (uint32_t channel = 2; channel < output_channels; channel++) {
        gains[channel][0] = placed * speakers[channel];
        gains[channel][1] = gains[channel][0] * second;
    }
}
