cmake_minimum_required(VERSION 3.20)
project(boxpush_policy CXX)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)

boxpush_python_package()
add_subdirectory(src)

ament_environment_hooks(hooks/fastdds.dsv.in)

ament_package()
