"""spaCy, WordNet and sentence encoders: finding, loading and batching them."""

import os

# Otherwise Hugging Face's client goes online even for a model that is on the disk. It reads this
# when it is imported, which all its users here do after this package.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # or each retry of a download is announced
