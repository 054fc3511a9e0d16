# The library with checks that need no test framework, so that they build for any target.
cmake_minimum_required(VERSION 3.22)
project(ashenfall_checks LANGUAGES C)

set(root ${PROJECT_SOURCE_DIR}/../../..)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-missing-field-initializers -Werror)
add_subdirectory(${root}/cooker/ashenfall ashenfall)

set(shared ${root}/tests/ashenfall)
add_executable(checks ${PROGRAM}.c
    ${shared}/fixture.c ${shared}/fixture_compare.c ${shared}/random_edits.c ${shared}/reference.c)
target_include_directories(checks PRIVATE ${shared})
if(WIN32)
    target_link_libraries(checks PRIVATE ashenfall::shared)
else()
    find_package(Threads REQUIRED)
    target_link_libraries(checks PRIVATE ashenfall::ashenfall Threads::Threads)
endif()
