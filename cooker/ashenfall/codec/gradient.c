/* The filter for heights. Each vertex is predicted as left + up - upleft, and the residuals are
 * packed in groups of 4 by 2, each with as many bits as its largest needs. On real terrain that is
 * smaller than DEFLATE over byte planes, and unpacks four values at a time in a 64-bit word. */
#include "codec.h"

enum {
    SIDE = AF_CHUNK_VERTICES,
    COLUMNS = AF_CHUNK_CELLS,
    ROWS = AF_CHUNK_CELLS + 2, /* the north edge, the west edge, and then the inner rows */
    LANES = 4,
    GROUPS = COLUMNS / LANES * ROWS / 2,
    MAX_WIDTH = 16,
    /* A group of 8 values of w bits takes w bytes. Whole words are moved, so add one. */
    PACKED_ROOM = GROUPS * MAX_WIDTH + sizeof(uint64_t)
};

typedef struct {
    uint16_t residuals[ROWS][COLUMNS];
    uint8_t widths[GROUPS];
    uint8_t packed[PACKED_ROOM];
} workspace;

static uint16_t zigzag(int difference)
{
    uint16_t value = (uint16_t)difference;
    return (uint16_t)(value << 1 ^ -(value >> 15));
}

static uint16_t unzigzag(uint16_t value)
{
    return (uint16_t)(value >> 1 ^ -(value & 1));
}

static void predict(const uint8_t *heights, workspace *work)
{
    uint16_t above[SIDE], row[SIDE];
    memcpy(row, heights, sizeof row);
    for (int x = 0; x < COLUMNS; x++)
        work->residuals[0][x] = zigzag(row[x + 1] - row[x]);
    for (size_t y = 1; y < SIDE; y++) {
        memcpy(above, row, sizeof row);
        memcpy(row, heights + y * sizeof row, sizeof row);
        work->residuals[1][y - 1] = zigzag(row[0] - above[0]);
        for (int x = 0; x < COLUMNS; x++)
            work->residuals[y + 1][x] = zigzag(row[x + 1] - row[x] - above[x + 1] + above[x]);
    }
}

static uint16_t *group_row(workspace *work, size_t group, size_t half)
{
    return &work->residuals[group / (COLUMNS / LANES) * 2 + half]
                           [group % (COLUMNS / LANES) * LANES];
}

static size_t pack(workspace *work)
{
    uint8_t *out = work->packed;
    for (size_t group = 0; group < GROUPS; group++) {
        const uint16_t *rows[2] = {group_row(work, group, 0), group_row(work, group, 1)};
        unsigned all_bits = 0, width = 0;
        for (int i = 0; i < LANES; i++)
            all_bits |= rows[0][i] | rows[1][i];
        while (all_bits >> width)
            width++;
        work->widths[group] = (uint8_t)width;

        uint32_t pending = 0;
        unsigned pending_bits = 0;
        for (int i = 0; i < 2 * LANES; i++) {
            pending |= (uint32_t)rows[i / LANES][i % LANES] << pending_bits;
            memcpy(out, &pending, sizeof pending);
            pending_bits += width;
            out += pending_bits / 8;
            pending >>= pending_bits & ~7u;
            pending_bits %= 8;
        }
    }
    return (size_t)(out - work->packed);
}

af_result afi_gradient_encode(af_encoder *encoder, afi_raster raster)
{
    workspace *work = afi_scratch(encoder, sizeof *work);
    if (!work)
        return AF_NO_MEMORY;
    predict(raster.bytes.data, work);
    size_t packed_size = pack(work);
    TRY(afi_vector_append(&encoder->blob, raster.bytes.data, sizeof(uint16_t)));
    TRY(afi_put_stream(encoder, (af_bytes){work->widths, GROUPS}));
    return afi_put_stream(encoder, (af_bytes){work->packed, packed_size});
}

/* Spreads four fields of `width` bits over four 16-bit lanes. */
static inline uint64_t spread(uint64_t fields, unsigned width)
{
    uint64_t pair_mask = ((uint64_t)1 << 2 * width) - 1;
    uint64_t field_mask = (((uint64_t)1 << width) - 1) * 0x100000001u;
    uint64_t pairs = (fields & pair_mask) | (fields >> 2 * width & pair_mask) << 32;
    return (pairs & field_mask) | (pairs >> width & field_mask) << 16;
}

static void unpack(workspace *work)
{
    const uint8_t *in = work->packed;
    const uint8_t *widths = work->widths;
    for (int y = 0; y < ROWS; y += 2) {
        for (int x = 0; x < COLUMNS; x += LANES) {
            unsigned width = *widths++;
            /* Both rows take the same shifts, so compilers spread them as one SIMD word. */
            const uint64_t fields[2] = {load_u64(in), load_u64(in + width / 2) >> width % 2 * 4};
            uint64_t lanes[2];
            for (int half = 0; half < 2; half++)
                lanes[half] = spread(fields[half], width);
            memcpy(&work->residuals[y][x], &lanes[0], sizeof lanes[0]);
            memcpy(&work->residuals[y + 1][x], &lanes[1], sizeof lanes[1]);
            in += width;
        }
    }
}

/* A row's slopes are the row above's plus its residuals, and its heights their running sum. */
static void integrate(const workspace *work, uint16_t corner, uint8_t *out)
{
    uint16_t slopes[COLUMNS] = {0}, row[SIDE] = {corner};
    for (size_t y = 0; y < SIDE; y++) {
        const uint16_t *residuals = work->residuals[y ? y + 1 : 0];
        for (int x = 0; x < COLUMNS; x++)
            slopes[x] = (uint16_t)(slopes[x] + unzigzag(residuals[x]));
        uint16_t height = row[0] =
            (uint16_t)(row[0] + (y ? unzigzag(work->residuals[1][y - 1]) : 0));
        for (int x = 0; x < COLUMNS; x += LANES) {
            /* Unrolled, because the loop would otherwise cost more than its sums. */
            row[x + 1] = height = (uint16_t)(height + slopes[x]);
            row[x + 2] = height = (uint16_t)(height + slopes[x + 1]);
            row[x + 3] = height = (uint16_t)(height + slopes[x + 2]);
            row[x + 4] = height = (uint16_t)(height + slopes[x + 3]);
        }
        memcpy(out + y * sizeof row, row, sizeof row);
    }
}

static af_result decode(af_bytes *in, workspace *work, uint8_t *out)
{
    uint16_t corner;
    memcpy(&corner, in->data, sizeof corner);
    *in = bytes_after(*in, sizeof corner);
    TRY(afi_take_stream(in, work->widths, GROUPS));
    uint32_t packed_size = 0;
    uint8_t widest = 0;
    for (int group = 0; group < GROUPS; group++) {
        packed_size += work->widths[group];
        widest = work->widths[group] > widest ? work->widths[group] : widest;
    }
    if (widest > MAX_WIDTH)
        return AF_CORRUPT;
    TRY(afi_take_stream(in, work->packed, packed_size));
    memset(work->packed + packed_size, 0, sizeof(uint64_t));
    unpack(work);
    integrate(work, corner, out);
    return AF_OK;
}

af_result afi_gradient_decode(af_bytes *in, afi_target out)
{
    if (out.size != sizeof(af_heights) || in->size < sizeof(uint16_t))
        return AF_CORRUPT;
    workspace *work = malloc(sizeof *work);
    af_result result = work ? decode(in, work, out.data) : AF_NO_MEMORY;
    free(work);
    return result;
}

af_height_range afi_height_range(const void *heights)
{
    /* All but the first are a whole number of SIMD words. */
    uint16_t values[COLUMNS], min, max;
    memcpy(&min, heights, sizeof min);
    max = min;
    for (size_t offset = sizeof min; offset < sizeof(af_heights); offset += sizeof values) {
        memcpy(values, (const uint8_t *)heights + offset, sizeof values);
        for (int i = 0; i < COLUMNS; i++) {
            min = values[i] < min ? values[i] : min;
            max = values[i] > max ? values[i] : max;
        }
    }
    return (af_height_range){min, max};
}
