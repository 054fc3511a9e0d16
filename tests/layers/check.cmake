# cmake -DROOT=FOLDER -P check.cmake: fails if an include points against the layers of
# docs/architecture.md, or reaches the operating system from outside the places meant for that.
cmake_minimum_required(VERSION 3.22)

# A folder may include itself and the folders on earlier lines.
set(layers
    "ashenfall base"
    "graph manifest legacy_importers render report"
    "rules"
    "workflow sample"
    "cli")

set(system_files "^cooker/(base/|ashenfall/core/system_)")
# Any other file is limited to standard C and the libraries. The game's library has only DEFLATE.
set(standard_headers
    assert errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool stddef stdint
    stdio stdlib string time)
set(ashenfall_headers ${standard_headers} ashenfall libdeflate zlib)
set(cooker_headers ${ashenfall_headers}
    archive archive_entry cjson/cJSON jpeglib lzo/lzo1x nettle/base16 nettle/sha2 png
    sanitizer/lsan_interface sqlite3 vulkan/vulkan_core xxhash)

set(rank 0)
foreach(layer IN LISTS layers)
    math(EXPR rank "${rank} + 1")
    separate_arguments(layer)
    foreach(folder IN LISTS layer)
        set(rank_${folder} ${rank})
    endforeach()
endforeach()

function(check_include file folder line)
    if(line MATCHES "<(.*)\\.h>")
        set(header ${CMAKE_MATCH_1})
        set(allowed ${cooker_headers})
        if(folder STREQUAL "ashenfall")
            set(allowed ${ashenfall_headers})
        endif()
        if(NOT header IN_LIST allowed AND NOT file MATCHES "${system_files}")
            message(SEND_ERROR "${file} must not include <${header}.h>")
        endif()
    elseif(line MATCHES "\"(\\.\\./|cooker/)*([a-z_]+)/")
        set(other ${CMAKE_MATCH_2})
        if(DEFINED rank_${other} AND NOT other STREQUAL folder
                AND NOT rank_${other} LESS rank_${folder})
            message(SEND_ERROR "${file} must not include ${other}/")
        endif()
    endif()
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT}
    ${ROOT}/cooker/*.[ch] ${ROOT}/legacy_importers/*.[ch] ${ROOT}/rules/*.[ch])
list(FILTER files EXCLUDE REGEX "/node_modules/")
if(NOT files)
    message(FATAL_ERROR "no sources in ${ROOT}")
endif()
foreach(file IN LISTS files)
    string(REGEX REPLACE "^(cooker/)?([^/]+)/.*" "\\2" folder ${file})
    if(NOT DEFINED rank_${folder})
        message(FATAL_ERROR "${file} is in no layer")
    endif()
    file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
    foreach(line IN LISTS lines)
        check_include(${file} ${folder} "${line}")
    endforeach()
endforeach()
