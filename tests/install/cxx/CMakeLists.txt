# SPDX-License-Identifier: BSD-3-Clause
# A user's project in C++, which knows only the installed wattif.
cmake_minimum_required(VERSION 3.20)
project(user_in_cxx LANGUAGES CXX)

find_package(wattif 0.1 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE wattif::wattif)
