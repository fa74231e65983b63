# Each target installs the Debian or Ubuntu packages that it needs and that are missing.

DATA ?= data
CLUSTER_DATA ?= cluster-data
PORT_OFFSET ?= 0
PREFIX ?= /usr/local

BUILD := build/release
INSTALL := scripts/install-packages

.PHONY: build install package run demo cluster test lint format bench soak clean help
.NOTPARALLEL:

build: ## Build build/release/kasatka
	@$(INSTALL) build
	@test -e $(BUILD)/build.ninja || cmake --preset release
	@cmake --build $(BUILD) --target kasatka

install: build ## Install the binary, its manual, shell completions and the C++ client under PREFIX (default: /usr/local)
	@$(INSTALL) install
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: build ## Build Debian packages of the server and of the C++ client in build/package
	@$(INSTALL) install package
	packaging/build-debs $(BUILD) build/package

run: build ## Serve the folder DATA (default: data) and, on a terminal, open the shell; PORT_OFFSET=N moves the ports
	@exec scripts/serve-with-shell $(BUILD)/kasatka "$(DATA)" build/serve.log "$(PORT_OFFSET)"

demo: build ## Serve tables that break the ten practices of schema design, print the advice and the UI's address
	@$(INSTALL) demo
	@exec examples/demo/run --port-offset "$(PORT_OFFSET)"

cluster: build ## Run ZooKeeper, HDFS, two masters and three region servers on the folder CLUSTER_DATA (default: cluster-data)
	@$(INSTALL) peer
	@exec scripts/cluster "$(CLUSTER_DATA)" --port-offset "$(PORT_OFFSET)"

test: ## Run the unit and end-to-end tests, those with HBase's Java client, HBase's own, a cluster's, a little chaos, and a comparison with HBase
	@$(INSTALL) build unit e2e peer chaos
	cmake --preset release -DKASATKA_TESTS=ON
	cmake --build $(BUILD)
	$(BUILD)/tests/unit/kasatka_tests --gtest_brief=1
	$(BUILD)/tests/simulation/kasatka_simulation --gtest_brief=1
	$(BUILD)/tests/fuzz/kasatka_fuzz_replay --gtest_brief=1
	tests/hdfs/run --gtest_brief=1
	/usr/bin/python3 -m pytest
	tests/client/run --gtest_brief=1
	tests/java/run
	tests/hbase/run
	tests/cluster/run
	tests/hbase/run --cluster client.TestAdmin2 client.TestAdmin3 client.TestAsyncTable client.TestFromClientSide5 \
	  client.TestSplitOrMergeAtTableLevel regionserver.TestScannerWithBulkload
	tests/chaos/run
	tests/differential/run

lint: ## Check the format, the lint and the structure of every source
	@$(INSTALL) build unit format lint
	cmake --preset release -DKASATKA_TESTS=ON
	scripts/lint

format: ## Reformat the sources
	@$(INSTALL) format
	scripts/lint --format

bench: ## Measure Kasatka beside HBase; ONLY=NAME picks one benchmark
	@$(INSTALL) build peer e2e bench
	@$(MAKE) --no-print-directory build
	ONLY="$(ONLY)" bench/run

soak: ## Run the long tests, each for up to 20 minutes; ONLY=NAME picks one (differential, shell, access, gateway-access, wide-row, cluster, simulation, migration, replication, programs, package, chaos, fuzz, sanitizers)
	@$(INSTALL) build unit e2e peer chaos fuzz
	cmake --preset release -DKASATKA_TESTS=ON
	cmake --build $(BUILD) --target kasatka kasatka_simulation
	ONLY="$(ONLY)" bench/soak

clean: ## Delete what was built, but no data
	rm -rf build

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-7s %s\n", $$1, $$2 }' Makefile
