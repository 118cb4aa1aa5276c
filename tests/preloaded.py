"""What the processes of `tests.programs` have loaded when they begin."""

import gc

import sklearn.feature_extraction.text
import sklearn.linear_model  # noqa: F401

import slhcat_kg.review.server  # noqa: F401
import tests.programs  # noqa: F401
from slhcat_kg.align import suggest
from slhcat_kg.language.parser import Parser
from slhcat_kg.model import extras

extras.is_alone = True
suggest("Tarns")
Parser().entity_types(["Albert Einstein"])
gc.freeze()
