// Each family is also named in dialects/CMakeLists.txt.

include "registry/ops/Structure.td"
include "registry/ops/State.td"
include "registry/ops/Elementwise.td"
include "registry/ops/Arrays.td"
include "registry/ops/Lists.td"
include "registry/ops/Reductions.td"
include "registry/ops/NeuralNetworks.td"
include "registry/ops/Fused.td"
include "registry/ops/Gradients.td"
include "registry/ops/Images.td"
include "registry/ops/Numerics.td"
include "registry/ops/SparseAndStrings.td"
