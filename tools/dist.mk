# The files of a release. Each is put together in a fresh folder, so nothing stale gets in.

VERSION = $(shell sed -n 's/.*KARL_VERSION "\(.*\)"/\1/p' csrc/karl.h)
STAGE := build/dist

GLIBC := 2.17
MANYLINUX := build/manylinux
SYSROOT := $(CURDIR)/$(MANYLINUX)/sysroot
# Debian's Python keeps a header outside its own folder, hence the last resort of /usr/include.
WHEEL_CFLAGS := --sysroot=$(SYSROOT) -idirafter /usr/include -DNDEBUG -fwrapv \
	-fstack-protector-strong
# With its symbols hidden, our libyaml can't be mixed up with another in the same process.
WHEEL_LDFLAGS := -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -Wl,--exclude-libs,ALL -Wl,-z,relro -s
WITH_TOOLS = PATH="$(CURDIR)/$(BIN):$$PATH"
PACKAGE = $(WITH_TOOLS) $(BIN)/python -m build --no-isolation --config-setting=--quiet

.PHONY: dist dist-sdist dist-wheel dist-rock dist-collection dist-helm surface

dist: ansible-new ## build the sdist, the wheel, the source rock, the Ansible archive and the Helm plugin
	@tools/need-packages binutils swig zip
	@tools/need-manylinux $(GLIBC) $(MANYLINUX)
	@rm -rf dist $(STAGE) && mkdir -p dist $(STAGE)
	@$(BUILD) $(VENV)/dist.stamp
	@$(BUILD) dist-wheel dist-rock dist-collection dist-helm
	@ls dist

$(VENV)/dist.stamp: $(VENV)/build.stamp
	$(PIP) install --group dist
	touch $@

dist-sdist:
	$(PACKAGE) --sdist --outdir dist

# From the sdist, which shows that it is complete. LDSHARED drops the paths of this Python's build.
dist-wheel: dist-sdist
	mkdir $(STAGE)/source
	tar -xzf dist/karl_affinity-$(VERSION).tar.gz --strip-components=1 -C $(STAGE)/source
	cp $(MANYLINUX)/LICENSE.libyaml $(STAGE)/source/
	CFLAGS="$(WHEEL_CFLAGS)" LDFLAGS="$(WHEEL_LDFLAGS)" LDSHARED="$(CC) -shared" \
		$(PACKAGE) --wheel --outdir $(STAGE)/wheel $(STAGE)/source
	$(BIN)/abi3audit --strict $(STAGE)/wheel/*.whl
	$(WITH_TOOLS) auditwheel repair --wheel-dir dist --only-plat \
		--plat manylinux_$(subst .,_,$(GLIBC))_$$(uname -m) $(STAGE)/wheel/*.whl

# A source rock is a zip of these two files. `luarocks pack` would want a URL to fetch one from.
dist-rock: ROCK = karl-$(VERSION)
dist-rock:
	mkdir $(STAGE)/$(ROCK)
	cp -R --parents LICENSE README.md csrc lua swig/lua $(STAGE)/$(ROCK)/
	$(MAKE) -f lua/Makefile OUT=$(STAGE)/$(ROCK)/lua $(STAGE)/$(ROCK)/lua/karl_wrap.c
	tar -czf $(STAGE)/$(ROCK).tar.gz --owner=0 --group=0 -C $(STAGE) $(ROCK)
	zip -qj dist/$(ROCK)-1.src.rock rockspec/$(ROCK)-1.rockspec $(STAGE)/$(ROCK).tar.gz

dist-collection:
	cp -R $(COLLECTION) $(STAGE)/collection
	cp LICENSE $(STAGE)/collection/
	$(ANSIBLE_NEW)/bin/ansible-galaxy collection build --output-path dist $(STAGE)/collection \
		</dev/null

dist-helm:
	tar -czf dist/karl-helm-$(VERSION).tar.gz --owner=0 --group=0 helm-plugin

surface: build-dev ## add new public names to tests/compatibility/surface.txt
	PYTHONPATH=tests $(BIN)/python -m support.surface
