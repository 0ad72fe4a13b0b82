// The classes of the records in ops/.

#ifndef TFGOPT_OP_RECORD_TD
#define TFGOPT_OP_RECORD_TD

include "registry/OpTraits.td"

// `shapeFunction` is in lib/Evaluation/ShapeFunctions/ShapeFunctions.h and `kernel` in Kernels.h.
class TFOp<list<Trait> traits, string shapeFunction = "", string kernel = ""> {
  string Name = NAME;
  list<Trait> traitList = traits;
  code Id = "tfop::" # NAME;
  code Traits = "traitMask({" #
      !interleave(!foreach(t, traits, "trait::" # !cast<string>(t)), ", ") # "})";
  code ShapeFunction = !if(!empty(shapeFunction), "nullptr", "shape::" # shapeFunction);
  code Kernel = !if(!empty(kernel), "nullptr", "kernel::" # kernel);
}

class PureOp<string shapeFunction = "", string kernel = "", list<Trait> traits = []>
    : TFOp<[Pure] # traits, shapeFunction, kernel>;

#endif // TFGOPT_OP_RECORD_TD
