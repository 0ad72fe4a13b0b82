# A script that fails if a file in ROOT/DIRECTORY includes a header of ROOT from outside the list of
# directories VISIBLE.
file(GLOB files ${ROOT}/${DIRECTORY}/*.cpp ${ROOT}/${DIRECTORY}/*.h)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
    cmake_path(GET header PARENT_PATH parent)
    if((EXISTS ${ROOT}/${header} OR header MATCHES "^\\.\\./") AND NOT parent IN_LIST VISIBLE)
      message(SEND_ERROR "${file} includes ${header}, but lib/CMakeLists.txt does not let "
                         "${DIRECTORY} depend on ${parent}")
    endif()
  endforeach()
endforeach()
