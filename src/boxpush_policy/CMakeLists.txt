cmake_minimum_required(VERSION 3.20)
project(boxpush_policy CXX)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

boxpush_python_package()

pybind11_add_module(_frames NO_EXTRAS src/bindings.cpp src/frame.cpp)
target_compile_features(_frames PRIVATE cxx_std_17)
# Whatever the build type: unoptimised, a frame takes fifty times as long.
target_compile_options(_frames PRIVATE -O3 -Wall -Wextra)
install(TARGETS _frames DESTINATION "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")

ament_package()
