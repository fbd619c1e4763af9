import pytest

from handovers import numpys_methods


@pytest.fixture
def own_path():
    """NumPy's methods fail, so the values that a test compares with NumPy's are our own."""
    with numpys_methods():
        yield
