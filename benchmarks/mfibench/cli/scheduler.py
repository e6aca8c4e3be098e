"""The `--scheduler` option that `mine` and `run` share."""

from typing import Any

CONNECT_SECONDS = 10


def connect(address: str) -> Any:
    """A Dask client, which is a context manager."""
    try:
        import distributed
    except ImportError:
        raise ValueError("--scheduler needs Dask: install mfibench's `cluster` extra.") from None
    try:
        # A client would hang on a bad address.
        distributed.comm.addressing.get_address_host_port(address)
    except ValueError:
        raise ValueError(f"--scheduler takes tcp://HOST:PORT, not {address!r}.") from None
    client_class: Any = distributed.Client
    return client_class(address, timeout=CONNECT_SECONDS, set_as_default=False)
