#include "sample/noise.h"

#include <math.h>

enum {
    ERODED_OCTAVES = 7,
};

static const float directions[16][2] = {
    {1.47F, 0.29F},   {1.25F, 0.83F},   {0.83F, 1.25F},   {0.29F, 1.47F},
    {-0.29F, 1.47F},  {-0.83F, 1.25F},  {-1.25F, 0.83F},  {-1.47F, 0.29F},
    {-1.47F, -0.29F}, {-1.25F, -0.83F}, {-0.83F, -1.25F}, {-0.29F, -1.47F},
    {0.29F, -1.47F},  {0.83F, -1.25F},  {1.25F, -0.83F},  {1.47F, -0.29F},
};

static inline int32_t floor_of(float value)
{
    int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

/* Gradient noise on a lattice whose coordinates are masked by `wrap`. */
static inline struct slope lattice_noise(uint32_t seed, float x, float y, uint32_t wrap)
{
    int32_t column = floor_of(x), row = floor_of(y);
    uint32_t west = (uint32_t)column & wrap, east = (west + 1) & wrap;
    uint32_t north = (uint32_t)row & wrap, south = (north + 1) & wrap;
    const float *a = directions[noise_hash(seed, west, north) >> 28];
    const float *b = directions[noise_hash(seed, east, north) >> 28];
    const float *c = directions[noise_hash(seed, west, south) >> 28];
    const float *d = directions[noise_hash(seed, east, south) >> 28];

    float fx = x - (float)column, fy = y - (float)row;
    float u = fx * fx * (3 - 2 * fx), v = fy * fy * (3 - 2 * fy);
    float at_a = a[0] * fx + a[1] * fy, at_b = b[0] * (fx - 1) + b[1] * fy;
    float at_c = c[0] * fx + c[1] * (fy - 1), at_d = d[0] * (fx - 1) + d[1] * (fy - 1);
    float top = mix(at_a, at_b, u), bottom = mix(at_c, at_d, u);
    return (struct slope){
        mix(top, bottom, v),
        mix(mix(a[0], b[0], u), mix(c[0], d[0], u), v) +
            6 * fx * (1 - fx) * mix(at_b - at_a, at_d - at_c, v),
        mix(mix(a[1], b[1], u), mix(c[1], d[1], u), v) + 6 * fy * (1 - fy) * (bottom - top),
    };
}

struct slope noise_with_slope(uint32_t seed, float x, float y)
{
    return lattice_noise(seed, x, y, UINT32_MAX);
}

float noise(uint32_t seed, float x, float y)
{
    return lattice_noise(seed, x, y, UINT32_MAX).value;
}

float noise_tiling(uint32_t seed, float x, float y, uint32_t period)
{
    return lattice_noise(seed, x, y, period - 1).value;
}

/* Doubles the frequency, and turns the lattice so that those of two octaves never line up. */
static void next_octave(float *x, float *y)
{
    float turned_x = 1.6F * *x - 1.2F * *y + 7.3F;
    *y = 1.2F * *x + 1.6F * *y + 3.1F;
    *x = turned_x;
}

float noise_fractal(uint32_t seed, float x, float y, int octaves)
{
    float sum = 0, strength = 0.7F;
    for (int i = 0; i < octaves; i++) {
        sum += strength * noise(seed, x, y);
        strength *= 0.5F;
        next_octave(&x, &y);
    }
    return sum;
}

/* Each octave is folded into ridges, dragged down the slope of those before it, which stretches
 * it into gullies, and faded on low ground, where sediment would lie. */
float noise_eroded(uint32_t seed, float x, float y)
{
    float sum = 0, strength = 0.55F, drag_x = 0, drag_y = 0;
    for (int i = 0; i < ERODED_OCTAVES; i++) {
        struct slope octave = noise_with_slope(seed, x + drag_x, y + drag_y);
        float ridge = 1 - sqrtf(octave.value * octave.value + 0.002F);
        sum += strength * ridge * ridge;
        drag_x -= 0.4F * strength * octave.dx * octave.value;
        drag_y -= 0.4F * strength * octave.dy * octave.value;
        float turned_x = 1.6F * drag_x - 1.2F * drag_y;
        drag_y = 1.2F * drag_x + 1.6F * drag_y;
        drag_x = turned_x;
        strength *= 0.48F * clamp(0.65F + sum, 0, 1);
        next_octave(&x, &y);
    }
    return sum;
}
