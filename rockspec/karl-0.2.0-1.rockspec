rockspec_format = "3.0"
package = "karl"
version = "0.2.0-1"

-- The archive that `make dist` puts in the source rock. `luarocks make` builds the checkout instead.
source = { url = "file://karl-0.2.0.tar.gz" }

description = {
  summary = "Kubernetes pod placement, one line a rule",
  license = "Apache-2.0",
  labels = { "kubernetes", "openresty" },
}

-- LuaJIT counts as 5.1.
dependencies = { "lua >= 5.1, < 5.5" }

external_dependencies = { YAML = { header = "yaml.h", library = "yaml" } }

build = {
  type = "make",
  makefile = "lua/Makefile",
  variables = {
    CFLAGS = "$(CFLAGS)",
    LIBFLAG = "$(LIBFLAG)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    YAML_INCDIR = "$(YAML_INCDIR)",
    YAML_LIBDIR = "$(YAML_LIBDIR)",
  },
  install_variables = { LIBDIR = "$(LIBDIR)", LUADIR = "$(LUADIR)" },
}
