# Adds the static library of the sources in lib/`directory`. The other arguments are the directories
# that it depends on. The build fails if it includes a header of any other.
function(tfgopt_add_library directory)
  string(MAKE_C_IDENTIFIER tfgopt_${directory} target)
  file(GLOB files CONFIGURE_DEPENDS ${directory}/*.cpp ${directory}/*.h)
  set(visible ${directory})
  set(dependencies tfgopt_options)
  foreach(dependency IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER tfgopt_${dependency} dependency)
    get_target_property(inherited ${dependency} VISIBLE_DIRECTORIES)
    list(APPEND visible ${inherited})
    list(APPEND dependencies ${dependency})
  endforeach()
  list(REMOVE_DUPLICATES visible)

  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.layers)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${files} ${CMAKE_CURRENT_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DDIRECTORY=${directory}
            "-DVISIBLE=${visible}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    COMMENT "Checking the includes of ${directory}")

  add_library(${target} STATIC ${files} ${stamp})
  set_target_properties(${target} PROPERTIES VISIBLE_DIRECTORIES "${visible}" LINKER_LANGUAGE CXX)
  add_dependencies(${target} tfgopt_generated)
  target_link_libraries(${target} PUBLIC ${dependencies})
  target_compile_options(${target} PRIVATE -fno-exceptions)
  if(directory STREQUAL Support)
    target_precompile_headers(${target} PRIVATE Support/MLIR.h)
  else()
    target_precompile_headers(${target} REUSE_FROM tfgopt_Support)
  endif()
endfunction()
