# The toolchain. tools/toolchain.py installs it once per user, keyed on this file.
name: tfgopt
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=16
  - lld=22
  # An old sysroot keeps the binaries free of recent glibc symbols.
  - sysroot_linux-64=2.28
  # The latest version with a libprotobuf-static, which has the libutf8_range.a that upb needs.
  - libprotobuf=6.33.5
  - libprotobuf-static=6.33.5
  - eigen
  - zlib
  - cmake
  - ninja
  - ccache
  - patch
# Installed without their dependencies: those are shared libraries, and only archives are linked.
standalone:
  - mlir=22.1.0
  # These must equal the version of mlir. The last two have llvm-tblgen.
  - llvmdev=22.1.0
  - llvm-tools=22.1.0
  - llvm-tools-22=22.1.0
