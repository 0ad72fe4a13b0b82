# The compiler for sanitizers and libFuzzer. Only `./dev sanitize` and `./dev fuzz` install it.
name: tfgopt-clang
channels:
  - conda-forge
dependencies:
  - clangxx=22.1.0
  - compiler-rt=22.1.0
