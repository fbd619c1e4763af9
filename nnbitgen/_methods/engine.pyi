class Engine:
    on_probation: bool

def fast_paths() -> dict[str, bool]: ...
