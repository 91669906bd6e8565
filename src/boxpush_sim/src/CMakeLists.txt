# Shared by the colcon build and the wheel.
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

pybind11_add_module(_native NO_EXTRAS module.cpp render.cpp traction.cpp)
target_compile_features(_native PRIVATE cxx_std_17)
target_compile_options(_native PRIVATE -O3 -fno-math-errno -fno-trapping-math -Wall -Wextra)
install(TARGETS _native DESTINATION "${PYTHON_INSTALL_DIR}/boxpush_sim")
