cook_suite(diff cook_workflow)
target_sources(test_diff PRIVATE ../ashenfall/fixture.c)
add_dependencies(test_diff cook)
