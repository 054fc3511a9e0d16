cook_suite(ashenfall ashenfall)
# The corpus tests run cook to get their maps.
add_dependencies(test_ashenfall cook)
