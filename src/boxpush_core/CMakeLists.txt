cmake_minimum_required(VERSION 3.20)
project(boxpush_core NONE)

find_package(ament_cmake REQUIRED)
include(cmake/boxpush_python_package.cmake)

boxpush_python_package()
# An install that copies would copy these links, and they would dangle.
foreach(name GateState Operator Verdict)
  file(REAL_PATH ${PROJECT_NAME}/bags/msg/${name}.msg definition)
  install(FILES "${definition}" DESTINATION "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}/bags/msg")
endforeach()
boxpush_script(boxpush bin boxpush_core.cli "")
install(FILES cmake/script.py.in DESTINATION share/${PROJECT_NAME}/cmake)

ament_package(CONFIG_EXTRAS cmake/boxpush_python_package.cmake)
