import pytest

from tests.backends import Backend


@pytest.fixture
def backend(api):
    return Backend(api)
