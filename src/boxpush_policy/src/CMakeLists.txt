# Shared by the colcon build and the wheel.
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_frames NO_EXTRAS bindings.cpp frame.cpp)
target_compile_features(_frames PRIVATE cxx_std_17)
# Whatever the build type: unoptimised, a frame takes fifty times as long.
target_compile_options(_frames PRIVATE -O3 -Wall -Wextra)
install(TARGETS _frames DESTINATION "${PYTHON_INSTALL_DIR}/boxpush_policy")
