#include "Conversion/TFPasses.h"

#include "Dialect/TFType/Tensors.h"
#include "Evaluation/Tensor.h"

namespace tfgopt {
#define GEN_PASS_DEF_SPARSETENSORTODENSETENSOR
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static bool isMarkedSparse(func::FuncOp function, unsigned i) {
  auto flag = function.getArgAttrOfType<BoolAttr>(i, "tf._sparse");
  return flag && flag.getValue();
}

/// Appends the block arguments for the components of `sparse`, and makes its
/// users take their dense form.
static LogicalResult addComponents(func::FuncOp main, BlockArgument sparse) {
  auto type = dyn_cast<RankedTensorType>(sparse.getType());
  DType dtype = tf_type::getDType(sparse.getType());
  if (!type || !(isReal(dtype) || isComplex(dtype) || dtype == DType::Bool))
    return main.emitOpError("sparse argument #")
           << sparse.getArgNumber()
           << " must be a ranked tensor of numbers, not " << sparse.getType();

  auto builder = OpBuilder::atBlockBegin(&main.front());
  Location loc = sparse.getLoc();
  SmallVector<Value> operands;
  auto add = [&](ArrayRef<int64_t> shape, Type element) {
    operands.push_back(
        main.front().addArgument(RankedTensorType::get(shape, element), loc));
  };
  add({ShapedType::kDynamic, type.getRank()}, builder.getI64Type());
  add({type.getRank()}, builder.getI64Type());
  add({ShapedType::kDynamic}, type.getElementType());
  operands.push_back(tf::ConstOp::create(
      builder, loc,
      tf_type::getDenseTensor(type.clone(ArrayRef<int64_t>()),
                              std::string(tf_type::getByteSize(dtype), '\0'))));
  sparse.replaceAllUsesWith(
      builder
          .create(loc, builder.getStringAttr("tf.SparseToDense"), operands,
                  type)
          ->getResult(0));
  return success();
}

static LogicalResult renameInputs(func::FuncOp main,
                                  const llvm::BitVector &isSparse) {
  auto entry = main->getAttrOfType<DictionaryAttr>(tf::attr::kEntryFunction);
  if (!entry)
    return success();
  auto inputs = entry.getAs<StringAttr>("inputs");
  if (!inputs)
    return main.emitError("Missing attribute inputs in main FuncOp.");
  SmallVector<StringRef> originalNames;
  inputs.getValue().split(originalNames, ',', /*MaxSplit=*/-1, !inputs.empty());
  SmallVector<std::string> names;
  for (auto [i, name] : llvm::enumerate(originalNames))
    if (i >= isSparse.size() || !isSparse[i])
      names.push_back(name.str());
  for (unsigned i : isSparse.set_bits())
    for (StringRef part : {"indices", "dense_shapes", "values"})
      names.push_back(("op_input_sparse_" + part + "_" + Twine(i)).str());
  NamedAttrList fields(entry);
  fields.set("inputs",
             StringAttr::get(main.getContext(), llvm::join(names, ",")));
  main->setAttr(tf::attr::kEntryFunction,
                fields.getDictionary(main.getContext()));
  return success();
}

static LogicalResult splitSparseArguments(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>("main");
  if (!main || main.isExternal())
    return emitError(module.getLoc(), "could not find `main` function");
  llvm::BitVector isSparse;
  for (unsigned i = 0; i < main.getNumArguments(); ++i)
    isSparse.push_back(isMarkedSparse(main, i));
  if (isSparse.none())
    return success();
  if (auto uses = SymbolTable::getSymbolUses(main, module);
      uses && !uses->empty())
    return uses->begin()->getUser()->emitOpError(
        "calls `main`, whose sparse arguments would change");

  for (unsigned i : isSparse.set_bits())
    if (failed(addComponents(main, main.getArgument(i))))
      return failure();
  if (failed(renameInputs(main, isSparse)))
    return failure();
  // The signature changes once: each change takes time for all arguments.
  SmallVector<DictionaryAttr> argAttrs;
  main.getAllArgAttrs(argAttrs);
  argAttrs.resize(main.front().getNumArguments(), DictionaryAttr());
  main.setFunctionType(main.getFunctionType().clone(
      main.front().getArgumentTypes(), main.getResultTypes()));
  main.setAllArgAttrs(argAttrs);
  isSparse.resize(argAttrs.size());
  (void)main.eraseArguments(isSparse);
  return success();
}

namespace {
struct SparseTensorToDenseTensorPass
    : tfgopt::impl::SparseTensorToDenseTensorBase<
          SparseTensorToDenseTensorPass> {
  void runOnOperation() override {
    if (failed(splitSparseArguments(getOperation())))
      signalPassFailure();
  }
};
} // namespace
