# SPDX-License-Identifier: BSD-3-Clause
# A user's project in C, which knows only the installed wattif.
cmake_minimum_required(VERSION 3.20)
project(user_in_c LANGUAGES C)

find_package(wattif 0.1 REQUIRED OPTIONAL_COMPONENTS starpu)
add_executable(user user.c)
target_link_libraries(user PRIVATE wattif::wattif)

if(TARGET wattif::starpu)
  add_executable(starpu_user starpu_user.c)
  target_link_libraries(starpu_user PRIVATE wattif::starpu)
endif()
