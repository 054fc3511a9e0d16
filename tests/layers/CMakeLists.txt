set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check})

# A tree of one file with one wrong include, which the check must name.
function(expect_refused name file include)
    set(root ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(WRITE ${root}/${file} "#include ${include}\n")
    add_test(NAME layers-${name} COMMAND ${CMAKE_COMMAND} -DROOT=${root} -P ${check})
    set_tests_properties(layers-${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "${file} must not include")
endfunction()

expect_refused(upward cooker/graph/fault.c "\"rules/build.h\"")
expect_refused(sideways cooker/sample/fault.c "\"workflow/diff.h\"")
expect_refused(system rules/fault.c "<unistd.h>")
expect_refused(library cooker/ashenfall/fault.c "<lzo/lzo1x.h>")
