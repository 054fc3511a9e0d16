/* Raises a hill, blocks its top for client and server alike, and lifts the objects that stood
 * there:
 *
 *     scripted_edit out/maps/iron_vale.ashenfallmap hill.ashenfallmap 25600 25600
 */
#include <ashenfall.h>

#include <stdio.h>
#include <stdlib.h>

static af_result lift_buried_objects(af_document *document, const af_brush *hill)
{
    af_object object;
    af_result result = AF_OK;
    for (uint32_t i = 0; result == AF_OK && af_document_object_at(document, i, &object) == AF_OK;
         i++) {
        float x = object.position.x, y = -object.position.y, height;
        float east = x - hill->x, south = y - hill->y;
        if (east * east + south * south > hill->radius * hill->radius ||
            af_ground_height(af_document_ground(document), x, y, &height) != AF_OK ||
            height <= object.position.z)
            continue;
        object.position.z = height;
        result = af_document_update_object(document, &object);
    }
    return result;
}

static af_result build_hill(af_document *document, float x, float y)
{
    af_brush hill = {.x = x, .y = y, .radius = 4000, .softness = 0.8F};
    af_brush top = {.x = x, .y = y, .radius = 800};
    af_document_begin_step(document);
    af_result result = af_document_raise(document, &hill, 1500);
    if (result == AF_OK)
        result = af_document_paint_attr(document, &top, AF_ATTR_BLOCKED, 0);
    if (result == AF_OK)
        result = lift_buried_objects(document, &hill);
    af_document_end_step(document);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: scripted_edit FROM.ashenfallmap TO.ashenfallmap X Y\n", stderr);
        return 2;
    }
    af_document *document;
    af_result result = af_document_open(argv[1], NULL, &document);
    if (result == AF_OK)
        result = build_hill(document, strtof(argv[3], NULL), strtof(argv[4], NULL));
    if (result == AF_OK)
        result = af_document_save(document, argv[2]);
    if (result == AF_OK)
        printf("saved %s\n", argv[2]);
    else
        fprintf(stderr, "%s: %s\n", argv[1], af_result_text(result));
    af_document_close(document);
    return result != AF_OK;
}
