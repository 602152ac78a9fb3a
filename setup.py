"""Builds the extension. Everything else about the package is in pyproject.toml."""

import re
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

MISSING_LIBYAML = """karl needs a C compiler and libyaml's headers. Install them with one of:
    sudo apt-get install build-essential libyaml-dev
    sudo dnf install gcc libyaml-devel"""


def files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


class BuildWithSwig(build_ext):
    """Generates the wrapper in the build folder, so that it never lands among the sources."""

    def build_extension(self, ext: Extension) -> None:
        folder = Path(self.build_temp)
        folder.mkdir(parents=True, exist_ok=True)
        self.require_libyaml(folder)
        wrapper = str(folder / "karl_wrap.c")
        options = ["-python", "-Werror", "-noproxy", "-interface", "_core", "-Icsrc"]
        self.spawn(["swig", *options, "-o", wrapper, "swig/karl.i"])
        ext.sources = sorted({*ext.sources, wrapper}, key=str)
        super().build_extension(ext)

    def require_libyaml(self, folder: Path) -> None:
        probe = folder / "probe.c"
        probe.write_text("#include <yaml.h>\n")
        try:
            self.compiler.compile([str(probe)], output_dir=str(folder))
        except CompileError:
            raise SystemExit(MISSING_LIBYAML) from None


(VERSION,) = re.findall(r'KARL_VERSION "(.+)"', Path("csrc/karl.h").read_text(encoding="utf-8"))
# Vectorised copies of small structs stall on the stores that just filled them.
FLAGS = [
    "-std=c11",
    "-O3",
    "-pthread",
    "-flto=auto",
    "-fvisibility=hidden",
    "-fno-plt",
    "-fno-tree-slp-vectorize",
    "-fno-trapping-math",  # lets the scorers' loops be vectorised, and changes no result
]

setup(
    version=VERSION,
    ext_modules=[
        Extension(
            "karl._core",
            sources=files("csrc/**/*.c", "swig/python/*.c"),
            depends=files("csrc/**/*.h", "swig/karl.i", "swig/python/*.[hi]"),
            include_dirs=["csrc", "swig"],
            define_macros=[("Py_LIMITED_API", "0x030A0000")],
            libraries=["yaml", "m"],
            extra_compile_args=FLAGS,
            extra_link_args=FLAGS,
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithSwig},
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
