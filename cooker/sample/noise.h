/* Seeded noise. It uses only exactly rounded arithmetic, so it is the same on every CPU. */
#pragma once

#include <stdint.h>

/* A value in about [-1, 1], and its gradient. */
struct slope {
    float value, dx, dy;
};

struct slope noise_with_slope(uint32_t seed, float x, float y);
float noise(uint32_t seed, float x, float y);
/* Octaves of noise, each twice as fine and half as strong as the one before. */
float noise_fractal(uint32_t seed, float x, float y, int octaves);
/* Ridges and the gullies between them, in about [0, 1]. */
float noise_eroded(uint32_t seed, float x, float y);
/* Repeats every `period` in x and y, a power of two. */
float noise_tiling(uint32_t seed, float x, float y, uint32_t period);

static inline uint32_t noise_hash(uint32_t seed, uint32_t x, uint32_t y)
{
    uint32_t hash = seed + x * 0x9E3779B1U + y * 0x85EBCA77U;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 13) * 0x297A2D39U;
    return hash ^ hash >> 16;
}

/* In [-1, 1), and unrelated to its neighbours. */
static inline float noise_white(uint32_t seed, uint32_t x, uint32_t y)
{
    return (float)(noise_hash(seed, x, y) >> 8) * 0x1p-23F - 1;
}

static inline float mix(float a, float b, float t)
{
    return a + (b - a) * t;
}

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high)
{
    return lesser(greater(value, low), high);
}

/* Eases from 0 at `from` to 1 at `to`. Either may be the greater. */
static inline float ramp(float from, float to, float value)
{
    float t = clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}
