/* A map as full-width records and encoded blobs, before it is laid out. */
#pragma once

#include "map.h"

typedef struct {
    af_bytes blobs[AF_CHUNK_LAYERS];
    af_area area;
} afi_chunk;

typedef struct {
    af_spawn spawn;
    uint32_t set; /* an index into the builder's sets */
} afi_spawn;

struct af_builder {
    af_result status;  /* the first failure */
    afi_keeper keeper; /* owns every string and blob below */
    af_map_info info;
    afi_chunk *chunks;
    bool has_server_grid;
    af_size server_grid;
    af_bytes *server_blocks;
    afi_lookup set_names; /* by a name's CRC: whether some set may have that name */

    afi_vector settings; /* of af_setting */
    afi_vector textures; /* of af_texture */
    afi_vector objects;  /* of af_object */
    afi_vector ambience; /* of af_ambience */
    afi_vector town;     /* of af_town: none or one */
    afi_vector sets;     /* of af_spawn_set */
    afi_vector spawns;   /* of afi_spawn, set after set */
    afi_vector extras;   /* of afi_extra_section */
};

/* Whether an object can be filed in this builder's map. */
af_result afi_check_object(const af_builder *builder, const af_object *object);

/* The hashes that IDs are derived from. */
uint32_t afi_object_hash(const af_object *object);
uint32_t afi_spawn_hash(const char *set_name, const af_spawn *spawn);

/* These add their records to the draft. The first two also count them into `chunks`. */
af_result afi_write_objects(const af_builder *builder, afi_draft *draft, disk_chunk *chunks);
af_result afi_write_ambience(const af_builder *builder, afi_draft *draft, disk_chunk *chunks);
af_result afi_write_spawns(const af_builder *builder, afi_draft *draft);
