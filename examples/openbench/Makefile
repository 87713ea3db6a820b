# OpenBench runs `make -j EXE=name` in this folder, and expects the binary here.
# The `tunable` feature declares every tunable parameter as a UCI option, which SPSA needs.
# EVALFILE names a network to build in, in place of the usual one.

EXE ?= marchant
ROOT := ../..
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
# Not `abspath`, which would split a path at its spaces.
IS_ABSOLUTE := $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE))
export MARCHANT_EVALFILE := $(if $(EVALFILE),$(if $(IS_ABSOLUTE),,$(CURDIR)/)$(EVALFILE))

.PHONY: engine
engine:
	cargo build --release --locked --features tunable --manifest-path $(ROOT)/Cargo.toml --target-dir $(ROOT)/target
	cp $(ROOT)/target/release/marchant$(SUFFIX) "$(EXE)$(SUFFIX)"
