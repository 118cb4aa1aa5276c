from slhcat_kg.cli.options import DEFAULT_STORE, Outputs, StoreFolder


def export(out: Outputs, store: StoreFolder = DEFAULT_STORE) -> None:
    """Write the latest run with both class hierarchies, to browse in Protégé."""
    from slhcat_kg.align import export
    from slhcat_kg.store import Store

    export(out, store=Store(store))
