#include "sample/land.h"

#include "sample/noise.h"

#include <math.h>

#define LAKE_METRES (SEA_METRES + 0.25F)
#define TOWN_METRES (SEA_METRES + 5)
#define CRYPT_FLOOR_METRES 30.0F

/* Places in the landscape. */
enum {
    TOWN_X = SAMPLE_VALE_TOWN_X - SAMPLE_VALE_SIDE * CHUNK_METRES,
    TOWN_Y = SAMPLE_VALE_TOWN_Y,
    HARBOUR_X = 120,
    LAKE_X = -560,
    RIVER_Y = 470,
    WEIR_X = -40,
    SHORE_X = 235,
    ISLAND_X = 395,
    ISLAND_Y = 560,
    MIDDLE = CHUNK_METRES / 2,
    CRYPT_DOOR_Y = 214,
};

/* Added to a map's seed, so that each use of noise has its own. */
enum {
    NOISE_RIDGES,
    NOISE_RANGES,
    NOISE_KNOLLS,
    NOISE_BUMPS,
    NOISE_RIVER,
    NOISE_ROAD,
    NOISE_SHORE,
    NOISE_WOODS,
    NOISE_LUSH,
};

static float distance(float dx, float dy)
{
    return sqrtf(dx * dx + dy * dy);
}

/* The lesser of two distances, with the crease between them rounded over `width`. */
static float soft_lesser(float a, float b, float width)
{
    float overlap = greater(width - fabsf(a - b), 0) / width;
    return lesser(a, b) - overlap * overlap * width / 4;
}

/* Negative in the lake and the river. */
static float distance_from_bank(uint32_t seed, float x, float y, float ragged)
{
    struct slope bend = noise_with_slope(seed + NOISE_RIVER, x / 130, 0.4F);
    float steepness = bend.dx * 70 / 130;
    float offset = y - RIVER_Y - 70 * bend.value;
    float across = offset / mix(sqrtf(1 + steepness * steepness), 1, ramp(10, 70, fabsf(offset)));
    float river =
        distance(x - clamp(x, LAKE_X, SHORE_X + 60), across) - mix(6, 17, ramp(-300, 260, x));
    float lake = distance((x - LAKE_X) * 0.8F, y - RIVER_Y) - 66 + 34 * ragged;
    return soft_lesser(river + 3 * ragged, lake, 24);
}

/* One road joins the two towns, and another leaves the vale to the north. */
static float distance_from_road(uint32_t seed, float x, float y)
{
    float free_x = ramp(30, 120, lesser(fabsf(x - TOWN_X), fabsf(x - HARBOUR_X)));
    float east_y = TOWN_Y + 30 * free_x * noise(seed + NOISE_ROAD, x / 120, 0.4F);
    float east = distance(x - clamp(x, TOWN_X, HARBOUR_X + 40), y - east_y);
    float free_y = ramp(30, 140, TOWN_Y - y);
    float north_x = TOWN_X + 45 * free_y * noise(seed + NOISE_ROAD, 5.4F, y / 130);
    return lesser(east, distance(x - north_x, greater(y - TOWN_Y, 0)));
}

/* Negative at sea. */
static float distance_from_shore(float x, float y, float ragged, float town)
{
    float mainland = SHORE_X - x + 115 * ragged * ramp(40, 130, town);
    float island = 62 - distance(x - ISLAND_X, (y - ISLAND_Y) * 0.75F) + 45 * ragged;
    return greater(mainland, island);
}

static struct land outdoors_at(uint32_t seed, float x, float y)
{
    struct land land = {
        .water = x < WEIR_X ? LAKE_METRES : SEA_METRES,
        .road = distance_from_road(seed, x, y),
        .town = lesser(distance(x - TOWN_X, y - TOWN_Y), distance(x - HARBOUR_X, y - TOWN_Y)),
    };
    float ragged = noise_fractal(seed + NOISE_SHORE, x / 170, y / 170, 4);
    float bank = distance_from_bank(seed, x, y, ragged);
    float shore = distance_from_shore(x, y, ragged, land.town);
    float knolls = noise_fractal(seed + NOISE_KNOLLS, x / 90, y / 90, 2);
    float bumps = noise(seed + NOISE_BUMPS, x / 7, y / 7);

    float lowland = soft_lesser(soft_lesser(bank, land.town - 25, 60), land.road + 22, 60);
    float upland = ramp(-15, 225, lowland + 30 * knolls) * mix(0.42F, 1, ramp(20, 420, shore));
    float ranges = 0.85F + 0.5F * noise(seed + NOISE_RANGES, x / 700, y / 700);
    float ridges = noise_eroded(seed + NOISE_RIDGES, x / 260, y / 260);
    float rise = 4.5F + 3.5F * knolls + upland * ranges * (10 + 122 * ridges);
    rise += 0.22F * bumps * ramp(2, 9, land.road);
    rise = rise * ramp(-6, 75, shore) + 1.5F * ramp(-8, 20, shore) - 12 * ramp(8, -130, shore);
    rise = mix(lesser(rise, -0.4F - 6 * ramp(2, -40, bank)), rise, ramp(-7, 18, bank));
    land.height = mix(TOWN_METRES, SEA_METRES + rise, ramp(36, 64, land.town));

    land.woods = noise_fractal(seed + NOISE_WOODS, x / 110, y / 110, 2) + 0.06F * bumps - 0.1F -
                 ramp(26, 4, lesser(land.road, land.town - 45));
    land.lush = 0.5F * knolls - 0.6F * ragged + 0.1F * bumps + 0.45F - rise / 75;
    return land;
}

static const struct room {
    float x, y, half_width, half_height;
} crypt_rooms[] = {
    {MIDDLE, CRYPT_DOOR_Y, 30, 20},
    {48, 128, 22, 30},
    {208, 128, 22, 30},
    {128, 42, 38, 18},
    {48, 48, 14, 14},
    {208, 208, 14, 14},
    /* The corridors. */
    {128, 128, 6, 86},
    {128, 128, 80, 6},
    {48, 88, 5, 40},
    {208, 168, 5, 40},
    {88, 48, 40, 5},
    {168, 208, 40, 5},
};

static struct land crypt_at(uint32_t seed, float x, float y)
{
    float from_well = distance(x - MIDDLE, y - MIDDLE);
    float into_rock = from_well - 36;
    for (size_t i = 0; i < COUNT_OF(crypt_rooms); i++) {
        const struct room *room = &crypt_rooms[i];
        into_rock = lesser(into_rock, greater(fabsf(x - room->x) - room->half_width,
                                              fabsf(y - room->y) - room->half_height));
    }
    float crags = noise_eroded(seed + NOISE_RIDGES, x / 120, y / 120);
    float walls = 6 * ramp(0, 5, into_rock) + 16 * crags * ramp(1, 26, into_rock);
    return (struct land){
        .height = CRYPT_FLOOR_METRES + walls - 4 * ramp(11, 6, from_well),
        .water = CRYPT_FLOOR_METRES - 1,
        .road = into_rock,
        .town = distance(x - MIDDLE, y - CRYPT_DOOR_Y),
        .woods = -1,
        .lush = noise_fractal(seed + NOISE_LUSH, x / 30, y / 30, 3),
    };
}

struct land land_at(const struct sample_map *map, float x, float y)
{
    if (map->terrain == TERRAIN_CRYPT)
        return crypt_at(map->seed, x, y);
    return outdoors_at(map->seed, x + (float)map->origin.x, y + (float)map->origin.y);
}

af_point land_town(const struct sample_map *map)
{
    static const af_point towns[] = {
        [TERRAIN_VALE] = {TOWN_X, TOWN_Y},
        [TERRAIN_COAST] = {HARBOUR_X, TOWN_Y},
        [TERRAIN_CRYPT] = {MIDDLE, CRYPT_DOOR_Y},
        [TERRAIN_ARENA] = {MIDDLE, MIDDLE},
    };
    return (af_point){towns[map->terrain].x - map->origin.x, towns[map->terrain].y - map->origin.y};
}
