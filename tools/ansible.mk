# The Ansible collection: the two versions of Ansible that it is tested on.

COLLECTION := python/ansible_collections/karl/k8s
# Both versions run on this Python. Each has a dependency group in pyproject.toml.
ANSIBLE_PYTHON := 3.13
ANSIBLE_NEW := build/ansible-new
ANSIBLE_OLD := build/ansible-old

.PHONY: ansible-new ansible-old

ansible-new ansible-old: build-packages
	@$(BUILD) build/$@/installed.stamp

# Of the thousands of modules in Ansible's package, few are worth compiling.
build/ansible-%/installed.stamp: $(VENV)/build.stamp
	echo "Setting up $(@D)"
	python=$$(tools/need-python $(ANSIBLE_PYTHON) build/python) && \
		"$$python" -m venv --without-pip $(@D)
	$(PIP) --python $(@D)/bin/python install --no-compile --group ansible-$*
	touch $@
