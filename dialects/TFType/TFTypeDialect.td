#ifndef TFGOPT_TFTYPE_DIALECT_TD
#define TFGOPT_TFTYPE_DIALECT_TD

include "mlir/IR/DialectBase.td"

def TFType_Dialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::tfgopt::tf_type";
  let summary = "TensorFlow's types and attributes";
  let description = [{
    The element types and attribute values of TensorFlow that MLIR has no
    builtin form for. The dialect has no ops.
  }];
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

    /// The attribute that `text` spells. The text must be valid and static.
    /// Each is parsed once.
    ::mlir::Attribute parseLiteral(::llvm::StringRef text);

    /// A fresh key for a resource blob. MLIR takes quadratic time to make a
    /// reused key unique.
    std::string takeBlobKey() { return "w" + std::to_string(numBlobs++); }

  private:
    void registerAttributes();

    std::atomic<size_t> numBlobs = 0;
    std::mutex literalsMutex;
    ::llvm::DenseMap<::llvm::StringRef, ::mlir::Attribute> literals;
  }];
}

#endif // TFGOPT_TFTYPE_DIALECT_TD
