import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """No test reads or fills the user's own cache, or sends the user's key."""
    monkeypatch.setenv("PRONOUN_MT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PRONOUN_MT_API_KEY", raising=False)
    return tmp_path / "cache"
