// Makes an op of the tf dialect from a record in ops/ and its signature.

#ifndef TFGOPT_TF_RECORD_OPS_TD
#define TFGOPT_TF_RECORD_OPS_TD

include "TF/TFDialect.td"
include "registry/OpRecord.td"
include "registry/generated/OpRegistry.td"

class TF_ArgConstraint<ArgDef arg, Signature signature> {
  defvar allowed = !foldl(0, signature.attrs, mask, attr,
      !if(!eq(attr.name, arg.typeAttr), attr.allowedDTypes, mask));
  defvar tensor = TF_TensorOf<!if(!empty(arg.typeAttr), !shl(1, arg.dtype), allowed)>;
  TypeConstraint value = !if(!empty(arg.lengthAttr), tensor, Variadic<tensor>);
}

class TF_AttrConstraint<AttributeDef attr> {
  defvar kind = attr.kind;
  defvar text = attr.defaultText;
  defvar base = !cond(
      !eq(kind, "bool") : BoolAttr,
      !eq(kind, "int") : I64Attr,
      !eq(kind, "float") : F32Attr,
      !eq(kind, "string") : StrAttr,
      !eq(kind, "type") : TypeAttr,
      !eq(kind, "shape") : TFType_ShapeAttr,
      !eq(kind, "tensor") : ElementsAttr,
      !eq(kind, "func") : SymbolRefAttr,
      !eq(kind, "list(int)") : I64ArrayAttr,
      !eq(kind, "list(float)") : F32ArrayAttr,
      !eq(kind, "list(string)") : StrArrayAttr,
      true : ArrayAttr);
  // The default in C++, or empty if accessors do not give it.
  defvar default = !cond(
      !or(!eq(kind, "bool"), !eq(kind, "int"), !eq(kind, "string")) : text,
      !eq(kind, "float") : "::llvm::bit_cast<float>(" # !subst(" : f32", "u)", text),
      !eq(kind, "list(int)") : !subst("[", "{", !subst("]", "}", text)),
      true : "");
  Attr value = !cond(
      !empty(text) : base,
      !empty(default) : OptionalAttr<base>,
      true : DefaultValuedOptionalAttr<base, default>);
}

// How ODS can tell the lengths of the lists among `args`.
class TF_Lists<list<ArgDef> args, bit hasSegments, Trait sized, Trait same> {
  defvar lengths = !filter(name, !foreach(arg, args, arg.lengthAttr), !not(!empty(name)));
  defvar areSame = !empty(!filter(name, lengths, !ne(name, !head(lengths # [""]))));
  bit areKnown = !or(hasSegments, areSame);
  list<Trait> traits = !cond(hasSegments : [sized],
                             !gt(!size(lengths), 1) : [same],
                             true : []<Trait>);
}

class TF_Shape<Signature signature> {
  defvar flags = signature.flags;
  TF_Lists inputs = TF_Lists<signature.inputs,
      !not(!empty(!filter(flag, flags, !eq(flag, "OperandSegments")))),
      AttrSizedOperandSegments, SameVariadicOperandSize>;
  TF_Lists outputs = TF_Lists<signature.outputs,
      !not(!empty(!filter(flag, flags, !eq(flag, "ResultSegments")))),
      AttrSizedResultSegments, SameVariadicResultSize>;
  list<AttributeDef> properties = !filter(attr, signature.attrs, attr.isProperty);
}

class TF_RecordOp<TFOp record, Signature signature, TF_Shape shape = TF_Shape<signature>>
    : TF_Op<record.Name, shape.inputs.traits # shape.outputs.traits # [TF_MatchesSignature],
            !not(!empty(shape.properties))> {
  let summary = "TensorFlow's " # record.Name;
  defvar inputNames = !foreach(arg, signature.inputs, arg.name);
  let arguments = !con(
      !dag(ins, !foreach(arg, signature.inputs, TF_ArgConstraint<arg, signature>.value),
           inputNames),
      !dag(ins, !foreach(attr, shape.properties, TF_AttrConstraint<attr>.value),
           !foreach(attr, shape.properties, attr.name)));
  // An input may have the name of an output.
  let results = !dag(outs,
      !foreach(arg, signature.outputs, TF_ArgConstraint<arg, signature>.value),
      !foreach(arg, signature.outputs,
               arg.name # !if(!empty(!filter(name, inputNames, !eq(name, arg.name))), "", "_out")));
}

// These are in TFOps.td or TFExecutorOps.td.
class TF_IsSpecial<TFOp record> {
  defvar special = [Constant, Calls, ConditionalLike, WhileLike, SwitchLike, MergeLike,
                    EntersFrame,
                    ExitsFrame, AdvancesIteration, ControlsLoop, IgnoresDeadness];
  bit value = !ne(!size(!listremove(record.traitList, special)), !size(record.traitList));
}

// An op stays generic if only its attributes tell the lengths of its lists.
multiclass TF_OpsFor<list<TFOp> records> {
  foreach record = records in {
    defvar signature = !cast<Signature>("Sig_" # record.Name);
    defvar shape = TF_Shape<signature>;
    if !and(shape.inputs.areKnown, shape.outputs.areKnown,
            !not(TF_IsSpecial<record>.value)) then
      def _ # record.Name # Op : TF_RecordOp<record, signature>;
  }
}

#endif // TFGOPT_TF_RECORD_OPS_TD
