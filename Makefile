# SPDX-License-Identifier: BSD-3-Clause
# Short names for common CMake runs. Each target first installs the packages that it lacks.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
SANITIZED := $(BUILD)-sanitize
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,CMake options)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) && cmake --build $(1) -j $(JOBS)
# Many tests wait for a launcher, so one more runs than there are cores.
run_tests = cd $(1) && ctest --output-on-failure -j $$(($(JOBS) + 1))

.PHONY: all demo test test-gpu sanitize bench validate lint format clean

all:
	@scripts/packages.sh build
	$(call build,$(BUILD))

demo:
	@scripts/packages.sh build
	$(call build,$(BUILD))
	@examples/demo.sh $(BUILD)

test:
	@scripts/packages.sh build test
	$(call build,$(BUILD),-DWATTIF_TESTS=ON)
	$(call run_tests,$(BUILD))

# It builds and installs nothing, so that it runs on a copy of the build tree.
test-gpu:
	@bash tests/gpu/on_device.sh $(BUILD)

sanitize:
	@scripts/packages.sh build test
	$(call build,$(SANITIZED),-DWATTIF_TESTS=ON -DWATTIF_SANITIZE=ON)
	$(call run_tests,$(SANITIZED))

bench:
	@scripts/packages.sh build test bench
	$(call build,$(BUILD),-DWATTIF_TESTS=ON)
	@benchmarks/all.sh $(BUILD)

validate:
	@scripts/packages.sh build validate
	$(call build,$(BUILD))
	@benchmarks/validation/clocks.py $(BUILD); clocks=$$?; \
	  benchmarks/validation/validate.py $(BUILD) && exit $$clocks

lint:
	@scripts/packages.sh build test lint
	$(call build,$(BUILD),-DWATTIF_TESTS=ON)
	@scripts/lint.sh $(BUILD) $(JOBS)

format:
	@scripts/packages.sh lint
	git ls-files -z '*.c' '*.h' '*.cpp' | xargs -0 clang-format -i

clean:
	rm -rf $(BUILD) $(SANITIZED)
