// The sun, the sky and the air. Colours are linear.

const vec3 TO_SUN = normalize(vec3(-0.80, 0.22, 0.50)); // afternoon, in the west-south-west
const vec3 SUNLIGHT = vec3(1.95, 1.72, 1.36);
const vec3 SKYLIGHT = vec3(0.36, 0.46, 0.68);
const vec3 ZENITH = vec3(0.09, 0.27, 0.80);
const vec3 HORIZON = vec3(0.70, 0.90, 1.20);
const vec3 NADIR = vec3(0.035, 0.065, 0.12);

float lattice(vec2 point)
{
    uvec2 cell = uvec2(ivec2(point));
    uint mixed = cell.x * 0x9E3779B1u ^ cell.y * 0x85EBCA77u;
    return float((mixed ^ mixed >> 15) * 0x2C1B3C6Du >> 16) / 65535.0;
}

// Smooth, in [0, 1].
float value_noise(vec2 point)
{
    vec2 cell = floor(point);
    vec2 t = smoothstep(0.0, 1.0, point - cell);
    return mix(mix(lattice(cell), lattice(cell + vec2(1, 0)), t.x),
               mix(lattice(cell + vec2(0, 1)), lattice(cell + vec2(1, 1)), t.x), t.y);
}

vec3 haze_colour(vec3 direction)
{
    float glow = max(dot(direction, TO_SUN), 0.0);
    glow *= glow;
    return HORIZON + vec3(0.8, 0.45, 0.0) * glow * glow;
}

float cloud_cover(vec3 direction)
{
    vec2 point = direction.xy / (abs(direction.z) + 0.12) * 1.7 + 40.0;
    float density = 0.55 * value_noise(point) + 0.30 * value_noise(point * 2.7) +
                    0.15 * value_noise(point * 7.3);
    return smoothstep(0.50, 0.82, density) * smoothstep(0.0, 0.2, direction.z);
}

vec3 sky_colour(vec3 direction)
{
    vec3 colour = mix(direction.z > 0.0 ? ZENITH : NADIR, haze_colour(direction),
                      exp(-4.5 * abs(direction.z)));
    colour = mix(colour, vec3(1.7, 1.65, 1.6), 0.85 * cloud_cover(direction));
    return colour + SUNLIGHT * 4.0 * exp(2500.0 * (dot(direction, TO_SUN) - 1.0));
}

vec3 through_haze(vec3 colour, vec3 direction, float travelled)
{
    // Blue scatters first.
    vec3 clear = exp(-travelled / frame.haze_distance * vec3(0.75, 0.92, 1.25));
    return mix(haze_colour(direction), colour, clear);
}

// A soft shoulder for highlights, a gamma of 2, and a little contrast.
vec3 to_display(vec3 colour)
{
    vec3 encoded = sqrt(1.0 - exp(-1.15 * max(colour, 0.0)));
    return mix(encoded, smoothstep(0.0, 1.0, encoded), 0.35);
}
