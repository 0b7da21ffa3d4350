# Shortcuts that set up what is missing and call CMake. docs/installing.md describes them.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
override MULTILABEL_DATA_DIR := $(abspath $(or $(MULTILABEL_DATA_DIR),data))
export MULTILABEL_DATA_DIR
MAKEFLAGS += --no-print-directory
# $(call build,PRESET,NEEDS,TARGET)
build = @cmake/setup.sh compiler cmake eigen $2 && cmake --preset $1 $(CMAKE_FLAGS) && cmake --build build/$1 -j $(JOBS) -t $3

.PHONY: all demo test bench reference data reproduce
all:
	$(call build,release,cli11 json archive gtest,multilabel_programs)
demo:
	$(call build,demo,,demo)
	@build/demo/bin/demo examples/data/songs.arff
test:
	$(call build,release,cli11 json archive gtest,all)
	@ctest --preset release -j $(JOBS)
bench:
	$(call build,bench,benchmark liblinear,all)
	@benchmarks/run.sh build/bench
reference:
	$(call build,reference,doxygen python,multilabel_reference)
data:
	@cmake/setup.sh compiler cmake curl && cmake/data/download.sh "$(MULTILABEL_DATA_DIR)"
reproduce: all data
	@benchmarks/reproduce.sh
