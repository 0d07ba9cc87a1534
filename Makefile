# SPDX-License-Identifier: BSD-3-Clause
# Short names for common CMake runs. Each target first installs the packages that it lacks.

# Not from the environment, where conda keeps names of its own.
BUILD = build
PREFIX = /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
SANITIZED := $(BUILD)-sanitize
PACKAGED := $(BUILD)-package
COVERED := $(BUILD)-coverage
FUZZED := $(BUILD)-fuzz
SECONDS ?= 600
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,CMake options)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) && cmake --build $(1) -j $(JOBS)
# Many tests wait for a launcher, so more run than there are cores.
run_tests = cd $(1) && ctest --output-on-failure -j $$(($(JOBS) + 2))

.PHONY: all install package tarball shell demo test test-gpu sanitize fuzz bench validate lint \
        coverage format clean reference

all:
	@scripts/packages.sh build
	$(call build,$(BUILD))

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX:~/%=$(HOME)/%)"

# Debian's layout needs a tree of its own. Plain mpicc and mpirun may be either MPI's there.
package:
	@command -v dpkg-deb >/dev/null || { echo "A .deb needs dpkg; try 'make tarball'." >&2; exit 1; }
	@scripts/packages.sh build package
	$(call build,$(PACKAGED),-DCMAKE_INSTALL_PREFIX=/usr \
	  -DCMAKE_INSTALL_LIBDIR=lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
	  -DCMAKE_SKIP_INSTALL_RPATH=ON -DWATTIF_OPTIONAL=ON -DWATTIF_WITH_STARPU=AUTO \
	  -DWATTIF_WITH_NVCC=OFF -DWATTIF_WITH_OPENBLAS=OFF \
	  -DWATTIF_MPICC_openmpi=mpicc.openmpi -DWATTIF_MPICC_mpich=mpicc.mpich)
	@packaging/deb.sh $(PACKAGED) $(PACKAGED)
	@packaging/tarball.sh $(PACKAGED) $(PACKAGED)

tarball:
	@scripts/packages.sh build
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	@packaging/tarball.sh $(BUILD) $(PACKAGED)

shell:
	@packaging/shell.sh $(PACKAGED)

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

coverage:
	@scripts/packages.sh build test
	$(call build,$(COVERED),-DWATTIF_TESTS=ON -DWATTIF_COVERAGE=ON)
	find $(COVERED) -name '*.gcda' -delete
	$(call run_tests,$(COVERED))
	@scripts/coverage.sh $(COVERED)

# SECONDS for each harness, or for those that ONLY names; see tests/fuzz/README.md.
fuzz:
	@scripts/packages.sh build test fuzz
	CC=clang cmake -S . -B $(FUZZED) --log-level=WARNING -DWATTIF_TESTS=ON -DWATTIF_SANITIZE=ON \
	  -DCMAKE_BUILD_TYPE=Fuzz "-DCMAKE_C_FLAGS=-O1 -gline-tables-only -fsanitize=fuzzer-no-link" \
	  $(CMAKE_FLAGS)
	cmake --build $(FUZZED) -j $(JOBS) --target fuzzer
	@tests/fuzz/fuzz.py $(FUZZED) --seconds $(SECONDS) --jobs $(JOBS) $(ONLY)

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

reference:
	@scripts/packages.sh build
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS) --target wattif-pages
	cp $(BUILD)/share/reference.md docs/reference.md

clean:
	rm -rf $(BUILD) $(SANITIZED) $(PACKAGED) $(FUZZED) $(COVERED)
