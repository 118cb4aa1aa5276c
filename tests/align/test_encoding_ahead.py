"""A large source's texts are encoded in the background, while its names are looked up."""

import pytest

from slhcat_kg.align import align, auto
from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model import bundled
from slhcat_kg.model.settings import Settings
from slhcat_kg.store import Store


def test_the_predictions_are_the_same(tmp_path, monkeypatch):
    in_turn = align(bundled.EXAMPLE, store=Store(tmp_path / "one"))
    monkeypatch.setattr(auto, "_SURE_TO_NEED_RANKING", 0)
    assert align(bundled.EXAMPLE, store=Store(tmp_path / "two")).predictions == in_turn.predictions


def test_a_fault_stops_the_work_and_leaves_the_encoder_usable():
    encoder, finished = Encoder(Settings.encoder), []
    texts = [f"name {number}" for number in range(50_000)]
    work = encoder.in_background(lambda: finished.append(encoder.encode(texts)))
    with pytest.raises(KeyboardInterrupt), work:
        raise KeyboardInterrupt
    assert not finished
    assert len(encoder.encode(["lake"])) == 1
