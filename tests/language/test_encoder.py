import os
import subprocess
import sys

import numpy as np
from huggingface_hub.constants import HF_HOME
from sentence_transformers import SentenceTransformer

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.language.hub import from_hub
from slhcat_kg.model.settings import Settings


def test_the_default_encoder_gives_the_vectors_of_sentence_transformers():
    texts = ["lake", "", "Górnik 足球 player", "lake", "very " * 400, "soccer player"]
    expected = from_hub(SentenceTransformer, Settings.encoder).encode(texts)
    assert np.abs(Encoder(Settings.encoder).encode(texts) - expected).max() < 1e-4


def test_no_library_starts_telemetry(tmp_path):
    """ONNX Runtime would keep an identifier of the device under the user's home."""
    Encoder(Settings.encoder)
    script = f"from slhcat_kg.language.encoder import Encoder; Encoder({Settings.encoder!r})"
    script += "; from huggingface_hub import constants; assert constants.HF_HUB_DISABLE_TELEMETRY"
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": HF_HOME}
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([sys.executable, "-c", script], env=inherited | home, check=True)
    assert not [path for path in tmp_path.rglob("*") if "onnx" in path.name.lower()]
