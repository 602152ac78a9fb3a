"""What IPython looks for. The code behind it loads on first use, to keep `import karl` quick."""

from __future__ import annotations

from karl._opaque import Opaque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell
    from pandas import DataFrame


class Displayed:
    """Draws itself in a notebook."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from karl._display import fragment

        return fragment(self)


class Tabular(Displayed):
    """Draws itself, and is also a table."""

    __slots__ = ()

    def to_dataframe(self) -> DataFrame:
        """A pandas table, with the same columns even if it has no rows. Needs pandas."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_dataframe() needs pandas: pip install pandas") from error
        from karl._display.wording import tabulate

        columns, rows = tabulate(self)
        cells = [[row.get(column) for column in columns] for row in rows]
        frame = pandas.DataFrame(cells, columns=list(columns))
        # A gap would turn a column of whole numbers into floats.
        floats = map(str, frame.select_dtypes("float"))
        whole = [key for key in floats if not any(type(row.get(key)) is float for row in rows)]
        return frame.astype(dict.fromkeys(whole, "Int64"))


class Picture(Opaque):
    """A cluster or a report, drawn. Made by their `picture()`; a notebook shows it."""

    __module__ = "karl"
    __slots__ = ("_html", "_title")
    _html: str
    _title: str

    def _repr_html_(self) -> str:
        return self._html

    def to_html(self) -> str:
        """A whole web page without scripts or links, to be saved as UTF-8."""
        from karl._display import page

        return page(self._title, self._html)

    def __repr__(self) -> str:
        return f"<karl.Picture: {self._title}>"


class Pictured(Tabular):
    """A cluster, or a report on one."""

    __slots__ = ()

    def picture(self, *, color_by: str | None = None) -> Picture:
        """Draws it with pods coloured by a label, or by "@namespace" or "@workload".

        By default VMs are coloured by what they share, and other pods by workload.
        """
        from karl._display import fragment

        picture = Picture.__new__(Picture)
        picture._title, picture._html = type(self).__name__, fragment(self, color_by)
        return picture


def load_ipython_extension(ipython: InteractiveShell) -> None:
    """Called by `%load_ext karl`: adds the `%%karl` cell magic."""
    from karl._magic import KarlMagic

    ipython.magics_manager.register_function(KarlMagic(ipython).run_cell, "cell", "karl")
