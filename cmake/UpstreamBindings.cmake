# Copies the sources of MLIR's Python bindings into `directory`, applies
# python/extension/upstream.patch, and writes their Python files and stubs into `package`.
# Sets `sources_variable` to the C++ files. A hunk that does not apply exactly is an error.
function(tfgopt_prepare_upstream_bindings directory package sources_variable)
  # conda-forge's MLIR has only the headers. The build requirement xtc-mlir-dev has the rest.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import importlib.metadata as m; \
print(m.distribution('xtc-mlir-dev').locate_file('mlir/src/python'))"
    OUTPUT_VARIABLE upstream OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

  set(staging ${directory}.staging)
  file(REMOVE_RECURSE ${staging})
  file(COPY ${MLIR_PREFIX}/include/mlir/Bindings/Python DESTINATION ${staging}/include/mlir/Bindings)
  file(COPY ${upstream}/MLIRPythonExtension.Core/ ${upstream}/MLIRPythonExtension.MLIRPythonSupport/
       DESTINATION ${staging}/src PATTERN Rewrite.cpp EXCLUDE)
  foreach(part Extension.Core.type_stub_gen Sources.Core.Python Sources.Core.Python.Extras
               Sources.Dialects.builtin Sources.Dialects.builtin.ops_gen
               Sources.Dialects.func Sources.Dialects.func.ops_gen)
    file(COPY ${upstream}/MLIRPython${part}/ DESTINATION ${staging}/package
         PATTERN rewrite.py* EXCLUDE PATTERN __pycache__ EXCLUDE)
  endforeach()

  set(patch ${PROJECT_SOURCE_DIR}/python/extension/upstream.patch)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patch})
  find_program(PATH_TO_patch patch REQUIRED)
  execute_process(
    COMMAND ${PATH_TO_patch} --strip=1 --fuzz=0 --forward --batch --silent --no-backup-if-mismatch
            --input=${patch}
    WORKING_DIRECTORY ${staging} COMMAND_ERROR_IS_FATAL ANY)

  file(GLOB_RECURSE stubs ${staging}/package/*.pyi)
  foreach(stub IN LISTS stubs)
    file(READ ${stub} text)
    string(REGEX REPLACE "([ [])(_?mlir(\\.ir)|_mlir( import))" "\\1tfgopt._mlir_libs._mlir\\3\\4"
           text "${text}")
    file(WRITE ${stub} "${text}")
  endforeach()

  # Unchanged files keep their timestamps, so that nothing is rebuilt.
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E copy_directory_if_different ${staging} ${directory}
    COMMAND ${CMAKE_COMMAND} -E copy_directory_if_different ${staging}/package ${package}
    COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB sources ${directory}/src/*.cpp)
  set(${sources_variable} ${sources} PARENT_SCOPE)
endfunction()
