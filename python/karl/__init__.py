"""Kubernetes pod placement, one line a rule.

>>> import karl
>>> karl.compile("SELECT nodes(disk=ssd)")
{'nodeSelector': {'disk': 'ssd'}}
"""

from karl import _bridge, _core  # noqa: F401 - the core calls the bridge

__version__: str = _core.VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from karl._public import *  # noqa: F403
else:
    # The command needs few of the public names, so they load when the first is asked for.

    def _load():
        from karl import _public

        names = globals()
        names.update((name, value) for name, value in vars(_public).items() if name[0] != "_")
        names["__all__"] = _public.__all__
        # Python looks up any name more slowly in a module that has this hook.
        names.pop("__getattr__", None)
        return names

    def __getattr__(name):
        may_be_public = name[:1] != "_" or name == "__all__"
        if may_be_public and name in _load():
            return globals()[name]
        raise AttributeError(f"module 'karl' has no attribute {name!r}")

    def __dir__():
        return list(_load())


del TYPE_CHECKING
