from slhcat_kg.cli.options import Outputs, StoreFolder
from slhcat_kg.model.settings import DEFAULT_STORE


def export(out: Outputs, store: StoreFolder = DEFAULT_STORE) -> None:
    """Write the latest run with both class hierarchies, to browse in Protégé."""
    from slhcat_kg.align import export
    from slhcat_kg.store import Store

    export(out, store=Store(store))
