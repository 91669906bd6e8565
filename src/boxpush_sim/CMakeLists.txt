cmake_minimum_required(VERSION 3.20)
project(boxpush_sim)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

boxpush_python_package()

pybind11_add_module(_native NO_EXTRAS src/module.cpp src/render.cpp src/traction.cpp)
target_compile_features(_native PRIVATE cxx_std_17)
target_compile_options(_native PRIVATE -O3 -fno-math-errno -fno-trapping-math -Wall -Wextra)
install(TARGETS _native DESTINATION "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")

ament_package()
