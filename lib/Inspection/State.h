// Graph queries for the readers and writers of SavedModels and checkpoints.

#ifndef TFGOPT_INSPECTION_STATE_H
#define TFGOPT_INSPECTION_STATE_H

#include "Support/Record.h"

namespace tfgopt {

struct StateQuery {
  /// If empty, the restore op of the saver that restores the most, if any.
  std::string restoreOp;
  /// A resource is `live` if these fetches need it, given these feeds.
  SmallVector<std::string> fetches, feeds;
};

/// A tensor that the saver reads. The fields are those of `CheckpointTensor`.
struct RestoredTensor {
  std::string key, slice;
  int dtype;
  TFGOPT_RECORD(key, slice, dtype)
};

/// A variable, table or other resource. `Resource` in variables.py describes
/// the fields.
struct Resource {
  std::string id, kind, node, op, writer;
  bool inGraph, aliased, anonymous, live, plain = true, isRef = false;
  std::vector<RestoredTensor> tensors;
  int dtype = 0;
  ShapeRecord shape;
  TFGOPT_RECORD(id, kind, node, op, writer, inGraph, aliased, anonymous, live,
                plain, isRef, tensors, dtype, shape)
};

/// `State` in variables.py describes the fields.
struct State {
  std::vector<Resource> resources;
  bool hasSaver = false, isComplete = true;
  std::vector<std::string> neededInputs, idleFetches, otherEffects;
  TFGOPT_RECORD(resources, hasSaver, isComplete, neededInputs, idleFetches,
                otherEffects)
};

/// Returns the graph's resources, with what restores and what may write each.
State describeState(ModuleOp module, const StateQuery &query);

struct OutputType {
  int dtype;
  ShapeRecord shape;
  TFGOPT_RECORD(dtype, shape)
};

/// Returns the output types of each of `names` that is a node of the graph.
/// Shapes are unknown unless `inferShapes`.
NamedValues<std::vector<OutputType>>
describeNodes(ModuleOp module, ArrayRef<std::string> names, bool inferShapes);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_STATE_H
