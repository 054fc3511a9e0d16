cook_suite(verify ${all_modules})
target_sources(test_verify PRIVATE ../lint/tiny_world.c)
add_dependencies(test_verify cook)
