// Images and boxes.

foreach op = ["ResizeArea", "ResizeBicubic", "ResizeBilinear",
              "ResizeNearestNeighbor"] in
  def op : PureOp<"resize">;

def CropAndResize : PureOp<"cropAndResize">;

foreach op = ["NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3",
              "NonMaxSuppressionV4", "NonMaxSuppressionV5"] in
  def op : PureOp<"nonMaxSuppression">;

foreach op = ["AdjustContrastv2", "AdjustHue", "AdjustSaturation", "HSVToRGB",
              "RGBToHSV"] in
  def op : PureOp<"unchanged">;

foreach op = ["CombinedNonMaxSuppression", "DecodeAndCropJpeg", "DecodeBmp",
              "DecodeGif", "DecodeImage", "DecodeJpeg", "DecodePng", "Dilation2D",
              "DrawBoundingBoxes", "DrawBoundingBoxesV2", "EncodeJpeg", "EncodePng",
              "ExtractImagePatches", "ExtractJpegShape",
              "ImageProjectiveTransformV2", "ImageProjectiveTransformV3",
              "MaxPoolWithArgmax", "ScaleAndTranslate"] in
  def op : PureOp;
