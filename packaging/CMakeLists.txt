# What `cmake --install` installs besides libashenfall, and the packages that `cpack` makes of it.

install(TARGETS cook)
install(FILES ${PROJECT_SOURCE_DIR}/manifests/cook.schema.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/cook)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES example-workflow.yml DESTINATION ${CMAKE_INSTALL_DOCDIR})

# So that building the one target `cook` is enough to install everything.
if(TARGET ashenfall_shared)
    add_dependencies(cook ashenfall_shared)
endif()

# install_printed(NAME DESTINATION WORD...): installs what `cook WORD...` prints. It is asked while
# installing, so the file always describes the program that is installed with it.
function(install_printed name destination)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
    list(JOIN ARGN " " words)
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:cook>\" ${words}
        OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${file} DESTINATION ${destination})
    install(CODE "file(REMOVE \"${file}\")")
endfunction()

install_printed(cook.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_printed(cook ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
install_printed(_cook ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
install_printed(cook.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The cook maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "cook turns legacy client and server map data into deterministic cooked maps, a
world and packs, validates them, and publishes releases. The package also holds
libashenfall, with which a game reads those files.")
string(TOLOWER cook-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
    CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake)

# Debian has had an unrelated `cook` with a higher version, to which apt would "upgrade" ours.
set(CPACK_DEBIAN_PACKAGE_NAME ashenfall-cook)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS cook)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# libarchive and Vulkan are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libarchive13)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libdeflate-dev)
include(CPack)
