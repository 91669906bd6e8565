# A module of its own, so that the test labs share no drawing code with the first simulator.
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

pybind11_add_module(_triangles NO_EXTRAS triangles.cpp)
target_compile_features(_triangles PRIVATE cxx_std_17)
# With fused multiply-add, two triangles would disagree about the edge that they share.
target_compile_options(_triangles PRIVATE -O3 -ffp-contract=off -fno-math-errno -Wall -Wextra)
install(TARGETS _triangles DESTINATION "${PYTHON_INSTALL_DIR}/boxpush_sim/labs")
