# One library for each directory. Its files may include only those of the directories that it
# depends on, directly or not, and those must stand above it here.
include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
add_subdirectory(Target/Protobuf)

set(TFG Dialect/TFG)
set(Passes Dialect/TFG/Transforms)

tfgopt_add_library(Support)
tfgopt_add_library(Dialect/TFType Support)
tfgopt_add_library(OpRegistry Dialect/TFType)
tfgopt_add_library(Evaluation OpRegistry)
tfgopt_add_library(Evaluation/ShapeFunctions Evaluation)
tfgopt_add_library(Evaluation/Kernels Evaluation/ShapeFunctions)
tfgopt_add_library(Legalization/Common OpRegistry)

tfgopt_add_library(${TFG}/IR OpRegistry)
tfgopt_add_library(${TFG}/Analysis ${TFG}/IR Evaluation/Kernels)
tfgopt_add_library(${TFG}/Rewrite ${TFG}/Analysis Legalization/Common)
tfgopt_add_library(${TFG}/ControlFlow ${TFG}/Analysis)

tfgopt_add_library(Dialect/DTensor/IR Support)
tfgopt_add_library(Dialect/TFExecutor OpRegistry)
tfgopt_add_library(Dialect/TF/IR Dialect/DTensor/IR Dialect/TFExecutor Evaluation/Kernels)
tfgopt_add_library(Sparse Dialect/TF/IR ${TFG}/IR)

tfgopt_add_library(${Passes} ${TFG}/Rewrite)
tfgopt_add_library(${Passes}/Attributes ${Passes} ${TFG}/ControlFlow)
tfgopt_add_library(${Passes}/Cleanup ${Passes})
tfgopt_add_library(${Passes}/Rules ${Passes} Sparse)
tfgopt_add_library(${Passes}/Functions ${Passes}/Cleanup)
tfgopt_add_library(${Passes}/ControlFlow ${Passes}/Cleanup ${TFG}/ControlFlow)
tfgopt_add_library(${Passes}/Simplify ${Passes}/ControlFlow ${Passes}/Functions ${Passes}/Rules)
tfgopt_add_library(${Passes}/Interface ${Passes}/Simplify)
tfgopt_add_library(Pipelines ${Passes}/Attributes ${Passes}/Interface)

tfgopt_add_library(Target/Protobuf Support)
tfgopt_add_library(Target/GraphDef Target/Protobuf Evaluation ${TFG}/IR)
tfgopt_add_library(Target/MLIR Target/Protobuf Evaluation ${TFG}/IR)

tfgopt_add_library(Conversion Dialect/TF/IR ${TFG}/Analysis)
tfgopt_add_library(Conversion/TFGToTF Conversion ${Passes}/Interface)
tfgopt_add_library(Conversion/TFToTFG Conversion ${Passes}/Interface)
tfgopt_add_library(Dialect/TF/Transforms Conversion/TFToTFG Target/GraphDef)
tfgopt_add_library(Dialect/DTensor/Transforms Conversion Sparse)

tfgopt_add_library(Inspection ${TFG}/Analysis)
tfgopt_add_library(Driver Conversion/TFGToTF Dialect/DTensor/Transforms Dialect/TF/Transforms
                   Inspection Pipelines Target/MLIR)

target_sources(tfgopt_Dialect_TF_IR PRIVATE ${TFGOPT_FAMILY_SOURCES})
target_link_libraries(tfgopt_Target_Protobuf PUBLIC tfgopt_proto)
# The table of ops is one large constant expression.
set_source_files_properties(OpRegistry/OpInfo.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fconstexpr-steps=100000000>)
add_library(tfgopt ALIAS tfgopt_Driver)
