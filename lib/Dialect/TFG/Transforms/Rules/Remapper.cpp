#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"

namespace tfgopt {
#define GEN_PASS_DEF_REMAPPER
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static bool isOnCPU(Node node) {
  return node.getDevice().empty() ||
         node.getDevice().contains_insensitive("CPU");
}

/// In a graph that is not lifted the node stays too, so it may be fetched.
static bool hasOneUser(Node node) {
  return node && node->getResult(0).hasOneUse();
}

/// BiasAdd(Conv2D(x, w), b) -> _FusedConv2D(x, w, b), and likewise MatMul
static LogicalResult fuseBias(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0));
  bool isConvolution = inner.is(tfop::Conv2D);
  if (!isConvolution && !inner.is(tfop::MatMul))
    return failure();
  if (!hasOneUser(inner))
    return rewriter.notifyMatchFailure("the product has other users");
  if (dtypeOf(node->getResult(0)) != DType::Float || !isOnCPU(inner) ||
      !isOnCPU(node) || viewOf(node).getString("data_format") != "NHWC" ||
      (isConvolution && viewOf(inner).getString("data_format") != "NHWC"))
    return rewriter.notifyMatchFailure(
        "the fused kernels take only channels-last floats on the CPU");
  if (isConvolution && !isSame(rewriter.shapeOf(inner->getOperand(0))[-1],
                               rewriter.shapeOf(inner->getOperand(1))[-2]))
    return rewriter.notifyMatchFailure(
        "the convolution may have groups, which the fused one lacks");
  if (Dim count = rewriter.shapeOf(inner->getOperand(1)).getNumElements();
      !isKnown(count) || count == 0)
    return rewriter.notifyMatchFailure(
        "the fused kernels skip the bias of an empty sum");

  Builder &b = rewriter.getBuilder();
  tfop::Id fused = isConvolution ? tfop::_FusedConv2D : tfop::_FusedMatMul;
  SmallVector<NamedAttribute> attrs = {
      rewriter.named("num_args", b.getI64IntegerAttr(1)),
      rewriter.named("fused_ops", b.getStrArrayAttr({"BiasAdd"}))};
  if (isConvolution)
    attrs.push_back(
        rewriter.named("TArgs", b.getTypeArrayAttr(b.getF32Type())));
  for (NamedAttribute attr : inner->getRawDictionaryAttrs())
    if (getOpInfo(fused).findAttr(attr.getName()))
      attrs.push_back(attr);
  return rewriter.replace(rewriter.create(
      fused, {inner->getOperand(0), inner->getOperand(1), node->getOperand(1)},
      attrs));
}

/// Relu(_FusedConv2D(x, w, b)) -> _FusedConv2D(x, w, b) with the Relu in it
static LogicalResult fuseActivation(Node node, Rewriter &rewriter) {
  Builder &b = rewriter.getBuilder();
  Node inner = rewriter.matchProducer(node->getOperand(0));
  if ((!inner.is(tfop::_FusedConv2D) && !inner.is(tfop::_FusedMatMul)) ||
      inner.getAttr("fused_ops") != b.getStrArrayAttr({"BiasAdd"}) ||
      dtypeOf(node->getResult(0)) != DType::Float || !isOnCPU(inner) ||
      !isOnCPU(node))
    return failure();
  if (!hasOneUser(inner))
    return rewriter.notifyMatchFailure("the biased product has other users");
  SmallVector<NamedAttribute> changes = {rewriter.named(
      "fused_ops", b.getStrArrayAttr({"BiasAdd", node.getType()}))};
  for (StringRef name : {"num_args", "TArgs"})
    if (Attribute kept = inner->getAttr(name))
      changes.push_back(rewriter.named(name, kept));
  if (Attribute alpha = node.getAttr("alpha"))
    changes.push_back(rewriter.named("leakyrelu_alpha", alpha));
  return rewriter.replace(rewriter.recreate(inner, inner.getInputs(), changes));
}

namespace {
struct RemapperPass : tfgopt::impl::RemapperBase<RemapperPass> {
  using Base::Base;
  void runOnOperation() override {
    static constexpr Rule rules[] = {
        {step::FuseBias, on<tfop::BiasAdd>, fuseBias},
        {step::FuseActivation, on<trait::FusableActivation>, fuseActivation}};
    RewriteOptions options{.explain = explain};
    if (failed(
            parsePassOption(&getContext(), target.getValue(), options.target)))
      return signalPassFailure();
    RewriteSession session(options);
    applyRulesOnce(getOperation(), rules, session);
    session.reportMatchFailures(getOperation());
  }
};
} // namespace
