# Runs `tool` on the TableGen file `source`, writing `output`.
function(tfgopt_tablegen tool source output)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${output})
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(
    OUTPUT ${path}
    COMMAND ${PATH_TO_${tool}} ${ARGN} ${includes} -I${CMAKE_CURRENT_SOURCE_DIR}
            ${source} --write-if-changed -o ${path} -d ${path}.d
    DEPENDS ${source}
    DEPFILE ${path}.d
    COMMENT "Generating ${output}")
  set(generated ${generated} ${path} PARENT_SCOPE)
endfunction()

# Generates the declarations and definitions of one kind of record.
macro(tfgopt_tablegen_pair source stem kind)
  tfgopt_tablegen(mlir-tblgen ${source} ${stem}.h.inc -gen-${kind}-decls ${ARGN})
  tfgopt_tablegen(mlir-tblgen ${source} ${stem}.cpp.inc -gen-${kind}-defs ${ARGN})
endmacro()

tfgopt_tablegen_pair(TFType/TFTypeDialect.td TFTypeDialect dialect)
tfgopt_tablegen_pair(TFType/TFTypeTypes.td TFTypeTypes typedef -typedefs-dialect=tf_type)
tfgopt_tablegen_pair(TFType/TFTypeAttributes.td TFTypeAttributes attrdef -attrdefs-dialect=tf_type)
tfgopt_tablegen_pair(TFType/TFTypeEnums.td TFTypeEnums enum)
tfgopt_tablegen_pair(TFG/TFGDialect.td TFGDialect dialect -dialect=tfg)
tfgopt_tablegen_pair(TFG/TFGDialect.td TFGAttributes attrdef -attrdefs-dialect=tfg)
tfgopt_tablegen_pair(TFG/TFGOps.td TFGOps op)
tfgopt_tablegen_pair(TFG/TFGFunctionalOps.td TFGFunctionalOps op)
tfgopt_tablegen_pair(TFG/TFGRegionOps.td TFGRegionOps op)
tfgopt_tablegen_pair(TF/TFDialect.td TFDialect dialect -dialect=tf)
tfgopt_tablegen_pair(TF/TFOps.td TFOps op)
tfgopt_tablegen_pair(TFExecutor/TFExecutorOps.td TFExecutorDialect dialect -dialect=tf_executor)
tfgopt_tablegen_pair(TFExecutor/TFExecutorOps.td TFExecutorTypes typedef -typedefs-dialect=tf_executor)
tfgopt_tablegen_pair(TFExecutor/TFExecutorOps.td TFExecutorOps op)
tfgopt_tablegen_pair(DTensor/DTensorDialect.td DTensorDialect dialect)
tfgopt_tablegen_pair(DTensor/DTensorDialect.td DTensorAttributes attrdef -attrdefs-dialect=dtensor)
tfgopt_tablegen(mlir-tblgen TF/TFPasses.td TFPasses.h.inc -gen-pass-decls -name TF)
tfgopt_tablegen(llvm-tblgen registry/generated/OpRegistry.td OpRegistry.inc -gen-searchable-tables)
tfgopt_tablegen(llvm-tblgen registry/OpSemantics.td OpSemantics.inc -gen-searchable-tables)
tfgopt_tablegen(mlir-tblgen TFG/Transforms/Passes.td Passes.h.inc -gen-pass-decls -name TFG)
tfgopt_tablegen(llvm-tblgen TFG/Transforms/StepTable.td StepTable.inc -gen-searchable-tables)

# The tf ops of each family of records are an object of their own, which keeps the
# compiler's memory low.
set(families Arrays Elementwise Fused Gradients Images Lists NeuralNetworks Numerics
             Reductions SparseAndStrings State Structure)
foreach(family IN LISTS families)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/TF${family}Ops)
  configure_file(TF/TFFamily.td.in ${stem}.td @ONLY)
  configure_file(../lib/Dialect/TF/IR/Family.cpp.in ${stem}.cpp @ONLY)
  tfgopt_tablegen_pair(${stem}.td TF${family}Ops op)
  list(APPEND family_sources ${stem}.cpp)
  string(APPEND family_list "TFGOPT_FAMILY(${family})\n")
endforeach()
file(CONFIGURE OUTPUT TFFamilies.inc CONTENT "${family_list}")
set(TFGOPT_FAMILY_SOURCES ${family_sources} PARENT_SCOPE)

add_custom_target(tfgopt_generated DEPENDS ${generated})
