/* checks GOLDEN_FOLDER [race]: reads one map and one ground from several threads, under
 * ThreadSanitizer. With `race` the ground is edited meanwhile, which it must report. */
#include "fixture.h"
#include "reference.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    THREADS = 4
};

struct shared {
    const af_map *alias;
    const af_ground *ground;
    struct reference *reference;
};

/* Returns NULL if every answer was right. */
static void *read_everything(void *argument)
{
    const struct shared *shared = argument;
    const af_map *owner = af_map_ground_owner(shared->alias);
    af_server_block *block = malloc(sizeof *block);
    af_tile_ring *mask = malloc(sizeof *mask);
    af_ground *own_ground;
    af_buffer copy;
    MUST(af_map_verify(owner, NULL));
    MUST(af_map_copy_without(owner, NULL, 0, &copy));
    MUST(af_ground_create(shared->alias, &own_ground));
    MUST(af_map_read_server_block(owner, (af_chunk_pos){1, 0}, block));
    MUST(af_ground_splat_mask(shared->ground, (af_chunk_pos){0, 0}, 1, mask));
    bool right = reference_check_queries(shared->reference, shared->ground, 20000) == 0 &&
                 reference_check_rays(shared->reference, shared->ground, 120).wrong == 0 &&
                 af_ground_sea(shared->ground).wet;
    af_ground_free(own_ground);
    af_buffer_free(&copy);
    free(mask);
    free(block);
    return right ? NULL : argument;
}

int main(int argc, char **argv)
{
    af_map *alias = NULL;
    af_document *document;
    MUST(argc >= 2 ? af_resolve_in_folder(argv[1], "twin", &alias) : AF_INVALID_ARGUMENT);
    MUST(af_map_resolve(alias, af_resolve_in_folder, argv[1]));
    af_bytes file = af_container_describe(af_map_container(af_map_ground_owner(alias))).bytes;
    MUST(af_document_open_memory(file.data, file.size, NULL, &document));
    struct shared shared = {alias, af_document_ground(document), reference_create(alias)};

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, read_everything, &shared) ? AF_NO_MEMORY : AF_OK);
    if (argc > 2)
        MUST(af_document_raise(document, &(af_brush){.radius = 20000}, 100));
    int status = 0;
    for (int i = 0; i < THREADS; i++) {
        void *wrong = NULL;
        status |= pthread_join(threads[i], &wrong) != 0 || wrong;
    }
    reference_free(shared.reference);
    af_document_close(document);
    af_map_close(alias);
    return status;
}
