# The C++ modules for `pip install`, with no ROS. In the root, colcon would take this for a package.
cmake_minimum_required(VERSION 3.20)
project(boxpush CXX)

set(PYTHON_INSTALL_DIR .)
add_subdirectory(../src/boxpush_policy/src boxpush_policy)
add_subdirectory(../src/boxpush_sim/src boxpush_sim)
add_subdirectory(../src/boxpush_sim/src/labs boxpush_sim_labs)
