// The header from C++: prints how many objects a map has.
#include <ashenfall.h>

#include <cstdio>
#include <memory>

int main(int argc, char **argv)
{
    af_map *opened = nullptr;
    if (argc != 2 || af_map_open(argv[1], &opened) != AF_OK)
        return 1;
    const std::unique_ptr<af_map, decltype(&af_map_close)> map(opened, af_map_close);
    std::printf("%u objects\n", static_cast<unsigned>(af_map_object_count(map.get())));
}
