cmake_minimum_required(VERSION 3.20)
project(boxpush_sim)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)

boxpush_python_package()
add_subdirectory(src)
add_subdirectory(src/labs)

ament_package()
