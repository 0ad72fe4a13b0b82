# The upb messages of our schemas.
set(protos enums graph objects container checkpoint views)
foreach(proto IN LISTS protos)
  list(APPEND proto_files ${CMAKE_CURRENT_SOURCE_DIR}/proto/${proto}.proto)
  foreach(kind upb upb_minitable upbdefs)
    list(APPEND proto_headers ${CMAKE_CURRENT_BINARY_DIR}/proto/${proto}.${kind}.h)
    list(APPEND proto_sources ${CMAKE_CURRENT_BINARY_DIR}/proto/${proto}.${kind}.c)
  endforeach()
endforeach()
foreach(kind upb upb_minitable upbdefs)
  list(APPEND protoc_flags --plugin=${PATH_TO_protoc-gen-${kind}}
                           --${kind}_out=${CMAKE_CURRENT_BINARY_DIR})
endforeach()
add_custom_command(
  OUTPUT ${proto_headers} ${proto_sources}
  COMMAND ${PATH_TO_protoc} -I${CMAKE_CURRENT_SOURCE_DIR}
          ${protoc_flags} ${proto_files}
  DEPENDS ${proto_files}
  COMMENT "Generating the upb messages")
add_library(tfgopt_proto STATIC ${proto_sources})
target_include_directories(tfgopt_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tfgopt_proto PUBLIC tfgopt_upb)
