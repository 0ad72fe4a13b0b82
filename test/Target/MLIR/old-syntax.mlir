// RUN: tfg-opt %s -tf-decode-constant | FileCheck %s
// RUN: tfg-opt %s -tf-to-tfg -o %t.pbtxt && FileCheck %s -check-prefix=GRAPH < %t.pbtxt

// CHECK: func.func @main(%arg0: tensor<!tf_type.string>)
// CHECK-NEXT: "tf.Const"() <{value = dense<[7, 8]> : tensor<2xi32>}>
// CHECK-NEXT: {_shape = #tf_type.shape<2>, _text = "!tf.string \22 opaque<\22tf\22, func @f"}
// GRAPH: int_val: 8
func @main(%s: tensor<!tf.string>) -> tensor<2xi32> {
  %0 = "tf.Const"() {dtype = "tfdtype$DT_INT32", value = opaque<"tf", "0x746674656E736F722464747970653A2044545F494E5433320A74656E736F725F7368617065207B0A202064696D207B0A2020202073697A653A20320A20207D0A7D0A696E745F76616C3A20370A696E745F76616C3A20380A"> : tensor<2xi32>} : () -> tensor<2xi32>
  "tf.NoOp"() {_shape = #tf.shape<2>, _text = "!tf.string \" opaque<\"tf\", func @f"} : () -> ()
  return %0 : tensor<2xi32>
}
