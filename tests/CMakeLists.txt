# Each folder is one Criterion program, test_FOLDER, unless it has a CMakeLists.txt of its own.

pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC cook_base PkgConfig::criterion)
target_compile_definitions(test_support PUBLIC
    _GNU_SOURCE
    COOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    COOK_PROGRAM="${PROJECT_BINARY_DIR}/cook"
    COOK_BUILD_DIR="${PROJECT_BINARY_DIR}")

# cook_suite(NAME [LIBRARY...]): test_NAME, from every C file in tests/NAME.
function(cook_suite name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.c)
    if(NOT sources)
        return()
    endif()
    add_executable(test_${name} ${sources})
    set_target_properties(test_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
    target_compile_options(test_${name} PRIVATE -O1)
    add_test(NAME ${name} COMMAND test_${name} --jobs 1)
endfunction()

# A suite named after one of the lower layers links that layer alone; the others get everything,
# and may run build/cook.
set(links_ashenfall ashenfall PkgConfig::zlib)
set(links_base cook_base)
set(links_graph cook_graph)
set(links_manifest cook_manifest)
set(links_legacy_importers cook_legacy_importers)
get_property(all_modules GLOBAL PROPERTY COOK_MODULES)

file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM entries support golden CMakeLists.txt .clang-tidy)
foreach(suite ${entries})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt)
        add_subdirectory(${suite})
    elseif(DEFINED links_${suite})
        cook_suite(${suite} ${links_${suite}})
    else()
        cook_suite(${suite} ${all_modules})
        if(TARGET test_${suite})
            add_dependencies(test_${suite} cook)
        endif()
    endif()
endforeach()
