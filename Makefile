PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
KERNELS = $(shell find src -path '*/kernels/*' -name '*.p*[yd]' -o -name roles.py -o -name limits.py -o -name '*marks.py' -o -name layout.py)
DECLARED = $(shell find src -name '*.pxd' ! -path '*/kernels/*')
PIP = $(BIN)/python -m pip install --quiet

.PHONY: demo test test-models test-oldest lint fuzz benchmark dist clean

demo: $(VENV)/.installed
	$(BIN)/search index src/xmlsift/sample/docs --index build/sample.index
	$(BIN)/search query "olive oil health benefit" -k 3 --index build/sample.index

test: $(VENV)/.development
	$(BIN)/python -m pytest -q

# The tests that need the extras for language models. They fetch two small models from the Hugging Face hub.
test-models: $(VENV)/.development
	$(PIP) --group models $$($(BIN)/python .ci/extras.py convert mcp neural)
	XMLSIFT_MODELS=1 $(BIN)/python -m pytest -q tests/models

# The same tests on the oldest version allowed of each dependency. The compiled kernels are those of $(VENV).
test-oldest: $(VENV)/.installed
	$(PYTHON) -m venv --without-pip build/oldest
	$(PYTHON) .ci/oldest.py > build/oldest/requirements.txt
	$(BIN)/python -m pip --python build/oldest install --quiet --requirement build/oldest/requirements.txt --group test
	PYTHONPATH=$(CURDIR)/src build/oldest/bin/python -m pytest -q

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Coverage-guided fuzzing of the scanner under AddressSanitizer. It needs clang. make fuzz SECONDS=3600
SECONDS ?= 60
FUZZ = build/fuzz
fuzz: $(VENV)/.development
	$(PIP) atheris
	rm -rf $(FUZZ)/src && mkdir -p $(FUZZ)/corpus && cp -R src setup.py pyproject.toml README.md $(FUZZ)
	cd $(FUZZ) && CC=clang LDSHARED="clang -shared" CFLAGS="-fsanitize=address,fuzzer-no-link" \
		$(CURDIR)/$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python tests/documents/scanner_fuzzing.py --dictionary > $(FUZZ)/dictionary
	PYTHONPATH=$(FUZZ)/src PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD=$$($(BIN)/python -c "import atheris; print(atheris.path())")/asan_with_fuzzer.so \
		$(BIN)/python tests/documents/scanner_fuzzing.py $(FUZZ)/corpus src/xmlsift/sample/docs/food \
		-dict=$(FUZZ)/dictionary -max_len=2000 -max_total_time=$(SECONDS) -artifact_prefix=$(FUZZ)/

# make benchmark FOLDER=articles/ TOPICS=topics.xml
benchmark: $(VENV)/.development
	$(PIP) --group benchmarks
	$(BIN)/python benchmarks/speed.py $(FOLDER) $(if $(TOPICS),--topics $(TOPICS))

dist: $(VENV)/.installed
	$(PIP) build
	$(BIN)/python -m build

clean:
	rm -rf $(VENV) build dist src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade "pip>=25.1"

$(VENV)/.installed: pyproject.toml setup.py $(KERNELS) $(DECLARED) $(DECLARED:.pxd=.py) | $(BIN)/python
	@echo "Installing xmlsift into $(VENV) and compiling its kernels, which takes a few minutes"
	$(PIP) --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.development: $(VENV)/.installed
	$(PIP) --group dev
	touch $@
