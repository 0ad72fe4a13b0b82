#ifndef TFGOPT_DTENSOR_DIALECT_TD
#define TFGOPT_DTENSOR_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"

def DTensor_Dialect : Dialect {
  let name = "dtensor";
  let cppNamespace = "::tfgopt::dtensor";
  let summary = "The meshes and layouts of DTensor";
  let description = [{
    Each attribute holds DTensor's own text, unquoted. The dialect has no ops.
  }];
  let useDefaultAttributePrinterParser = 1;
}

class DTensor_Attr<string name, string keyword> : AttrDef<DTensor_Dialect, name> {
  let mnemonic = keyword;
  let parameters = (ins StringRefParameter<>:$text);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def DTensor_MeshAttr : DTensor_Attr<"Mesh", "mesh"> {
  let summary = "devices, arranged along named dimensions";
  let description = [{
    `#dtensor.mesh<name|x=2|0,1|0,1|/device:CPU:0,/device:CPU:1>`: the sizes,
    the global and local ids, and the local devices. A single device and
    `empty_mesh` are meshes too.
  }];
}

def DTensor_LayoutAttr : DTensor_Attr<"Layout", "layout"> {
  let summary = "how a tensor is split over a mesh";
  let description = [{
    `#dtensor.layout<sharding_specs:x,unsharded, mesh:...>` names, for each
    dimension of the tensor, the one of the mesh that it is split along.
  }];
  let extraClassDeclaration = [{
    /// For each dimension. Nothing for a layout that has no sharding specs.
    std::optional<::llvm::SmallVector<int64_t>> getShardCounts() const;
  }];
}

#endif // TFGOPT_DTENSOR_DIALECT_TD
