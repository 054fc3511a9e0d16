# Static, so that one build of cook gives one report, and starts without loading another library.
find_library(JPEG_STATIC_LIBRARY libjpeg.a REQUIRED)
cook_module(report cook_base ashenfall ${JPEG_STATIC_LIBRARY})

# page/ becomes a table of byte arrays. It is made while configuring, so that linters find it.
file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(rows "")
foreach(path ${page_files})
    get_filename_component(name ${path} NAME)
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
    string(APPEND rows "{\"${name}\", {(const uint8_t[]){${bytes}}, ${size}}},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "${rows}")
target_include_directories(cook_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
