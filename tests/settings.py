"""The real settings, kept away from any real data folder or broker."""

import atexit
import os
import shutil
import tempfile

os.environ["CURATOR_DATA_DIR"] = tempfile.mkdtemp(prefix="cid-curator-test-")
atexit.register(shutil.rmtree, os.environ["CURATOR_DATA_DIR"], ignore_errors=True)
for _name in ("CELERY_BROKER_URL", "CURATOR_URL", "CURATOR_DEBUG", "PORT"):
    os.environ.pop(_name, None)

from curator.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # For speed.
