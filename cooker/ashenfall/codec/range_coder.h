/* An adaptive binary range coder. One set of functions both writes and reads, so that a model built
 * on it cannot differ between the two. */
#pragma once

#include "../core/vector.h"

enum {
    RANGE_MAGNITUDE_MODELS = 14,
    RANGE_MAX_MAGNITUDE = 32,
    RANGE_SLOWEST_RATE = 6
};

/* Zeroed, it expects either bit as much as the other. */
typedef struct {
    int16_t lean; /* the chance of a 1 in 65536ths, less one half */
    uint8_t seen;
} range_bit;

typedef struct {
    range_bit nonzero, negative, larger[RANGE_MAGNITUDE_MODELS];
} range_number;

typedef struct {
    uint32_t low, high;
    afi_vector *out; /* NULL when reading */
    af_bytes in;     /* zeros follow its end */
    uint32_t window;
} range_coder;

static inline void range_shift(range_coder *coder)
{
    if (coder->out) {
        uint8_t byte = (uint8_t)(coder->high >> 24);
        VECTOR_PUSH(*coder->out, byte);
    } else if (coder->in.size) {
        coder->window = coder->window << 8 | coder->in.data[0];
        coder->in = bytes_after(coder->in, 1);
    } else {
        coder->window <<= 8;
    }
    coder->low <<= 8;
    coder->high = coder->high << 8 | 0xFF;
}

static inline range_coder range_writer(afi_vector *out)
{
    return (range_coder){.high = UINT32_MAX, .out = out};
}

static inline range_coder range_reader(af_bytes in)
{
    range_coder coder = {.high = UINT32_MAX, .in = in};
    for (size_t i = 0; i < sizeof coder.window; i++)
        range_shift(&coder);
    return coder;
}

/* The top bytes of low and high differ, so high's and then zeros lie between them. */
static inline void range_finish(range_coder *writer)
{
    range_shift(writer);
}

/* Writes `bit`, or ignores it and reads one. Returns the bit either way. */
static inline bool range_code_bit(range_coder *coder, range_bit *model, bool bit)
{
    uint32_t chance = (uint32_t)(model->lean + 32768);
    uint32_t middle = coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * chance >> 16);
    if (!coder->out)
        bit = coder->window <= middle;
    /* Masks, not branches: these bits are the ones that cannot be predicted. */
    uint32_t if_one = bit ? UINT32_MAX : 0;
    coder->high ^= (coder->high ^ middle) & if_one;
    coder->low ^= (coder->low ^ (middle + 1)) & ~if_one;
    while ((coder->low ^ coder->high) >> 24 == 0)
        range_shift(coder);

    /* A young model learns fast, and an old one steadily. */
    unsigned rate = model->seen < 32 ? 2u + model->seen / 8u : RANGE_SLOWEST_RATE;
    model->seen = (uint8_t)(model->seen + (model->seen < 32));
    chance += ((65535 - chance) >> rate & if_one) - (chance >> rate & ~if_one);
    model->lean = (int16_t)((int32_t)chance - 32768);
    return bit;
}

/* The same for a number within RANGE_MAX_MAGNITUDE of 0, whose magnitude is coded in unary. */
static inline int range_code_number(range_coder *coder, range_number *model, int number)
{
    if (!range_code_bit(coder, &model->nonzero, number != 0))
        return 0;
    bool negative = range_code_bit(coder, &model->negative, number < 0);
    int magnitude = 1;
    while (magnitude < RANGE_MAX_MAGNITUDE) {
        int step = magnitude < RANGE_MAGNITUDE_MODELS ? magnitude : RANGE_MAGNITUDE_MODELS;
        if (!range_code_bit(coder, &model->larger[step - 1], abs(number) > magnitude))
            break;
        magnitude++;
    }
    return magnitude * (1 - 2 * negative);
}
