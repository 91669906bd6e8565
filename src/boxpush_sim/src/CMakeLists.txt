# Shared by the colcon build and the wheel.
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

pybind11_add_module(_native NO_EXTRAS module.cpp photo.cpp render.cpp traction.cpp)
target_compile_features(_native PRIVATE cxx_std_17)
# No fused multiply-add, with which aarch64 would draw other pixels than x86-64.
target_compile_options(_native PRIVATE -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra)
install(TARGETS _native DESTINATION "${PYTHON_INSTALL_DIR}/boxpush_sim")
