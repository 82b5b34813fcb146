"""The real settings, for processes that must be able to load the tests' quick model."""

from cid_model.extractor import SYSTEMS
from curator.settings import *  # noqa: F403
from tests.word_model import SYSTEM

SYSTEMS.update(SYSTEM)
