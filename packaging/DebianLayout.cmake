# Run by CPack on the staged files. Debian compresses man pages, and its zsh looks for a package's
# completion in a folder of its own.

if(CPACK_GENERATOR STREQUAL DEB)
    set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    execute_process(COMMAND gzip -9n ${share}/man/man1/cook.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
