import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from huggingface_hub.constants import HF_HOME, HF_HUB_CACHE
from sentence_transformers import SentenceTransformer

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model.settings import Settings


def test_the_default_encoder_gives_the_vectors_of_sentence_transformers():
    texts = ["lake", "", "Górnik 足球 player", "lake", "very " * 400, "soccer player"]
    expected = SentenceTransformer(Settings.encoder).encode(texts)
    assert np.abs(Encoder(Settings.encoder).encode(texts) - expected).max() < 1e-4


def test_an_encoder_that_is_cached_without_its_pooling_is_completed(tmp_path):
    """A classifier that starts from the same model leaves it so."""
    long_text = "very " * 300 + "deep lake " * 100
    expected = SentenceTransformer(Settings.encoder).encode([long_text])
    folder = "models--" + Settings.encoder.replace("/", "--")
    pooling = shutil.ignore_patterns("modules.json", "*sentence_*.json", "1_Pooling")
    shutil.copytree(Path(HF_HUB_CACHE, folder), tmp_path / folder, symlinks=True, ignore=pooling)
    script = "import sys, numpy; from slhcat_kg.language.encoder import Encoder"
    script += "; numpy.save(sys.argv[1], Encoder('all-MiniLM-L6-v2').encode(sys.argv[2:]))"
    command = [sys.executable, "-c", script, tmp_path / "vectors.npy", long_text]
    subprocess.run(command, env=os.environ | {"HF_HUB_CACHE": str(tmp_path)}, check=True)
    assert np.abs(np.load(tmp_path / "vectors.npy") - expected).max() < 1e-4


def test_no_library_starts_telemetry(tmp_path):
    """ONNX Runtime would keep an identifier of the device under the user's home."""
    Encoder(Settings.encoder)
    script = "from slhcat_kg.language.encoder import Encoder"
    script += f"; Encoder({Settings.encoder!r}).encode(['lake'])"
    script += "; from huggingface_hub import constants; assert constants.HF_HUB_DISABLE_TELEMETRY"
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": HF_HOME}
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([sys.executable, "-c", script], env=inherited | home, check=True)
    assert not [path for path in tmp_path.rglob("*") if "onnx" in path.name.lower()]
