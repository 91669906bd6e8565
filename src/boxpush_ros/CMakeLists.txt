cmake_minimum_required(VERSION 3.20)
project(boxpush_ros)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)

boxpush_python_package()

ament_package()
