// All the ops of the tf dialect, for the Python classes and the reference.

include "TF/TFOps.td"
include "TF/TFRecordOps.td"

defset list<TFOp> records = {
  include "registry/ops/All.td"
}
defm TF : TF_OpsFor<records>;
