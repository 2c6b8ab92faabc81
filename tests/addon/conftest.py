import pytest

from tests.addon.client import Client


@pytest.fixture
def log(tmp_path):
    return tmp_path / "WoWChatLog.txt"


@pytest.fixture
def start(log):
    """Logs in, and switches the addon on."""

    def start(**options):
        client = Client(log, **options)
        client.slash()
        client.wait(3)
        return client

    return start
