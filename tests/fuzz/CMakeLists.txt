# The fuzz targets, and the tests of the fuzz stage. docs/fuzzing.md describes both.

set(tests ${PROJECT_SOURCE_DIR}/tests)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# ---- Targets: libFuzzer programs with COOK_FUZZ (see run.sh), and otherwise replay programs ----

# The probe is compiled here again so that a fuzzing build needs only the parsers' own layers.
add_library(fuzz_support STATIC
    targets/target.c ${tests}/legacy_importers/formats/samples.c ${tests}/ashenfall/fixture.c
    ${PROJECT_SOURCE_DIR}/rules/fuzz/probe.c ${PROJECT_SOURCE_DIR}/rules/fuzz/probe_map.c)
target_link_libraries(fuzz_support PUBLIC cook_legacy_importers cook_manifest test_support)

add_executable(fuzz_seeds targets/seeds.c)
target_link_libraries(fuzz_seeds PRIVATE fuzz_support)
set(seeds ${PROJECT_BINARY_DIR}/fuzz-seeds)
add_test(NAME fuzz_seeds COMMAND fuzz_seeds ${seeds})
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)

foreach(target map world legacy pack)
    add_executable(fuzz_${target} targets/${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE fuzz_support)
    if(COOK_FUZZ)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
        continue()
    endif()
    target_sources(fuzz_${target} PRIVATE targets/replay.c)
    add_test(NAME fuzz_${target}
        COMMAND fuzz_${target} ${seeds}/${target} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${target})
    set_tests_properties(fuzz_${target} PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
endforeach()
