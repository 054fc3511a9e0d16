/* What vnums and property CRCs exist. Two steps read that from the sources, and leave it as their
 * results, where the step of each map looks it up. */
#pragma once

#include "rules/build.h"

enum reference_table {
    REFERENCE_MOBS,
    REFERENCE_GROUPS,
    REFERENCE_GROUP_GROUPS,
    REFERENCE_NPCS, /* there if mob_proto.txt gives any mob such a type */
    REFERENCE_PROPERTIES,
    REFERENCE_TEXTURES, /* has no entries: it is there if the sources hold any texture */
    REFERENCE_TABLES,
};

struct reference_entry {
    uint32_t key; /* a vnum or CRC */
    /* For a group: the first thing that it calls for, at any depth, and that does not exist. */
    bool broken;
    enum reference_table missing_from;
    uint32_t missing;
};

struct reference {
    bool present[REFERENCE_TABLES];
    struct bytes entries[REFERENCE_TABLES];
};

void plan_reference(struct build *build);
/* While planning: makes `step` wait for the reference data. */
void reference_await(struct step *step);
/* While preparing: makes the reference data of the server, or of the client, one of its options. */
void reference_depend(struct step *step, enum area side);

/* A side that the step does not depend on must not be looked at. */
struct reference reference_of(const struct step *step);
bool reference_find(const struct reference *reference, enum reference_table table, uint32_t key,
                    struct reference_entry *out);
