"""The site, its API and its workers."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "curator.settings")
