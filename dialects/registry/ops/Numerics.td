// Quantization, linear algebra, signals, and random numbers from a given seed.

foreach op = ["Dequantize", "FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars",
              "FakeQuantWithMinMaxVarsPerChannel", "QuantizeAndDequantizeV2",
              "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4", "QuantizeV2"] in
  def op : PureOp<"unchanged">;

foreach op = ["QuantizeDownAndShrinkRange", "QuantizedAdd", "QuantizedAvgPool",
              "QuantizedBiasAdd", "QuantizedConcat", "QuantizedConv2D",
              "QuantizedMatMul", "QuantizedMaxPool", "QuantizedMul",
              "QuantizedRelu", "QuantizedRelu6", "QuantizedReshape",
              "RequantizationRange", "Requantize"] in
  def op : PureOp;

foreach op = ["Cholesky", "Cross", "LogMatrixDeterminant", "Lu",
              "MatrixDeterminant", "MatrixInverse", "MatrixSolve", "MatrixSolveLs",
              "MatrixTriangularSolve", "Qr", "SelfAdjointEigV2", "Svd"] in
  def op : PureOp;

foreach op = ["AudioSpectrogram", "DecodeWav", "FFT", "FFT2D", "FFT3D", "IFFT",
              "IFFT2D", "IFFT3D", "IRFFT", "IRFFT2D", "IRFFT3D", "Mfcc", "RFFT",
              "RFFT2D", "RFFT3D"] in
  def op : PureOp;

foreach op = ["StatelessRandomNormal", "StatelessRandomNormalV2",
              "StatelessRandomUniform", "StatelessRandomUniformInt",
              "StatelessRandomUniformIntV2", "StatelessRandomUniformV2",
              "StatelessTruncatedNormal", "StatelessTruncatedNormalV2"] in
  def op : PureOp<"getShapeFromOperand<0>">;

foreach op = ["StatelessMultinomial", "StatelessRandomGetKeyCounter"] in
  def op : PureOp;
