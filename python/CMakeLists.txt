# One extension holds MLIR, upstream's bindings and our own. It has two entry points:
#   _mlir   is behind tfgopt.ir.
#   _core   is behind models and the command line, and does not load the bindings' Python code.
find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
# Debian's Python.h includes a header from there, outside the compiler's sysroot.
add_compile_options(-idirafter /usr/include)

# Generated files go beside the sources in development, so that the checkout can be imported.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tfgopt)
if(TFGOPT_DEVELOPMENT)
  set(package ${CMAKE_CURRENT_SOURCE_DIR}/tfgopt)
endif()
install(DIRECTORY ${package}/ DESTINATION tfgopt)

include(${PROJECT_SOURCE_DIR}/cmake/UpstreamBindings.cmake)
tfgopt_prepare_upstream_bindings(${CMAKE_CURRENT_BINARY_DIR}/upstream ${package} upstream_sources)

nanobind_add_module(_mlir NB_DOMAIN tfgopt NB_SUPPRESS_WARNINGS NOSTRIP
  ${upstream_sources}
  extension/EditChecks.cpp
  extension/Handles.cpp
  extension/IR.cpp
  extension/Model.cpp
  extension/Passes.cpp
  extension/Rules.cpp)
set_source_files_properties(${upstream_sources} PROPERTIES COMPILE_OPTIONS -w)
# The prefix ends with a dot. The domain is a C++ namespace, which must not hide ours.
target_compile_definitions(_mlir PRIVATE
  MLIR_PYTHON_PACKAGE_PREFIX=tfgopt. MLIR_BINDINGS_PYTHON_DOMAIN=tfgopt_bindings)
target_include_directories(_mlir PRIVATE extension)
target_include_directories(_mlir SYSTEM BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/upstream/include)
target_link_libraries(_mlir PRIVATE tfgopt tfgopt_static_mlir)
# With only the entry points exported, TensorFlow's own MLIR cannot replace a symbol of ours.
target_link_options(_mlir PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/extension/exports.map)
if(TFGOPT_DEVELOPMENT)
  set_target_properties(_mlir PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}/_mlir_libs)
endif()
install(TARGETS _mlir DESTINATION tfgopt/_mlir_libs)

# Generates tfgopt/dialects/_<dialect>_ops_gen.py, with a class for each op in `source`.
function(tfgopt_python_dialect dialect source)
  set(path ${package}/dialects/_${dialect}_ops_gen.py)
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${dialect}.d)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${path} DEPFILE ${depfile}
    COMMAND ${PATH_TO_mlir-tblgen} -gen-python-op-bindings -bind-dialect=${dialect} ${includes}
            -I${PROJECT_SOURCE_DIR}/dialects ${PROJECT_SOURCE_DIR}/dialects/${source}
            -o ${path} -d ${depfile}
    COMMENT "Generating the Python classes of ${dialect}")
  add_custom_target(tfgopt_python_${dialect} ALL DEPENDS ${path})
endfunction()

tfgopt_python_dialect(tfg TFG/TFGPython.td)
tfgopt_python_dialect(tf TF/TFAllOps.td)

if(TFGOPT_DEVELOPMENT)
  # As pip would, so that the command starts as fast as when it is installed.
  file(GLOB_RECURSE modules tfgopt/*.py)
  list(FILTER modules EXCLUDE REGEX _ops_gen)
  # In a depfile, a module that is later removed does not stop the build.
  list(TRANSFORM modules REPLACE " " "\\\\ ")
  list(JOIN modules " " modules)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/compiled.d "compiled.stamp: ${modules}\n")
  add_custom_command(OUTPUT compiled.stamp DEPFILE compiled.d
    COMMAND ${Python_EXECUTABLE} -m compileall -q ${CMAKE_CURRENT_SOURCE_DIR}/tfgopt
    COMMAND ${CMAKE_COMMAND} -E touch compiled.stamp
    COMMENT "Compiling the Python package")
  add_custom_target(tfgopt_bytecode ALL DEPENDS compiled.stamp)

  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/tfgopt CONTENT [[
#!${Python_EXECUTABLE}
import sys
from tfgopt._cli import main
sys.exit(main())
]])
  file(CHMOD ${PROJECT_BINARY_DIR}/bin/tfgopt
    PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()
