# Finds MLIR and upb, and defines:
#   tfgopt_options       include paths and warnings for our C++
#   tfgopt_upb           the protobuf runtime
#   tfgopt_static_mlir   MLIR as archives, for binaries that need only libc

# MLIR's CMake package needs its shared libraries, so its files are named directly.
cmake_path(SET MLIR_PREFIX NORMALIZE ${MLIR_DIR}/../../..)
set(MLIR_INCLUDE_DIRS ${MLIR_PREFIX}/include)
file(STRINGS ${MLIR_PREFIX}/include/llvm/Config/llvm-config.h version REGEX "LLVM_VERSION_STRING")
if(NOT version MATCHES "\"22\\.")
  message(FATAL_ERROR "tfgopt needs MLIR 22, but ${MLIR_PREFIX} has: ${version}")
endif()
find_package(Threads REQUIRED)

foreach(tool mlir-tblgen llvm-tblgen)
  find_program(PATH_TO_${tool} ${tool} PATHS ${MLIR_PREFIX}/bin NO_DEFAULT_PATH REQUIRED)
endforeach()
foreach(tool protoc protoc-gen-upb protoc-gen-upb_minitable protoc-gen-upbdefs)
  find_program(PATH_TO_${tool} ${tool} REQUIRED)
endforeach()

find_path(EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)

find_path(UPB_INCLUDE_DIR upb/wire/decode.h REQUIRED)
find_library(UPB_LIBRARY libupb.a REQUIRED)
find_library(UTF8_RANGE_LIBRARY libutf8_range.a REQUIRED)
add_library(tfgopt_upb INTERFACE)
target_include_directories(tfgopt_upb SYSTEM INTERFACE ${UPB_INCLUDE_DIR})
target_link_libraries(tfgopt_upb INTERFACE ${UPB_LIBRARY} ${UTF8_RANGE_LIBRARY})

add_library(tfgopt_options INTERFACE)
target_include_directories(tfgopt_options INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(tfgopt_options SYSTEM INTERFACE
  ${MLIR_INCLUDE_DIRS} ${EIGEN_INCLUDE_DIR}
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_compile_options(tfgopt_options INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  $<$<BOOL:${TFGOPT_DEVELOPMENT}>:-Werror>)

# lld takes archives in any order, and links only the members that are used.
file(GLOB archives ${MLIR_PREFIX}/lib/libMLIR*.a)
list(FILTER archives EXCLUDE REGEX "Test|Tblgen|TableGen")
foreach(library BitstreamReader Demangle Remarks Support)
  list(APPEND archives ${MLIR_PREFIX}/lib/libLLVM${library}.a)
endforeach()
add_library(tfgopt_static_mlir INTERFACE)
target_link_libraries(tfgopt_static_mlir INTERFACE
  ${archives} Threads::Threads ${CMAKE_DL_LIBS} rt)
