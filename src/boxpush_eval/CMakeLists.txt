cmake_minimum_required(VERSION 3.20)
project(boxpush_eval)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)

boxpush_python_package()
boxpush_tests(across_packages ../../tests)

ament_package()
