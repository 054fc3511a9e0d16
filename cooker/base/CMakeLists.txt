cook_module(base PkgConfig::xxhash PkgConfig::cjson PkgConfig::png Threads::Threads ${CMAKE_DL_LIBS} m)
target_include_directories(cook_base PUBLIC ${PROJECT_SOURCE_DIR}/cooker ${PROJECT_SOURCE_DIR})
target_compile_definitions(cook_base
    PUBLIC COOK_VERSION="${PROJECT_VERSION}"
    PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
