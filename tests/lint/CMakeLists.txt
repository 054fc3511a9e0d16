cook_suite(lint ${all_modules})
target_sources(test_lint PRIVATE ${PROJECT_SOURCE_DIR}/cooker/cli/findings_summary.c)
add_dependencies(test_lint cook)
