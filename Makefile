# Shortcuts over CMake, which first install the Debian or Ubuntu packages that are missing. docs/building.md has more.
BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
build_target = cmake --build $(BUILD) --parallel $(JOBS) --target

.PHONY: all configure test demo bench install package clean

all: configure
	$(build_target) earshot-products

configure:
	@scripts/install-packages packages.txt
	cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) --log-level=WARNING $(CMAKE_FLAGS)

test: configure
	@scripts/install-packages tests/packages.txt
	$(build_target) all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error --timeout 300

demo: configure
	$(build_target) demo

bench: configure
	@scripts/install-packages bindings/csharp/packages.txt
	$(build_target) bench

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))
	-$(if $(PREFIX)$(DESTDIR),,ldconfig)

package: all
	cpack --config $(BUILD)/CPackConfig.cmake

clean:
	rm -rf $(BUILD)
