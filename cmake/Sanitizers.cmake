# Instruments our code for AddressSanitizer, UndefinedBehaviorSanitizer and libFuzzer, and turns on
# the assertions in the headers of MLIR and the C++ library. Needs clang.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
endforeach()
# A null pointer faults anyway, and MLIR's archives have no type information for the other two.
add_compile_options(-fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link
                    -fno-sanitize=null,vptr,function -fno-sanitize-recover=all
                    -fno-omit-frame-pointer)
add_link_options(-fsanitize=address,undefined)

# Generated code that is slow to compile, and only calls code that is instrumented.
function(tfgopt_leave_uninstrumented)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY tfgopt_Dialect_TF_IR PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")
endfunction()
