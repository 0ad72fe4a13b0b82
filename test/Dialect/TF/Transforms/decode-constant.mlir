// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tf-decode-constant | FileCheck %s

// CHECK-LABEL: func @values
func.func @values() {
  // dtype: DT_INT16 tensor_shape { dim { size: 2 } } tensor_content: "\001\000\377\377"
  // CHECK-NEXT: <{value = dense<[1, -1]>
  %0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5431362074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030315C3030305C3337375C33373722"> : tensor<2xi16>} : () -> tensor<2xi16>
  // dtype: DT_FLOAT tensor_shape { dim { size: 4 } } float_val: 1 float_val: 2
  // CHECK-NEXT: <{value = dense<[1.000000e+00, 2.000000e+00, 2.000000e+00, 2.000000e+00]>
  %1 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F464C4F41542074656E736F725F7368617065207B2064696D207B2073697A653A2034207D207D20666C6F61745F76616C3A203120666C6F61745F76616C3A2032"> : tensor<4xf32>} : () -> tensor<4xf32>
  // dtype: DT_INT64 tensor_shape { dim { size: 2 } }
  // CHECK-NEXT: <{value = dense<0>
  %2 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5436342074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D"> : tensor<2xi64>} : () -> tensor<2xi64>
  // dtype: DT_BOOL tensor_shape { dim { size: 2 } } bool_val: [true, false, true]
  // CHECK-NEXT: <{value = dense<[true, false]>
  %3 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F424F4F4C2074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D20626F6F6C5F76616C3A205B747275652C2066616C73652C20747275655D"> : tensor<2xi1>} : () -> tensor<2xi1>
  // dtype: DT_UINT8 tensor_shape { dim { size: 1000000 } dim { size: 1000000 } } int_val: 200
  // CHECK-NEXT: <{value = dense<200>
  %4 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F55494E54382074656E736F725F7368617065207B2064696D207B2073697A653A2031303030303030207D2064696D207B2073697A653A2031303030303030207D207D20696E745F76616C3A20323030"> : tensor<1000000x1000000xui8>} : () -> tensor<1000000x1000000xui8>
  // dtype: DT_STRING tensor_shape { dim { size: 3 } } string_val: "a" string_val: "bc"
  // CHECK-NEXT: <{value = dense<["a", "bc", "bc"]>
  %5 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F535452494E472074656E736F725F7368617065207B2064696D207B2073697A653A2033207D207D20737472696E675F76616C3A2022612220737472696E675F76616C3A2022626322"> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  // dtype: DT_STRING tensor_shape { dim { size: 2 } } tensor_content: "\000\002hi"
  // CHECK-NEXT: <{value = dense<["", "hi"]>
  %6 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F535452494E472074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030305C303032686922"> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  // dtype: DT_QINT8 tensor_shape { dim { size: 2 } } tensor_content: "\001\376"
  // CHECK-NEXT: <{value = #tf_type<tensor_proto
  %7 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F51494E54382074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030315C33373622"> : tensor<2x!tf_type.qint8>} : () -> tensor<2x!tf_type.qint8>
  // dtype: DT_VARIANT tensor_shape {  }
  // CHECK-NEXT: <{value = #tf_type<tensor_proto
  %8 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F56415249414E542074656E736F725F7368617065207B20207D"> : tensor<!tf_type.variant>} : () -> tensor<!tf_type.variant>
  // CHECK-NEXT: "tf.MyCustomOp"() {value = #tf_type<tensor_proto
  "tf.MyCustomOp"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5431362074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030315C3030305C3337375C33373722"> : tensor<2xi16>} : () -> ()
  return
}

// -----

// CHECK-LABEL: tfg.graph
// CHECK-NEXT: Const name("proto") {dtype = i16, value = dense<[1, -1]> : tensor<2xi16>}
// CHECK-NEXT: Const name("blob") {dtype = i16, value = dense<[2, 3]> : tensor<2xi16>}
// CHECK-NOT: dialect_resources
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %a:2 = Const name("proto") {dtype = i16, value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5431362074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030315C3030305C3337375C33373722"> : tensor<2xi16>} : () -> (tensor<*xi16>)
  %b:2 = Const name("blob") {dtype = i16, value = dense_resource<w> : tensor<2xi16>} : () -> (tensor<*xi16>)
}
{-# dialect_resources: { builtin: { w: "0x0100000002000300" } } #-}

// -----

// dtype: DT_INT32 tensor_shape { dim { size: 3 } }
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{its payload is a tensor<3xi32>, but its type is tensor<2xi32>}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5433322074656E736F725F7368617065207B2064696D207B2073697A653A2033207D207D"> : tensor<2xi32>} : () -> tensor<2xi32>

// -----

// dtype: DT_INT32 tensor_shape { dim { size: 2 } }
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{its payload is a tensor<2xi32>, but its type is tensor<2xf32>}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E5433322074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D"> : tensor<2xf32>} : () -> tensor<2xf32>

// -----

// dtype: DT_QINT16 tensor_shape { dim { size: 2 } } tensor_content: "abc"
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{its tensor_content has 3 bytes, but tensor<2x!tf_type.qint16> needs 4}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F51494E5431362074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A202261626322"> : tensor<2x!tf_type.qint16>} : () -> tensor<2x!tf_type.qint16>

// -----

// dtype: DT_STRING tensor_shape { dim { size: 2 } } tensor_content: "\001\011ab"
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{its tensor_content is not 2 strings}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F535452494E472074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C3030315C303131616222"> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>

// -----

// dtype: DT_COMPLEX64 tensor_shape {  } scomplex_val: 1
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{it has a real part with no imaginary one}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F434F4D504C455836342074656E736F725F7368617065207B20207D2073636F6D706C65785F76616C3A2031"> : tensor<complex<f32>>} : () -> tensor<complex<f32>>

// -----

// dtype: DT_INT8 tensor_shape { dim { size: 1000000 } dim { size: 1000000 } } int_val: [1, 2]
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{would take over 1 GiB}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54382074656E736F725F7368617065207B2064696D207B2073697A653A2031303030303030207D2064696D207B2073697A653A2031303030303030207D207D20696E745F76616C3A205B312C20325D"> : tensor<1000000x1000000xi8>} : () -> tensor<1000000x1000000xi8>

// -----

// The repeats of all constants count together. Each has int_val: [1, 2].
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54382074656E736F725F7368617065207B2064696D207B2073697A653A2031303030207D207D20696E745F76616C3A205B312C20325D"> : tensor<1000xi8>} : () -> tensor<1000xi8>
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{would take over 1 GiB, with the constants before it}}
%1 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54382074656E736F725F7368617065207B2064696D207B2073697A653A2031303733373431383234207D207D20696E745F76616C3A205B312C20325D"> : tensor<1073741824xi8>} : () -> tensor<1073741824xi8>

// -----

// colour: RED
// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{its payload is not a TensorProto}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F7224636F6C6F75723A20524544"> : tensor<i32>} : () -> tensor<i32>

// -----

// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{does not start with 'tftensor$'}}
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x00"> : tensor<i32>} : () -> tensor<i32>

// -----

// expected-error @+2 {{'tf.Const' op has undecodable opaque value}}
// expected-note @+1 {{was it elided}}
%0 = "tf.Const"() {value = dense_resource<__elided__> : tensor<i32>} : () -> tensor<i32>
