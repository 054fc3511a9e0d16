#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Page faults are a third of a short run. So freed memory is kept for reuse, and the start of the
 * heap is made of huge pages. */
void memory_tune(void)
{
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
    const size_t huge_page = 2 << 20;
    const size_t size = 8 * huge_page;
    mallopt(M_MMAP_THRESHOLD, (int)(2 * size));
    mallopt(M_TRIM_THRESHOLD, (int)(4 * size));
    mallopt(M_TOP_PAD, (int)huge_page); /* or a thread's heap grows by a system call a page */
    uint8_t *heap = must_malloc(size);
    size_t to_boundary = -(uintptr_t)heap % huge_page;
    madvise(heap + to_boundary, size - huge_page, MADV_HUGEPAGE);
    free(heap);
#endif
}

void out_of_memory(void)
{
    fputs("cook: out of memory; try fewer threads (-j 1)\n", stderr);
    _Exit(1);
}

static void *checked(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *must_malloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *must_calloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *must_realloc(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1));
}
