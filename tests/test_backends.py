"""The contract on the two back ends that need no server."""

import pytest

pytest.register_assert_rewrite("contract")

from contract import Contract, CypherContract, toy_store  # noqa: E402


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_store(tmp_path_factory.mktemp("toy"))


@pytest.fixture
def load():
    return lambda thesaurus: thesaurus


class TestNetworkx(Contract):
    @pytest.fixture
    def backend(self):
        return "networkx"


class TestEmbedded(Contract, CypherContract):
    @pytest.fixture
    def backend(self):
        return "embedded"
